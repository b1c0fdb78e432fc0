"""Exact arrays, sampled library code and thread starts, on a program whose answers are known."""

import dataclasses
import functools

import pytest

from instrumenter.compare.diff import Comparison
from instrumenter.compare.gate import judge, parse_limit
from instrumenter.profile import Profile
from tests.safety.agent import facts, under_agent
from tests.support import all_jdks, compile_program, default_jdk


@functools.cache
def made_on(jdk, *flags, **options):
    program = compile_program("heap", "com.example.Makes")
    return under_agent(
        program,
        jdk=jdk,
        jvm=flags,
        include=r"com\.example\..*",
        entry_points=r".*\.(hot|onAPool)",
        **options,
    )


def counted(run):
    return {row["class"]: row for row in run.rows("allocations") if row["under"] is None}


def test_arrays_are_counted_exactly_with_the_bytes_that_the_jvm_gave_them(jdk):
    newest = jdk == all_jdks()[-1] and jdk.major >= 25
    run = made_on(jdk, *["-XX:+UseCompactObjectHeaders"] * newest)
    rows = counted(run)
    expected = {"long[]": 1_000_000, "byte[]": 20, "double[]": 600, "float[]": 50}
    expected |= {"int[][][]": 1, "int[][]": 3, "int[]": 12, "char[][]": 1}
    expected |= {"com.example.Makes[][]": 1, "com.example.Makes[]": 1}
    assert {name: rows[name]["count"] for name in expected} == expected
    assert not {"char[]", "short[]"} & rows.keys()
    assert not any(row["estimated"] for row in rows.values())
    assert rows["long[]"]["bytes"] == pytest.approx(facts(run)["long[]"], rel=0.01)


def test_measured_calls_give_arrays_their_stacks():
    sites = made_on(default_jdk()).rows("allocation-sites", match="byte")
    exact = {row["stack"][1].partition("(")[0]: row for row in sites if row["under"] is None}
    small, large = (exact[f"com.example.Makes.{name}"] for name in ("small", "large"))
    assert (small["count"], small["bytes"], large["count"], large["bytes"]) == (10, 240, 10, 10_160)
    assert not small["estimated"]


def test_what_a_library_allocates_is_shown_under_the_method_that_caused_it():
    first = made_on(default_jdk()).rows("allocations")[0]
    assert (first["class"], first["under"]) == ("byte[]", "com.example.Makes.strings()")
    assert first["bytes"] == pytest.approx(200_000_000, rel=0.25)
    assert (first["count"], first["estimated_fields"]) == (None, ["bytes"])


def test_a_gate_rests_only_on_what_both_sides_counted():
    new = made_on(default_jdk()).profile
    recordings = [each | {"counts_arrays": None} for each in new.data.recordings]
    without = {"arrays": [], "array_sites": [], "allocation_samples": []}
    old = Profile(dataclasses.replace(new.data, recordings=recordings, **without))
    none_made = Profile(dataclasses.replace(new.data, **without))
    limits = [parse_limit("bytes=0%")]
    assert judge(Comparison(old, new), limits)[0].excesses == []
    grown = {
        excess.name: excess for excess in judge(Comparison(none_made, new), limits)[0].excesses
    }
    assert (grown["byte[]"].after, grown["byte[]"].estimated) == (10_400, False)


def test_each_start_of_a_thread_is_counted_at_its_stack(jdk):
    newest = jdk == all_jdks()[-1] and jdk.major >= 25
    rows = made_on(jdk, *["-XX:+UseCompactObjectHeaders"] * newest).rows("thread-starts")
    starts = {(row["method"], row["first_name"]): row for row in rows}
    single = starts["com.example.Makes.onItsOwnThread()", "single"]
    assert (single["count"], single["threads"]) == (600, {"main": 600})
    assert single["stack"][0].startswith("com.example.Makes.onItsOwnThread(Makes.java:")
    assert starts["com.example.Makes.onAPool()", "pool-1-thread-1"]["count"] == 3
    virtual = [row["count"] for row in rows if row["kind"] == "virtual"]
    assert virtual == [2000] * (jdk.major >= 21)
    others = [row for row in rows if not row["method"].startswith("com.example.Makes.on")]
    assert all(row["first_name"].startswith("ForkJoinPool-") for row in others)  # carriers


def test_a_route_has_its_own_arrays_and_thread_starts():
    run = made_on(default_jdk())
    made = [(row["class"], row["count"]) for row in run.rows("allocations", route="hot")]
    assert made == [("long[]", 1_000_000)]
    assert [row["count"] for row in run.rows("thread-starts", route="onAPool")] == [3]
    assert run.rows("thread-starts", route="hot") == []


def test_counts_stay_exact_when_the_agent_has_no_memory_for_a_thread():
    run = made_on(all_jdks()[-1], memory=2 << 20, mode="count")
    assert counted(run)["double[]"]["count"] == 600
    assert counted(run).get("boolean[]", {"count": 2000})["count"] == 2000
    assert run.rows("thread-starts", match="onItsOwnThread")[0]["count"] == 600
