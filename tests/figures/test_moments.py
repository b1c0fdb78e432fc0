"""Windows, frames and lines of a real recording."""

import json
from collections import Counter

import pytest

import instrumenter
from instrumenter.analysis.intervals import parts_of, window_of_parts
from tests.figures.conftest import self_total
from tests.support import ROOT, wrench
from tests.support.acts import record_acts

SOURCES = ROOT / "tests" / "programs" / "figures"


@pytest.fixture(scope="module", params=["auto", "jfr"])
def acts(request):
    return record_acts("--sampler", request.param)


def calls(rows):
    return {row["method"].split(".")[-1]: row["calls"] for row in rows if row["calls"]}


def flags(window):
    return ["--from", f"{window[0] // 10**6 + 1}ms", "--to", f"{window[1] // 10**6}ms"]


def test_each_window_has_its_own_exact_counts(acts):
    first, second = (acts.profile.between(*window) for window in (acts.first, acts.second))
    assert calls(first.rows()) == {"first()": 10, "step(long)": 300_000_000}
    assert calls(second.rows()) == {"second()": 500, "<init>()": 500}
    assert first.rows("allocations", match="Prop") == []
    assert second.rows("allocations", match="Prop")[0]["count"] == 500


def test_a_running_call_has_the_time_of_the_window_and_no_more(acts):
    window = acts.profile.between(*acts.second)
    (main,) = window.rows(match=r"\.main")
    assert main["calls"] == 0
    assert self_total(window.rows(thread="^main$")) == pytest.approx(main["wall_ns"], rel=0.01)
    assert main["wall_ns"] == pytest.approx(acts.second[1] - acts.second[0], rel=0.25)


def test_the_intervals_add_up_to_the_whole(acts):
    sums = Counter()
    for part in parts_of(acts.profile):
        sums.update(calls(window_of_parts(acts.profile, [part]).rows()))
    assert sums == calls(acts.profile.rows())


def test_the_terminal_and_the_exports_take_a_window_and_say_what_it_is(acts):
    table = wrench("report", acts.profile.path, *flags(acts.second)).stdout
    assert "second()" in table
    assert "first()" not in table
    assert "whole intervals" in table
    export = wrench("report", acts.profile.path, "-f", "collapsed", *flags(acts.first))
    assert "Acts.first()" in export.stdout
    assert "Acts.second()" not in export.stdout
    assert "whole intervals" in export.stderr


def test_diff_compares_two_windows_of_one_profile(acts):
    before, after = ("..".join(flags(window)[1::2]) for window in (acts.first, acts.second))
    result = wrench("diff", acts.profile.path, "--before", before, "--after", after, "-f", "json")
    changes = {row["method"].split(".")[-1]: row["change"] for row in json.loads(result.stdout)}
    assert (changes["first()"], changes["second()"]) == ("vanished", "appeared")


def test_diff_refuses_a_window_after_the_end(acts):
    windows = "--before=0s..1s", "--after=9000s..9001s"
    result = wrench("diff", acts.profile.path, *windows, "--max-increase=calls=0%", exit_code=2)
    assert "is outside the recording, which ends at" in result.stderr


def test_windows_outlive_a_merge(acts, tmp_path):
    old = ROOT / "tests" / "formats" / "version-1-off.wrench"
    wrench("merge", old, acts.profile.path, "-o", tmp_path / "both.wrench")
    window = dict(zip(("from_ns", "to_ns"), acts.second, strict=True))
    rows = instrumenter.load(tmp_path / "both.wrench").rows(jvm="Acts", **window)
    assert calls(rows) == {"second()": 500, "<init>()": 500}


def test_a_window_past_the_end_says_so(acts):
    assert "--from" in acts.profile.rows(from_ns=10**15).why_empty


def test_the_slow_line_has_the_most_cpu_time_and_its_code(acts):
    # Not by wall time: the flight recorder cannot tell on which line a wait for a core was.
    row = acts.profile.rows("lines", match="second", source=SOURCES, sort="self_cpu_ns")[0]
    assert row["source"].endswith("// the slow line")
    assert row["mostly_in"] == "java.lang.String.format(…)"


def test_the_default_mode_shows_what_a_method_spends_its_time_in(acts):
    (row,) = acts.profile.rows(frames="folded", match="String.format")
    assert row["calls"] is None
    assert row["cpu_ns"] > acts.profile.rows(match="second")[0]["cpu_ns"] / 5


def test_an_old_profile_is_one_interval():
    old = ROOT / "tests" / "formats" / "version-1-exact.wrench"
    assert calls(instrumenter.load(old).rows(from_ns=1)) == calls(instrumenter.load(old).rows())
    assert "has only one" in " ".join(wrench("report", old, "--from", "1ms").stdout.split())
