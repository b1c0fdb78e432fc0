"""Awkward code is rewritten into code that verifies, behaves the same and is counted exactly."""

import re

import pytest

from tests.safety.agent import (
    assert_undisturbed,
    counts,
    facts,
    hazard,
    instances,
    notes,
    under_agent,
)
from tests.support import all_jdks, compile_program

# Enough rounds of `adaptive` leave the timed path for the inline counters.
ROUNDS = {"exact": 20, "adaptive": 60_000}


@pytest.fixture(scope="module", params=ROUNDS)
def run(request, jdk):
    mode = request.param
    run = under_agent(hazard("Shapes"), ROUNDS[mode], jdk=jdk, mode=mode, exclude=".*Unwatched.*")
    run.rounds, run.mode = ROUNDS[mode], mode
    return run


def assert_each_round(run, expected):
    """`expected` maps methods to their calls and throws in one round."""
    found = counts(run)
    assert {method: found.get(method) for method in expected} == {
        method: (calls * run.rounds, thrown * run.rounds)
        for method, (calls, thrown) in expected.items()
    }


def status(run, method):
    row = run.row("instrumented", method)
    return f"{row['status']}: {row['reason']}"


def test_output_reflection_traces_and_serial_version_are_unchanged(run):
    assert_undisturbed(run)
    assert facts(run)["internals"] == "closed"
    assert facts(run)["blank instances finalized"] == 0


def test_constructors_that_throw_before_inside_and_after_super(run):
    assert_each_round(
        run, {"Constructors$Child.<init>(int)": (4, 3), "Constructors$Parent.<init>(int)": (4, 1)}
    )
    assert instances(run)["Constructors$Child"] == run.rounds


def test_the_call_after_a_failed_super_finds_its_true_caller(run):
    # A sample that has lost its callers makes a site too, but one with no calls.
    sites = [row for row in run.rows("sites", match="afterFailure") if row["calls"]]
    assert {row["stack"][1].split("(")[0] for row in sites} == {"hazards.Constructors.run"}
    assert sum(row["calls"] for row in sites) == 3 * run.rounds
    if run.mode == "exact":
        child = run.row("methods", "Constructors$Child.<init>")
        assert child["wall_ns"] < run.row("methods", "Constructors.run(")["wall_ns"]


def test_objects_made_among_the_arguments_of_super(run):
    assert_each_round(run, {"Constructors$Wrapper.<init>(boolean)": (2, 0)})
    assert instances(run)["Constructors$Wrapper"] == 2 * run.rounds
    assert instances(run)["Constructors$Parent"] == run.rounds


def test_super_and_this_on_different_branches(run):
    assert_each_round(run, {"OddBranches.<init>(boolean)": (2, 0)})
    assert instances(run)["OddBranches"] == 2 * run.rounds + 1


def test_an_object_is_one_allocation_of_its_runtime_class(run):
    made = {name: n for name, n in instances(run).items() if name.startswith("Allocations$")}
    kinds = ["Base", "Derived", "Unwatched", "UnwatchedChild", "Grandchild"]
    assert made == {f"Allocations${kind}": run.rounds for kind in kinds}


def test_a_throw_ends_a_call_only_when_it_leaves_the_method(run):
    assert_each_round(
        run,
        {
            "Exceptions.catchesItsOwn()": (1, 0),
            "Exceptions.passesThrough()": (1, 1),
            "Exceptions.returnsFromFinally()": (1, 0),
            "Exceptions.throwsUnderLock()": (1, 1),
            "Exceptions.fieldOf(Exceptions)": (1, 1),
        },
    )


def test_frames_are_extended_without_loading_their_types(run):
    assert_each_round(run, {"OddTypes.merge(missing.One, missing.Two)": (1, 0)})


@pytest.mark.parametrize("name", ["Slots", "Stack", "Subroutine45", "Subroutine50", "Handler"])
def test_bytecode_of_other_and_older_compilers(run, name):
    assert_each_round(run, {f"Odd{name}.run()": (1, 0)})
    assert instances(run)[f"Odd{name}"] == run.rounds + 1


def test_only_the_method_that_would_grow_too_large_is_skipped(run):
    assert_each_round(
        run, {f"OddSizes.{name}()": (1, 0) for name in ("of7900", "of8001", "longJump")}
    )
    assert re.match("skipped.*8,000 bytes", status(run, "of8000"))
    assert re.match("skipped.*64 KB", status(run, "of65535"))


def test_a_class_from_the_future_is_left_alone_and_named(run):
    assert "UnsupportedClassVersionError" in run.stdout
    assert re.search("OddFuture.*version 120.*upgrade wrench", notes(run, "class-skipped"))


def test_methods_without_a_count_of_their_own_are_labelled(run):
    assert_each_round(run, {"Forwarding.get()": (1, 0)})
    reasons = [r["reason"] for r in run.rows("instrumented") if "Forwarding.get" in r["method"]]
    assert sorted(str(reason).split(":")[0] for reason in reasons) == ["None", "bridge"]
    assert status(run, "Forwarding.elsewhere").startswith("skipped: native")
    assert status(run, "Bodiless.nothing").startswith("skipped: abstract")
    assert status(run, "Empty.finalize").startswith("skipped: empty finalizer")
    assert status(run, "OddCoroutine.fetch").startswith("instrumented: Kotlin coroutine")


def test_recursion_counts_each_call_but_its_time_once(run):
    assert_each_round(run, {"Forwarding.even(int)": (3, 0), "Forwarding.odd(int)": (2, 0)})
    rows = run.rows("methods")
    assert all((row["self_wall_ns"] or 0) >= 0 for row in rows)
    if run.mode == "exact":
        even, caller = (run.row("methods", f"Forwarding.{name}(") for name in ("even", "run"))
        assert even["wall_ns"] <= caller["wall_ns"]
        on_main = sum(row["self_wall_ns"] for row in rows if "main" in row["threads"])
        assert on_main == pytest.approx(run.row("methods", "Shapes.main")["wall_ns"], rel=0.001)


def test_statements_before_super():
    program = compile_program("hazards25", "hazards.Prologue", release=25)
    run = under_agent(program, jdk=all_jdks()[-1])
    assert_undisturbed(run)
    assert counts(run)["Prologue.<init>(java.lang.String)"] == (4, 1)
    assert instances(run) == {"Prologue": 3}


def test_the_jit_still_compiles_locks_and_removes_objects(jdk):
    # Compiling in the foreground makes the outcome independent of the machine's load.
    flags = ["-Xbatch", "-XX:+PrintCompilation", "-Xlog:monitormismatch=info"]
    run = under_agent(hazard("Compiled"), jdk=jdk, jvm=flags, mode="count", threads=0)
    assert "Monitor mismatch" not in run.stdout
    assert re.search(r" 4 +hazards.Compiled::returnsUnderLock \(\d+ bytes\)\n", run.stdout)
    lasting_failure = "SKIPPED.*(retry at different tier|not retryable)|not compilable"
    assert not re.search(f"returnsUnderLock.*({lasting_failure})", run.stdout)
    points = run.row("allocations", "Point")
    assert points["count"] == 20_000_000
    assert int(re.search(r"allocated: (\d+)", run.stdout)[1]) < points["bytes"] / 10
    assert run.recording["allocated_bytes"] < points["bytes"] / 5
