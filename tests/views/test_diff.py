import json

import pytest
from markdown_it import MarkdownIt

from instrumenter.analysis.query import Query
from instrumenter.compare.diff import Comparison
from instrumenter.model import Sample
from instrumenter.profile import Profile
from tests.monitors.builder import stuck_bank
from tests.released.surface import FORMATS
from tests.views.builder import MAIN, MS, Builder, named, shop


def counts(**calls):
    builder = Builder()
    for name, count in calls.items():
        builder.call(f"-a.Main.main a.B.{name}", calls=count)
    return builder


def gate(cli, before, after, *arguments, exit_code):
    paths = before.save("old.wrench"), after.save("new.wrench")
    return cli("diff", *paths, "--max-increase", *arguments, exit_code=exit_code)


def test_rows_grow_shrink_appear_and_vanish():
    before, after = counts(up=10, down=9, gone=3, flat=4), counts(up=50, down=1, new=2, flat=4)
    rows = Comparison(before.profile(), after.profile()).rows()
    fields = ("method", "change", "before_calls", "after_calls", "delta_calls_percent")
    assert [tuple(row[field] for field in fields) for row in rows] == [
        ("a.B.up()", "grew", 10, 50, 400),
        ("a.B.down()", "shrank", 9, 1, pytest.approx(-800 / 9)),
        ("a.B.gone()", "vanished", 3, 0, -100),
        ("a.B.new()", "appeared", 0, 2, None),
        ("a.B.flat()", "same", 4, 4, 0),
    ]


def test_lambdas_and_moved_lines_are_matched():
    before = Builder().call("a.B.f:3 -a.B$$Lambda$1/0x01.run a.B.lambda$f$0:4", calls=5)
    after = Builder().call("a.B.f:13 -a.B$$Lambda$9/0x7f.run a.B.lambda$f$2:14", calls=6)
    comparison = Comparison(before.profile(), after.profile())
    for view in ("methods", "sites"):
        assert [(row["change"], row["delta_calls"]) for row in comparison.rows(view)] == [
            ("grew", 1)
        ]
    assert comparison.rows("sites")[0]["stack"][-1] == "a.B.f(B.java:13)"


def by_line(**ms_by_line):
    builder = Builder("sample", sampling={"source": "async-profiler"})
    thread = builder.thread("main")
    for line, ms in ms_by_line.items():
        stack = builder.stack(f"a.B.f:{line.removeprefix('line')}")
        builder.data.samples.append(Sample(thread, stack, ms, ms * MS, ms * MS))
    return builder


def test_lines_are_matched_by_their_numbers(cli):
    before, after = (
        by_line(line3=100, line4=100, line5=200),
        by_line(line3=900, line4=102, line6=200),
    )
    rows = {row["line"]: row for row in Comparison(before.profile(), after.profile()).rows("lines")}
    assert {line: (row["change"], row["delta_self_cpu_ns"]) for line, row in rows.items()} == {
        3: ("grew", 800 * MS),
        4: ("same", 2 * MS),
        5: ("vanished", -200 * MS),
        6: ("appeared", 200 * MS),
    }
    assert "after_self_cpu_ns" in rows[5]["estimated_fields"]
    out = cli("diff", before.save("old.wrench"), after.save("new.wrench"), "-v", "lines").out
    assert "matched by their numbers" in out


@pytest.mark.parametrize(
    ("old", "view", "why"),
    [
        ("version-1-exact", "lines", "takes no samples"),
        ("version-1-count", "lines", "records no times"),
        ("version-1", "routes", "recorded no requests"),
        ("version-1", "requests", "recorded no requests"),
    ],
)
def test_no_row_appears_beside_a_profile_that_could_not_have_it(cli, old, view, why):
    out = cli(
        "diff", FORMATS / f"{old}.wrench", by_line(line3=9).save("new.wrench"), "-v", view
    ).out
    assert f"{old}.wrench has nothing to compare" in " ".join(out.split())
    assert why in " ".join(out.split())


def test_a_window_must_lie_within_the_chosen_jvm(cli):
    options = "--jvm=6830", "--before=0s..1s", "--after=4s..5s"
    said = cli("diff", FORMATS / "version-1-merged.wrench", *options, exit_code=2).err
    assert "outside the recording, which ends at 1.24 s" in said


def test_a_figure_that_one_side_lacks_is_unknown():
    comparison = Comparison(shop("count").profile(), shop().call("a.B.new", wall=MS).profile())
    row = named(comparison.rows())["a.B.new()"]
    assert (row["before_calls"], row["before_wall_ns"], row["delta_wall_ns"]) == (0, None, None)
    assert "different `mode`" in comparison.warnings()[0]


def test_a_table_shows_changes_only(cli):
    shop(adds=150).save("new.wrench")
    out = cli("diff", "app.wrench", "new.wrench").out
    assert "2 grew, 3 same" in out
    assert "+47.6%" in out
    assert "Tax" not in out
    assert "Nothing changed" in cli("diff", "app.wrench", "app.wrench").out
    made = json.loads(
        cli("diff", "app.wrench", "new.wrench", "-v", "allocations", "-f", "json").out
    )
    assert (made[0]["class"], made[0]["delta_bytes"]) == ("shop.Item", 1200)


@pytest.mark.parametrize(
    ("after", "arguments", "exit_code"),
    [
        ({"f": 110, "g": 900}, "calls=10%", 0),
        ({"f": 111, "g": 900}, "calls=10%", 1),
        ({"f": 111, "g": 1}, "calls=10%", 1),
        ({"f": 111, "g": 900}, "calls=10% --match B.g", 0),
        ({"f": 111, "g": 900}, "calls=10% --group-by class", 0),
        ({"f": 101, "g": 900}, "calls=0", 1),
        ({"f": 100, "g": 900, "new": 100}, "calls=10%", 0),
        ({"f": 100, "g": 900, "new": 101}, "calls=10%", 1),
        ({"f": 200, "g": 5000}, "calls=500% --max-increase calls=200% --limit 1", 1),
    ],
)
def test_the_gate(cli, after, arguments, exit_code):
    before = counts(f=100, g=900)
    err = gate(cli, before, counts(**after), *arguments.split(), exit_code=exit_code).err
    assert ("Failed" if exit_code else "Passed") in err


@pytest.mark.parametrize("metric", ["calls", "allocations", "bytes", "cpu", "wall"])
def test_a_failure_names_the_row_and_the_stack_that_grew(cli, metric):
    err = gate(cli, shop(), shop(adds=150), f"{metric}=20%", exit_code=1).err
    cause = "shop.Item" if metric in ("allocations", "bytes") else "shop.Cart.add()"
    assert err.splitlines()[1].startswith(f"  {cause} grew")
    assert "at java.util.ArrayList.forEach(ArrayList.java:1511)" in err
    assert "Import.run" not in err
    gate(cli, shop(), shop(), f"{metric}=0%", exit_code=0)


def test_a_tree_shows_the_paths_that_changed_below_their_callers(cli):
    shop(adds=150).call(f"{MAIN} shop.Tax.of:7 shop.Tax.round", calls=4).save("new.wrench")
    rows = json.loads(cli("diff", "app.wrench", "new.wrench", "-v", "tree", "-f", "json").out)
    assert [(row["depth"], row["method"], row["change"], row["delta_calls"]) for row in rows] == [
        (0, "shop.Main.main()", "grew", 0),
        (1, "shop.Cart.add()", "grew", 50),
        (2, "shop.Cart.check()", "grew", 50),
        (1, "shop.Tax.of()", "same", 0),
        (2, "shop.Tax.round()", "appeared", 4),
        (2, "shop.Tax.of()", "same", 0),
        (0, "shop.jobs.Import.run()", "same", 0),
        (1, "shop.Cart.add()", "same", 0),
    ]
    assert rows[0]["delta_wall_ns"] == 150 * MS
    table = cli("diff", "app.wrench", "new.wrench", "-v", "tree").out.splitlines()[3:8]
    assert [line[10:].partition("(")[0] for line in table] == [
        "  "[: row["depth"]] + row["method"].partition("(")[0] for row in rows[:5]
    ]


def test_real_allocation_is_shown_and_gated_although_no_row_changed(cli):
    before, after = (shop(allocated_bytes=size) for size in (83_000_000, 1_210_000_000))
    result = gate(cli, before, after, "allocated=10%", "--max-increase", "bytes=0", exit_code=1)
    assert "real allocation went from 83.0 MB to 1.21 GB (+1,357.8%)" in result.out
    assert "Nothing changed" not in result.out
    assert "Failed: allocated=10% is exceeded" in result.err
    assert "Passed: bytes=0%" in result.err
    assert "Passed" in cli("diff", "new.wrench", "old.wrench", "--max-increase", "allocated=0").err


def test_real_allocation_follows_the_threads():
    bank = stuck_bank()
    assert Comparison(bank, bank, Query(thread="teller-1")).allocated == (4 * MS, 4 * MS, False)


def sampled(**samples):
    builder = Builder("sample", sampling={"source": "async-profiler", "period_ns": 10 * MS})
    for name, count in samples.items():
        time = count * 10 * MS
        stack = builder.stack(f"a.B.{name}")
        builder.data.samples.append(Sample(builder.thread("main"), stack, count, time, time))
    return builder


def test_what_chance_explains_is_not_a_change(cli):
    before = sampled(few=5, rare=1, many=400, gone=90).save("old.wrench")
    after = sampled(few=1, many=600).save("new.wrench")
    rows = json.loads(cli("diff", before, after, "-f", "json").out)
    assert {row["method"]: row["change"] for row in rows} == {
        "a.B.many()": "grew",
        "a.B.gone()": "vanished",
        "a.B.few()": "same",
        "a.B.rare()": "same",
    }
    table = cli("diff", before, after, "--match", "few|many", columns=200).out
    assert "+50.0%~" in table and "-40.0 ms~" in table and "80.0%" not in table


@pytest.mark.parametrize(("calls", "change"), [(1, "same"), (1000, "grew")])
def test_a_small_measured_time_needs_many_calls_to_have_changed(calls, change):
    sides = (shop().call("a.B.small", calls, wall * MS).profile() for wall in (3, 7))
    assert named(Comparison(*sides).rows())["a.B.small()"]["change"] == change


def test_microseconds_of_jitter_do_not_fail_a_gate(cli):
    quick, slower = (Builder().call(MAIN, wall=wall) for wall in (2000, 9000))
    assert "Passed" in gate(cli, quick, slower, "wall=10%", exit_code=0).err


def test_markdown_suits_a_pull_request(cli):
    out = gate(cli, shop(), shop(adds=150), "calls=10%", "-f", "markdown", exit_code=1).out
    page = MarkdownIt().enable("table").render(out)
    assert "<strong>Failed: 2 rows exceed calls=10%.</strong>" in page
    assert "<pre><code>at java.util.ArrayList.forEach" in page
    assert page.count("<tr>") == 3


@pytest.mark.parametrize(
    ("after", "arguments", "message"),
    [
        (shop, "calls=10", "calls=10%"),
        (shop, "call=10%", "Did you mean calls"),
        (shop, "calls=10% --match Nothing", "no row to judge"),
        (shop, "calls=10% --view gc", "diff has no gc view"),
        (shop, "allocated=10%", "old.wrench does not know what its threads allocated"),
        (shop, "calls=10% -f pprof", "diff cannot write pprof"),
        (lambda: shop("count"), "cpu=10%", "mode: count"),
        (lambda: Builder("sample"), "calls=10%", "mode: sample"),
        (Builder, "calls=10%", "new.wrench is empty"),
    ],
)
def test_a_gate_that_could_not_fail_is_refused(cli, after, arguments, message):
    assert message in gate(cli, shop(), after(), *arguments.split(), exit_code=2).err


def test_a_stack_shows_the_line_that_makes_the_calls(cli):
    def calling(in_loop):
        return Builder().call("a.B.f:10 a.B.g").call("a.B.f:20 a.B.g", calls=in_loop)

    err = gate(cli, calling(5), calling(500), "calls=10%", exit_code=1).err
    assert "495 more at this stack:\n      at a.B.f(B.java:20)" in err


def test_a_row_whose_figure_is_unknown_is_not_said_to_pass(cli):
    builder = Builder().call(MAIN, wall=MS, cpu=MS).call("a.B.task", wall=MS, thread="virtual")
    data = builder.profile().data
    data.sites[1] = data.sites[1]._replace(cpu_ns=None, own_cpu_ns=None, shared_cpu_ns=None)
    data.tallies[1] = data.tallies[1]._replace(cpu_ns=None)
    Profile(data).save("v.wrench")
    diff = "diff", "v.wrench", "v.wrench", "--max-increase", "cpu=10%"
    assert "holds for 1 row.\n  Not judged: 1 row" in cli(*diff).err
    assert "cannot be judged" in cli(*diff, "--match", "task", exit_code=2).err


def test_an_old_total_that_rests_on_samples_is_marked(cli):
    before = Builder("sample")
    before.data.samples.append(Sample(before.thread("main"), before.stack(MAIN), 5, 9 * MS, MS))
    err = gate(cli, before, Builder().call("a.B.new", wall=90 * MS), "wall=10%", exit_code=1).err
    assert "of an old total of ~9.00 ms" in err


def test_escape_codes_stay_text_in_a_refusal(cli):
    before, after = (Builder().call(MAIN, thread="\x1b[2J") for _ in range(2))
    err = gate(cli, before, after, "calls=10%", "--thread", "nobody", exit_code=2).err
    assert r"There are: \x1b[2J." in err
