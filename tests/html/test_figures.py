"""The figures in a page, against hand-built profiles whose answers are known."""

import pytest

from instrumenter.analysis.query import Query
from instrumenter.compare.diff import Comparison
from instrumenter.errors import WrenchError
from instrumenter.reports.html import render, render_diff, tables
from tests.html.sections import rows_of, sections_in
from tests.views.builder import MAIN, MS, Builder, shop


def sections_of(builder):
    return sections_in(render(builder.profile()))


def compared(before, after, **query):
    return sections_in(render_diff(Comparison(before.profile(), after.profile(), Query(**query))))


@pytest.fixture(scope="module")
def sections():
    return sections_of(shop())


@pytest.mark.parametrize("view", ["methods", "sites", "allocations", "allocation-sites"])
def test_a_table_holds_the_views_figures(sections, view):
    expected = shop().profile().rows(view)
    shown = [c for c in expected.columns if not c.quiet or any(row[c.field] for row in expected)]
    fields = [c.field for c in shown if c.title and c.kind in ("name", "count", "time", "bytes")]
    assert [[row.get(field) for field in fields] for row in rows_of(sections, view)] == [
        [row[field] for field in fields] for row in expected
    ]


def test_the_overview_totals_the_tables(sections):
    tiles = {tile["label"]: tile["value"] for tile in sections["overview"]["tiles"]}
    assert tiles == {"Recorded": 1000 * MS, "CPU time": 400 * MS, "Calls": 210, "Objects made": 106}
    [measured] = sections["overview"]["sources"]
    assert (measured["key"], measured["value"]) == ("measured", 1000 * MS)


def test_a_total_that_lacks_a_threads_cpu_time_is_marked():
    profile = Builder().call(MAIN, wall=9, cpu=5).call("a.B.c", wall=9, thread="virtual").profile()
    data = profile.data
    data.tallies[1] = data.tallies[1]._replace(cpu_ns=None)
    data.sites[1] = data.sites[1]._replace(cpu_ns=None, own_cpu_ns=None, shared_cpu_ns=None)
    tiles = sections_in(render(profile))["overview"]["tiles"]
    assert [(t["label"], t["value"]) for t in tiles if t["estimated"]] == [("CPU time", 5)]


def test_recursion_is_not_timed_twice_among_callers():
    builder = Builder().call(MAIN)
    for depth in (1, 2, 3):
        builder.call(MAIN + " a.Tree.walk" * depth, calls=depth, wall=10)
    sections = sections_of(builder)
    edges = {
        (sections["names"][row["caller"]], row["calls"], row["wall_ns"])
        for row in rows_of(sections, "neighbours")
    }
    assert edges == {("shop.Main.main()", 1, 30), ("a.Tree.walk()", 5, 20)}


def test_one_name_in_two_loaders_stays_two_rows():
    builder = Builder().call("a.B.c", wall=2, loader="one").call("a.B.c", wall=1, loader="two")
    sections = sections_of(builder)
    for view in ("methods", "sites"):
        assert [r["method"] for r in rows_of(sections, view)] == ["a.B.c() [one]", "a.B.c() [two]"]


def test_a_sampled_frame_names_its_file_as_it_does_in_the_terminal():
    builder = Builder().call("a.B.c:3").call("a.B.d:7")
    builder.data.frames[1] = builder.data.frames[1]._replace(file=None)
    assert "a.B.d(B.java:7)" in sections_of(builder)["names"]


def test_pruning_is_stated_and_leaves_each_method_a_site(monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    builder = Builder().call("a.Small.run", wall=1)
    for line in range(1, 6):
        builder.call(f"a.Big.run:{line}", wall=100 * line)
    sections = sections_of(builder)
    assert [row["wall_ns"] for row in rows_of(sections, "sites")] == [500, 400, 1]
    assert "3 of 6 rows are left out" in sections["sites"]["notes"][0]


def test_arguments_stay_out_of_a_page_that_gets_mailed():
    jvm = {"arguments": ["-Dkey=hunter2"], "home": "/home/hunter2/jdk"}
    page = render(shop(command="/home/hunter2/app.jar --password hunter2", jvm=jvm).profile())
    assert "app.jar" in page
    assert "hunter2" not in page + repr(sections_in(page))


def test_a_page_without_javascript_still_lists_the_hottest_methods():
    assert "shop.jobs.Import.run()" in render(shop().profile()).partition("</noscript>")[0]


def test_a_comparison_is_narrowed_like_its_tables():
    sections = compared(shop(), shop(adds=150), thread="main", match="check")
    assert [row["delta_calls"] for row in rows_of(sections, "methods")] == [50]


def test_a_comparison_refuses_an_option_that_it_would_ignore():
    with pytest.raises(WrenchError, match="takes --match"):
        compared(shop(), shop(), limit=5)


def test_what_one_side_did_not_record_has_not_vanished():
    sections = compared(shop(), shop("count"))
    assert sections["flame-folded"] == {}
    assert [total["label"] for total in sections["summary"]["totals"]][:1] == ["Calls"]
