"""`locks: trace` on programs that lock a known number of times."""

import re

import pytest

from tests.monitors.builder import faults
from tests.support import all_jdks, profile

MS = 1_000_000
ROUNDS = 20_000
ACQUIRED = {
    ("Traced$Inner", "block"): ROUNDS,
    ("Traced", "method"): ROUNDS,
    ("Traced", "nested"): ROUNDS + 1,
    ("Traced$Inner", "nested"): ROUNDS + 1,
    ("Class", "ofClass"): ROUNDS,
    ("Traced", "throwing"): ROUNDS,
    ("Traced$Inner", "throwing"): ROUNDS,
    ("Traced", "recurse"): 200,
    ("ReentrantLock", "explicit"): 2 * ROUNDS,
    ("ReentrantReadWriteLock", "readAndWrite"): 3 * ROUNDS,
    ("StampedLock", "stamps"): 2 * ROUNDS,
    ("Collections$SynchronizedRandomAccessList", "collections"): 2 * ROUNDS,
    ("Hashtable", "collections"): ROUNDS,
    ("Traced$Mutex", "custom"): 100,
}
HOT = {"block", "method", "nested", "ofClass", "throwing", "explicit", "collections"}


def by_place(run):
    def last(name):
        return name.partition("(")[0].rpartition(".")[2]

    return {(last(row["lock"]), last(row["method"])): row for row in run.rows("locks")}


@pytest.fixture(scope="module")
def traced(program):
    return profile(program("Traced"), config={"locks": "trace"})


def test_every_way_of_locking_is_counted_and_tracing_adds_no_contention(traced):
    rows = by_place(traced)
    assert {place: rows[place]["acquired"] for place in ACQUIRED} == ACQUIRED
    assert {(rows[place]["contended"], rows[place]["wait_ns"]) for place in ACQUIRED} == {(0, 0)}
    assert rows["Traced", "method"]["threads"] == {"main": ROUNDS}
    assert not [lock for lock, _ in rows if lock in ("ArrayList", "Traced$Door")]
    assert not faults(traced)


def test_the_program_runs_as_before_and_its_locks_can_be_collected(traced):
    assert traced.stdout.endswith(" true\n")
    traced.assert_same_as_java()


@pytest.mark.parametrize(
    ("lock", "method", "contended"),
    [
        ("Traced", "lateMethod", 1),
        ("Traced$Inner", "lateBlock", 1),
        ("ReentrantLock", "lateLock", 2),
        ("Traced$Mutex", "lateMutex", 1),
    ],
)
def test_the_wait_and_the_hold_of_each_form(traced, lock, method, contended):
    rows = by_place(traced)
    waiter, holder = rows[lock, method], rows[lock, "contend"]
    assert (waiter["acquired"], waiter["contended"]) == (1, contended)
    assert waiter["estimated"] == (lock == "Traced$Mutex")
    assert waiter["wait_ns"] >= 200 * MS
    assert holder["held_ns"] >= 200 * MS
    assert waiter["held_ns"] < waiter["wait_ns"]


def test_waits_and_signals_are_counted_and_a_wait_is_no_hold(traced):
    rows = by_place(traced)
    for place in (("Traced", "sleepOnMonitor"), ("ReentrantLock", "sleepOnCondition")):
        assert (rows[place]["waits"], rows[place]["wakeups"]) == (1, 1)
        assert rows[place]["waited_ns"] >= 400 * MS
        assert rows[place]["held_ns"] < rows[place]["waited_ns"]
    assert (rows["Traced", "wake"]["notifies"], rows["Traced", "wake"]["notify_alls"]) == (1, 1)
    assert rows["ReentrantLock", "wake"]["notify_alls"] == 1


def test_on_each_jdk_traced_methods_are_counted_and_still_compiled(program, jdk):
    options = ["-XX:+PrintCompilation", "-Xlog:monitormismatch=info", "-Xbatch"]
    options += ["-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,com.example.Traced::*"]
    options += ["-XX:CompileCommand=dontinline,com.example.Traced::*"]
    config = {"locks": "trace", "mode": "count" if jdk.major > 17 else "off"}
    run = profile(program("Traced"), config=config, jdk=jdk, jvm_options=options)
    rows = by_place(run)
    assert {place: rows[place]["acquired"] for place in ACQUIRED} == ACQUIRED
    assert rows["Traced", "lateMethod"]["wait_ns"] >= 200 * MS
    assert not re.search("different tier|not retryable|not compilable|Monitor mismatch", run.stdout)
    for tier in "34":
        assert set(re.findall(rf" {tier} +com\.example\.Traced::(\w+)", run.stdout)) >= HOT


def test_only_what_is_dangerous_is_a_finding(program):
    run = profile(program("Orders"), config={"locks": "trace", "mode": "off"})
    order, constant = faults(run)
    assert (order["kind"], len(order["stacks"])) == ("lock-order", 3)
    assert "Circle" in order["message"] and "Object" not in order["message"]
    assert constant["kind"] == "shared-constant-lock" and "Integer 7" in constant["message"]


def test_tracing_the_jdks_own_collections_leaves_the_agents_locking_out(program):
    include = [r"com\.example\..*", r"java\.util\.(Hashtable|Collections.*|concurrent\..*Map)"]
    config = {"locks": "trace", "mode": "count", "include": include}
    run = profile(program("Traced"), config=config, verify=True)
    assert by_place(run)["Hashtable", "put"]["acquired"] == ROUNDS
    assert not [name for row in run.rows("locks") for name in row["threads"] if "wrench" in name]


def test_virtual_thread_churn_is_counted_within_the_budget(program):
    jdk = all_jdks()[-1]
    if jdk.major < 21:
        pytest.skip("needs JDK 21")
    config = {"locks": "trace", "mode": "off", "memory": "4MB"}
    options = {"jdk": jdk, "jvm_options": ["-Xmx48m"], "verify": False}
    run = profile(program("Churn"), args=[100_000, "virtual"], config=config, **options)
    assert by_place(run)["Class", "count"]["acquired"] == 100_000
    assert run.recording["memory"]["used_bytes"] <= run.recording["memory"]["budget_bytes"]


def test_a_wait_across_two_of_the_recorders_files_keeps_its_method(program, jdk, tmp_path):
    # A small heap makes the first file a short one.
    options = ["-Xmx64m", f"-Djava.io.tmpdir={tmp_path}"]
    config = {"locks": "trace", "mode": "off"}
    run = profile(program("Straddle"), config=config, jdk=jdk, jvm_options=options)
    row = by_place(run)["Straddle", "late"]
    assert row["contended"] == 1
    assert 499 * MS <= row["wait_ns"] <= run.recording["duration_ns"]
