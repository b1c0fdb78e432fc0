import pytest
from hypothesis import given
from hypothesis import strategies as st

from instrumenter import model
from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.views.selection import select
from instrumenter.views.view import find_view, view_names
from tests.views.builder import MAIN, MS, Builder, named, shop

ADD = "shop.Cart.add()"


@pytest.fixture(scope="module")
def profile():
    return shop().profile()


def fields(row, *names):
    return tuple(row[name] for name in names)


def test_a_method_adds_up_its_threads(profile):
    row = named(profile.rows())[ADD]
    assert fields(row, "calls", "thrown", "wall_ns", "self_wall_ns") == (105, 2, 350 * MS, 250 * MS)
    assert fields(row, "cpu_ns", "self_cpu_ns") == (339 * MS, 239 * MS)
    assert fields(row, "wall_percent", "cpu_percent") == (25, 59.75)
    assert row["threads"] == {"main": 100, "worker": 5}
    assert fields(row, "estimated", "estimated_fields") == (False, [])


def test_percentiles_come_from_the_histogram(profile):
    row = named(profile.rows())[ADD]
    assert row["p50_ns"] == pytest.approx(3 * MS, rel=1 / 32)
    assert row["p99_ns"] == pytest.approx(10 * MS, rel=1 / 32)
    assert row["p99_ns"] <= row["max_ns"] == 10 * MS


def test_percentiles_are_unknown_for_some_of_a_methods_threads(profile):
    rows = named(profile.rows(thread="main"))
    assert fields(rows[ADD], "calls", "p50_ns", "max_ns") == (100, None, None)
    assert rows["shop.Cart.check()"]["max_ns"] == MS
    assert sum(row["wall_percent"] for row in rows.values()) == pytest.approx(100)


def test_percentiles_are_marked_unless_every_call_was_measured():
    profile = Builder("adaptive").call(MAIN, calls=10, wall=MS).profile()
    profile.data.tallies[0] = profile.data.tallies[0]._replace(calls=1000)
    marked = named(profile.rows())["shop.Main.main()"]["estimated_fields"]
    assert {"p50_ns", "p99_ns", "max_ns"} <= set(marked)
    assert "calls" not in marked


def test_count_mode_has_counts_and_no_times():
    profile = shop("count").profile()
    top = profile.rows()[0]
    assert fields(top, "method", "calls", "estimated") == (ADD, 105, False)
    assert {
        top[name]
        for name in ("wall_ns", "self_wall_ns", "cpu_ns", "self_cpu_ns", "wall_percent", "p50_ns")
    } == {None}
    for view in ("sites", "tree", "allocation-sites"):
        assert "mode: count" in profile.rows(view).why_empty


def test_a_group_counts_its_outermost_calls_once(profile):
    cart = named(profile.rows(group_by="class"), "class")["shop.Cart"]
    assert fields(cart, "calls", "wall_ns", "self_wall_ns") == (205, 350 * MS, 350 * MS)
    packages = named(profile.rows(group_by="package"), "package")
    assert {name: row["wall_ns"] // MS for name, row in packages.items()} == {
        "shop": 500,
        "shop.jobs": 550,
    }
    made = profile.rows("allocations", group_by="package")
    assert [fields(row, "package", "count", "bytes") for row in made] == [("shop", 106, 2536)]


def test_one_name_in_two_loaders_is_two_rows():
    profile = Builder().call(MAIN, 3, loader="one").call(MAIN, 2, loader="two").profile()
    for view in ("methods", "sites"):
        rows = profile.rows(view)
        assert [fields(row, "loader", "calls") for row in rows] == [("one", 3), ("two", 2)]


def test_sites_hold_the_real_stack_and_keep_their_numbers(profile):
    first, second = profile.rows("sites", match="Cart.add")
    assert first["stack"] == [
        "shop.Cart.add(Cart.java:41)",
        "java.util.ArrayList.forEach(ArrayList.java:1511)",
        "shop.Main.main(Main.java:3)",
    ]
    assert fields(first, "calls", "wall_ns", "threads") == (100, 300 * MS, {"main": 100})
    assert profile.rows("sites", match="Cart.add", thread="worker") == [second]
    assert profile.rows("sites", site=second["site"]) == [second]


def test_the_tree_is_depth_first_with_the_heaviest_first(profile):
    assert [
        (row["depth"], row["method"], row["calls"], row["wall_ns"] // MS)
        for row in profile.rows("tree")
    ] == [
        (0, "shop.jobs.Import.run()", 1, 550),
        (1, ADD, 5, 50),
        (0, "shop.Main.main()", 1, 450),
        (1, ADD, 100, 300),
        (2, "shop.Cart.check()", 100, 100),
        (1, "shop.Tax.of()", 1, 50),
        (2, "shop.Tax.of()", 2, 20),
    ]
    assert [row["wall_ns"] // MS for row in profile.rows("tree", limit=3)] == [550, 450, 300]
    assert select(profile, "tree", Query(limit=3)).total == 7


def test_a_table_of_the_tree_shows_the_callers_of_a_match(profile):
    assert [row["depth"] for row in profile.rows("tree", match="check")] == [2]
    shown = select(profile, "tree", Query(match="check", for_people=True))
    assert [row["depth"] for row in shown] == [0, 1, 2]


def test_cut_stacks_hang_under_one_root():
    builder = Builder().call("[truncated] a.B.c", wall=2).call("[truncated] -x.Y.z a.B.d", wall=1)
    rows = builder.profile().rows("tree")
    assert [fields(row, "depth", "method", "calls", "wall_ns") for row in rows] == [
        (0, "[truncated]", None, 3),
        (1, "a.B.c()", 1, 2),
        (1, "a.B.d()", 1, 1),
    ]


def test_a_stack_thousands_deep_needs_no_recursion():
    profile = Builder().call("a.B.c " * 5000, wall=7).profile()
    assert fields(profile.rows("tree")[-1], "depth", "wall_ns") == (4999, 7)
    assert len(profile.rows("sites")[0]["stack"]) == 5000


def test_a_limit_builds_only_the_stacks_that_it_keeps(monkeypatch):
    profile, built = shop().profile(), []
    monkeypatch.setattr(profile, "stack", built.append)
    assert len(profile.rows("sites", limit=2)) == len(built) == 2


calls = st.tuples(
    st.lists(st.sampled_from(["a.A.f", "a.A.g:2", "a.B.h", "b.C.i"]), min_size=1, max_size=5),
    st.integers(1, 50),
    st.integers(0, 10**9),
    st.sampled_from(["main", "worker"]),
)


@given(st.lists(calls, min_size=1, max_size=12))
def test_self_times_add_up_in_every_view(program):
    builder = Builder()
    for path, count, wall, thread in program:
        for depth in range(1, len(path)):
            builder.call(" ".join(path[:depth]), thread=thread)
        builder.call(" ".join(path), count, wall, wall // 2, thread)
    profile, total = builder.profile(), sum(wall for _, _, wall, _ in program)
    tree = profile.rows("tree")
    for rows in (tree, profile.rows(), profile.rows(group_by="package")):
        assert sum(row["self_wall_ns"] for row in rows) == total
        assert all(0 <= row["self_wall_ns"] <= row["wall_ns"] <= total for row in rows)
    assert sum(row["wall_ns"] for row in tree if row["depth"] == 0) == total


def test_slow_calls_can_be_chosen_by_time(profile):
    assert [row["thread"] for row in profile.rows("calls")] == ["worker", "main"]
    assert [row["thread"] for row in profile.rows("calls", from_ns=500 * MS)] == ["worker"]
    assert [row["thread"] for row in profile.rows("calls", to_ns=15 * MS)] == ["main"]
    assert "--from" in profile.rows("calls", from_ns=900 * MS).why_empty


def sites_made(builder, **options):
    rows = builder.profile().rows("allocation-sites", **options)
    return {row["stack"][0].partition("(")[0]: (row["count"], row["estimated"]) for row in rows}


def test_unmeasured_instances_are_shared_out_by_weight():
    builder = Builder("adaptive").made(
        "a.X", 110, [("a.A.f", 10, 0), ("a.A.g", 0, 2), ("a.A.h", 0, 1)]
    )
    builder.made("a.X", 30, thread="unwalked").made("a.Y", 4).made("a.Z", 2, [("a.A.z", 2, 0)])
    assert sites_made(builder, thread="main") == {
        "a.A.f": (10, True),
        "a.A.g": (67, True),
        "a.A.h": (33, True),
        "[unsampled]": (4, True),
        "a.A.z": (2, False),
    }
    assert sites_made(builder, thread="unwalked") == {"a.A.g": (20, True), "a.A.h": (10, True)}
    top = builder.profile().rows("allocations")[0]
    assert fields(top, "class", "count", "bytes", "estimated") == ("a.X", 140, 2240, False)


@given(st.integers(0, 10**12), st.lists(st.tuples(st.integers(0, 99), st.integers(0, 10**6))))
def test_the_sites_of_a_class_add_up_to_its_count(count, figures):
    sites = [(f"a.A.f{index}", *pair) for index, pair in enumerate(figures)]
    shares = sites_made(Builder().made("a.X", count, sites)).values()
    assert sum(share for share, _ in shares) == count


def test_sample_mode_estimates_allocations():
    builder = Builder("sample")
    for made in (model.Class("[B"), model.Class("a.X", size=16)):
        place = builder.thread("main"), builder.row("classes", made), builder.stack(MAIN)
        builder.data.allocation_samples.append(model.AllocationSample(*place, 2, 1600))
    for view in ("allocations", "allocation-sites"):
        assert [
            fields(row, "class", "count", "bytes", "estimated")
            for row in builder.profile().rows(view)
        ] == [("a.X", 100, 1600, True), ("byte[]", None, 1600, True)]


@pytest.mark.parametrize(("really", "warned"), [(10**6, True), (2 * 10**8, False)])
def test_objects_that_never_reached_the_heap_are_warned_of(really, warned):
    profile = Builder(allocated_bytes=really).made("a.X", 10**7).profile()
    notes = " ".join(select(profile, "allocations", Query()).notes())
    assert "Constructed 160 MB" in notes
    assert ("Warning" in notes) == warned


def test_a_lower_bound_of_the_bytes_allocated_proves_no_gap():
    builder = Builder(allocated_bytes=10**6, allocated_bytes_estimated=True).made("a.X", 10**7)
    (note,) = select(builder.profile(), "allocations", Query()).notes()
    assert "at least ~1.00 MB" in note


def test_skipped_methods_come_first_and_rare_reasons_before_common_ones():
    builder = shop()
    for name in ("a.A.f", "a.A.g"):
        builder.method(name, status="skipped", reason="abstract: it has no body")
    row = builder.profile().rows("instrumented")[0]
    assert fields(row, "method", "status") == ("shop.Cart.huge()", "skipped")
    assert "64 KB" in row["reason"]


@pytest.mark.parametrize("view", view_names())
def test_every_view_sorts_on_every_field_and_explains_emptiness(profile, view):
    count = len(profile.rows(view))
    for column in find_view(view).columns:
        assert len(profile.rows(view, sort=column.field, reverse=True)) == count
    empty = Builder().profile().rows(view)
    assert empty or empty.why_empty


def test_sorting(profile):
    assert [row["calls"] for row in profile.rows(sort="calls")] == [105, 100, 3, 1, 1]
    assert profile.rows(sort="self-cpu", reverse=True)[0]["method"] == "shop.jobs.Import.run()"
    assert profile.rows(sort="method")[0]["method"] == ADD
    for reverse in (False, True):
        assert profile.rows(thread="main", sort="max", reverse=reverse)[-1]["max_ns"] is None


def test_an_empty_result_says_why(profile):
    assert ADD in profile.rows(match="Crat.add").why_empty
    assert "main, worker" in profile.rows(thread="pool").why_empty
    assert "no site 99" in profile.rows("sites", site=99).why_empty
    assert "--delay" in Builder(state="waiting").profile().rows().why_empty
    assert "mode: off" in Builder("off").profile().rows().why_empty
    assert "matched no loaded method" in Builder().profile().rows().why_empty


@pytest.mark.parametrize(
    ("view", "options", "message"),
    [
        ("site", {}, "Did you mean sites"),
        ("../x", {}, "Unknown view"),
        ("methods", {"sort": "call"}, "Did you mean calls"),
        ("methods", {"match": "add("}, "not a regular expression"),
        ("methods", {"group_by": "jar"}, "class, package"),
        ("methods", {"limit": -1}, "--limit 0"),
        ("instrumented", {"from_ns": 0}, "These views do: .*calls"),
        ("tree", {"group_by": "class"}, "takes no --group-by"),
    ],
)
def test_a_wrong_query_names_its_fix(profile, view, options, message):
    with pytest.raises(WrenchError, match=message):
        profile.rows(view, **options)


def test_a_notebook_gets_a_table_of_text():
    profile = Builder().call(MAIN, thread="<script>").profile()
    for shown in (profile._repr_html_(), profile.rows("sites")._repr_html_()):
        assert shown.startswith("<table>")
        assert "shop.Main.main()" in shown
        assert "&lt;script&gt;" in shown
