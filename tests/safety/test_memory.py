"""A full stack, a full heap, and more stacks than the budget holds."""

import re
from itertools import product

import pytest

from tests.safety.agent import counts, facts, hazard, instances, notes, own_stderr, under_agent
from tests.support import THOROUGH, all_jdks, compile_program, long_term_jdks, other_jdks

SAMPLED_JDKS = long_term_jdks() if THOROUGH else other_jdks()


@pytest.mark.parametrize(("mode", "overflows"), [("exact", 2), ("adaptive", 20)])
def test_counts_survive_a_full_stack_and_a_full_heap(jdk, mode, overflows):
    small = ["-Xmx16m", "-XX:+UseSerialGC"]
    run = under_agent(hazard("Exhaustion"), overflows, jdk=jdk, jvm=small, mode=mode)
    truth, found = facts(run), counts(run)
    assert own_stderr(run) == ""
    calls, thrown = found["Exhaustion.dive()"]
    assert calls == truth["dives"]
    assert calls - 20 * overflows <= thrown <= calls
    assert thrown == calls or notes(run, "stack-overflow")
    assert found["Exhaustion.step()"] == (truth["steps"], 0)
    assert found["Exhaustion.firstCalledWhenFull()"] == (2, 0)
    assert instances(run)["Exhaustion$Link"] == truth["links"]
    sites = [row for row in run.rows("sites") if "afterwards" in row["method"]]
    # A call just after the heap was full may go untimed, and so without a stack.
    assert [row["calls"] for row in sites if "diver" in row["threads"]] == [overflows]
    assert sum(row["calls"] for row in sites) == overflows + 2
    assert not any("dive(" in frame for row in sites for frame in row["stack"])


def test_a_heap_too_small_for_the_recorder_goes_without_it(jdk):
    run = under_agent(
        hazard("Brink"), 1200, jdk=jdk, jvm=["-Xmx16m", "-XX:+UseG1GC"], sampler="jfr"
    )
    assert (own_stderr(run), run.recording["state"]) == ("", "final")
    assert counts(run)["Brink.step()"] == (facts(run)["steps"], 0)
    assert run.recording["sampling"]["source"] == "safepoints"
    assert "-Xmx" in notes(run, "no-jfr")


def test_threads_that_end_around_a_full_heap_are_counted_once(jdk):
    flags = ["-Xmx16m", "-XX:+UseSerialGC"]
    run = under_agent(hazard("BrinkThreads"), 16, jdk=jdk, jvm=flags)
    assert counts(run)["BrinkThreads.job()"] == (10 * facts(run)["workers"], 0)
    assert notes(run, "threads-folded")


@pytest.mark.parametrize(
    ("jdk", "sampler", "log"),
    [
        *product(SAMPLED_JDKS, ["jfr", "async-profiler"], ["-Xlog:disable"]),
        (all_jdks()[-1], "jfr", "-Xlog:gc::level"),
    ],
    ids=str,
)
def test_a_running_sampler_meets_a_full_heap_in_silence(jdk, sampler, log, tmp_path):
    flags = ["-Xmx32m", "-XX:+UseSerialGC", f"-Djava.io.tmpdir={tmp_path}", log]
    run = under_agent(
        hazard("BrinkRecorded"), 1500, jdk=jdk, jvm=flags, mode="sample", sampler=sampler
    )
    assert (own_stderr(run), run.recording["state"]) == ("", "final")
    assert run.recording["sampling"]["source"] == sampler
    asked_for = ("steps: ", "[info] Using ", "[info] GC(")
    assert [line for line in run.stdout.splitlines() if not line.startswith(asked_for)] == []
    assert not list(tmp_path.glob("wrench-*"))


@pytest.mark.parametrize(
    ("jdk_index", "stacks", "options"),
    [
        (0, 2_000_000, {"include": r"hazards\..*"}),
        (-1, 200_000, {"include": r".*\.(leaf|descend)", "match": "method", "mode": "exact"}),
    ],
    ids=["adaptive", "exact"],
)
def test_millions_of_stacks_in_a_small_heap(jdk_index, stacks, options):
    flags = ["-Xmx96m", "-XX:+ExitOnOutOfMemoryError"]
    run = under_agent(hazard("ManyStacks"), stacks, jdk=all_jdks()[jdk_index], jvm=flags, **options)
    assert counts(run)["ManyStacks.leaf()"] == (stacks, 0)
    assert counts(run)["ManyStacks.descend(int)"] == (5001, 0)
    assert run.recording["memory"]["used_bytes"] <= run.recording["memory"]["budget_bytes"]
    sites = run.rows("sites")
    assert sum(row["calls"] or 0 for row in sites if "leaf" in row["method"]) == stacks
    assert any("[truncated]" in row["stack"] for row in sites if "descend" in row["method"])
    if options.get("mode") == "exact":
        assert any("[overflow]" in row["stack"] for row in sites if "leaf" in row["method"])
        assert notes(run, "overflow")


def test_more_generated_subclasses_than_the_budget_holds():
    options = {"include": r"hazards\.Generated", "mode": "count", "memory": 2 << 20}
    run = under_agent(hazard("Generated"), 12_000, **options)
    assert sum(instances(run).values()) == 12_000
    assert instances(run)["Generated (other subclasses)"] > 0
    assert run.recording["memory"]["used_bytes"] <= run.recording["memory"]["budget_bytes"]


def test_more_methods_than_the_budget_holds():
    run = under_agent(hazard("Generated"), 8000, mode="count", memory=2 << 20)
    assert "no room for more methods" in notes(run, "memory")
    assert counts(run)["Generated.<init>()"] == (8000, 0)
    assert sum(instances(run).values()) == 8000


def test_reading_samples_of_deep_stacks_does_not_fill_the_heap():
    run = under_agent(hazard("DeepSamples"), jvm=["-Xmx32m", "-XX:+ExitOnOutOfMemoryError"])
    assert run.recording["state"] == "final"
    assert run.row("methods", "descend")["self_cpu_ns"] > 0


@pytest.mark.parametrize("options", [{"entry_points": r".*\.login"}, {"mode": "sample"}], ids=str)
def test_no_class_of_the_agent_is_first_initialised_while_the_heap_may_be_full(
    jdk, options, tmp_path
):
    log = tmp_path / "initialised.log"
    flags = ["-Xmx1g", f"-Xlog:class+init=info:file={log}"]
    program = compile_program("heap", "com.example.Leaks")
    under_agent(
        program, "mended", 1500, jdk=jdk, jvm=flags, verify=False, include=r"com\..*", **options
    )
    _, main, later = log.read_text().partition("Initializing 'com/example/Leaks'")
    assert main
    assert re.findall(r"Initializing '(wrench/[^']+)'(?! ?\(no method\))", later) == []
