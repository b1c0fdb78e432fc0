"""Probes in the JDK's own classes."""

import pytest

from tests.safety.agent import counts, hazard, instances, notes, under_agent
from tests.support import Program, maven_classpath, profile


@pytest.fixture(scope="module")
def run(jdk):
    return under_agent(hazard("UsesJdk"), jdk=jdk, include=r"java\.util\..*")


def test_retransformed_classes_whose_frames_the_jvm_dropped(jdk):
    # It keeps those of its own classes only if it verifies them.
    include = r"java\.util\.(ArrayList|HashMap|BitSet)"
    run = under_agent(hazard("UsesJdk"), jdk=jdk, verify=False, include=include, mode="count")
    assert counts(run)["java.util.BitSet.flip(int)"] == (200_000, 0)
    assert run.row("methods", "ArrayList.add(java.lang.Object)")["threads"]["measured"] == 100_000


def test_a_thread_has_its_own_calls_and_none_of_the_agents(run):
    assert (run.stdout, run.stderr) == ("size: 100\n", "")
    rows = run.rows("methods", thread="^measured$")
    calls = {row["method"].removeprefix("java.util."): row["calls"] for row in rows if row["calls"]}
    assert calls["ArrayList.add(java.lang.Object)"] == calls["BitSet.flip(int)"] == 100_000
    assert {method.split(".")[0] for method in calls} <= {
        *("ArrayList", "AbstractList", "AbstractCollection", "BitSet"),
        # What ends a thread.
        *("Arrays", "Objects", "concurrent"),
    }
    assert instances(run)["java.util.BitSet"] == 3


def test_the_agents_start_and_exit_are_not_counted(run):
    # Stacks leave out the agent's frames, so its exit would seem to be the JDK's.
    callers = {frame.split("(")[0] for row in run.rows("sites") for frame in row["stack"][1:2]}
    assert not callers & {"java.lang.Shutdown.runHooks", "java.lang.reflect.Method.invoke"}
    threads = {name for row in run.rows() for name in row["threads"]}
    assert threads <= {"main", "measured", "Common-Cleaner", "Reference Handler", "Finalizer"}
    assert not notes(run, "class-missed")


def test_an_intrinsic_is_skipped(run):
    row = run.row("instrumented", "java.util.Arrays.equals(byte[], byte[])")
    assert (row["status"], row["reason"].split(":")[0]) == ("skipped", "intrinsic")


def test_a_wildcard_leaves_the_jdk_alone(jdk):
    run = under_agent(hazard("Shapes"), 20, jdk=jdk, include=".*", mode="count")
    packages = {row["method"].split(".")[0] for row in run.rows("instrumented")}
    assert packages - {"com"} == {"hazards", "org"}  # Java 11's proxies are in com.sun.proxy


def test_the_boxes_of_a_clojure_sum():
    clojure = Program("clojure.main", maven_classpath("org.clojure:clojure:1.11.1"))
    run = profile(
        clojure,
        *("--include", r"java\.lang\.(Long|Integer)"),
        args=["-e", "(reduce + (range 100000))"],
        verify=True,
    )
    assert run.stdout == "4999950000\n"
    assert not notes(run, "boxes")
    # One for each element and one for each partial sum, but for the few that Long caches.
    assert 199_800 < run.row("allocations", "java.lang.Long")["count"] < 202_000
    top = [row for row in run.rows("allocation-sites") if row["class"] == "java.lang.Long"][:4]
    assert sum(row["count"] for row in top) > 190_000
    assert all(any("LongRange.reduce" in frame for frame in row["stack"]) for row in top[:2])
