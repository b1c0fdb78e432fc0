"""The default monitors on real JVMs, with no class of the application rewritten."""

import itertools
import json
import signal
import time

import pytest

import instrumenter
from instrumenter.analysis.threads.timeline import all_timelines
from instrumenter.model.monitors import METERS
from instrumenter.recording.agent_jar import agent_jar
from tests.monitors.builder import faults
from tests.safety.agent import agent_flag, hazard, snapshot_where, table
from tests.support import Run, agent_errors, default_jdk, eventually, java, profile, running

MS = 1_000_000
LOCKS = "java.util.concurrent.locks."
AWAITED = {
    "on-monitor": ("com.example.Waits$Gate", "main"),
    "on-lock": (LOCKS + "ReentrantLock", "main"),
    "on-read": (LOCKS + "ReentrantReadWriteLock", "main"),
    "on-stamp": (LOCKS + "StampedLock", None),
    "on-semaphore": ("java.util.concurrent.Semaphore", None),
    "on-latch": ("java.util.concurrent.CountDownLatch", None),
    "on-barrier": ("java.util.concurrent.CyclicBarrier", None),
    "on-condition": (LOCKS + "Condition", None),
}


@pytest.fixture(scope="module")
def waits(program):
    return profile(program("Waits"), args=[1], config={"mode": "off", "threads": "100ms"})


def long_blocks(run):
    return [row for row in run.rows("blocks") if row["wait_ns"] > 250 * MS]


def assert_one_block_of_each_kind(run):
    found = [(row["thread"], (row["lock"], row["owner"])) for row in long_blocks(run)]
    assert sorted(found) == sorted(AWAITED.items())


def assert_brief_threads(run):
    brief = run.rows("threads", match="^brief-")
    assert sorted(row["name"] for row in brief) == sorted(f"brief-{i}" for i in range(20))
    for row in brief:
        assert (row["state"], row["estimated"]) == ("TERMINATED", False)
        assert 1_000_000 <= row["allocated_bytes"] < 1_500_000
        assert row["cpu_ns"] > 0


def test_threads_that_live_for_an_instant_have_their_meters(waits):
    assert_brief_threads(waits)
    assert waits.recording["notes"] == []


def test_cpu_time_is_the_threads_own(waits):
    own_reading = int(waits.stdout)
    assert own_reading <= waits.row("threads", "burner")["cpu_ns"] < own_reading + 50 * MS
    assert sum(row["cpu_percent"] for row in waits.rows("threads")) == pytest.approx(100)


def test_blocked_and_waited_are_the_jvms_figures(waits):
    blocked, waited = waits.row("threads", "on-monitor"), waits.row("threads", "on-latch")
    assert blocked["blocked_count"] >= 1 and blocked["blocked_ns"] >= 599 * MS
    assert waited["waited_count"] >= 1 and waited["waited_ns"] >= 599 * MS


def test_intervals_add_up_to_the_totals(waits):
    for line in all_timelines(waits.profile):
        for meter in METERS:
            assert sum(getattr(each, meter) for each in line.intervals) == getattr(
                line.thread, meter
            )


def test_a_wait_for_a_lock_is_drawn_as_blocked(waits):
    window = 0, waits.recording["duration_ns"]
    main_state = {
        line.thread.name: line.strip(window, 1)[0] for line in all_timelines(waits.profile)
    }
    names = "on-monitor", "on-lock", "on-latch", "idler", "Signal Dispatcher"
    assert [main_state[name] for name in names] == ["blocked"] * 2 + ["waiting"] * 3


def test_a_window_shows_only_its_part(waits):
    start = waits.row("threads", "burner")["started_ns"]
    assert not waits.rows("threads", match="burner", to_ns=start - 1)
    assert not waits.rows("threads", match="brief", from_ns=start)


def test_blocks_from_the_first_moment_are_named_as_the_user_knows_them(waits):
    assert_one_block_of_each_kind(waits)
    (block,) = (row for row in long_blocks(waits) if row["thread"] == "on-monitor")
    assert block["stack"][0].startswith("com.example.Waits.enter(Waits.java:")
    assert block["thread_id"] == waits.row("threads", "on-monitor")["id"]
    assert block["owner_id"] == waits.row("threads", "main")["id"]
    assert not (block["deadlocked"] or block["ongoing"])


def test_an_idle_pool_and_cooperation_are_not_contention(waits):
    assert not [row for row in waits.rows("blocks", thread="idler") if row["kind"] != "monitor"]
    contended = {row["lock"] for row in waits.rows("locks") if row["wait_ns"] > 250 * MS}
    assert contended == {AWAITED[f"on-{name}"][0] for name in ("monitor", "lock", "read", "stamp")}
    assert not faults(waits)


def test_wrenchs_threads_are_hidden_unless_asked_for(waits):
    assert not waits.rows("threads", match="wrench")
    assert "wrench-monitor" in {row["name"] for row in waits.rows("threads", thread="wrench-")}


def test_on_each_jdk_the_recorder_times_a_sampled_block_without_doubling_it(program, jdk):
    run = profile(program("Waits"), args=[1], config={"mode": "sample", "sampler": "jfr"}, jdk=jdk)
    assert_brief_threads(run)
    assert_one_block_of_each_kind(run)
    assert all(row["wait_ns"] >= 590 * MS and not row["estimated"] for row in long_blocks(run))


def test_each_monitor_can_be_switched_off(program):
    config = {"mode": "off", "threads": False, "locks": "off"}
    run = profile(program("Waits"), args=[0], config=config)
    assert run.rows("gc")
    assert "threads: true" in run.rows("threads").why_empty
    assert "locks: contention" in run.rows("blocks").why_empty


def test_the_recorder_starts_for_lasting_contention_but_not_for_a_burst(program, tmp_path):
    path, rounds = tmp_path / "crowd.wrench", itertools.count()

    def recorder_runs_after_holding(name, threads, hold):
        print(name, threads, file=jvm.stdin, flush=True)
        hold()
        print("release", file=jvm.stdin, flush=True)
        return json.loads(jvm.stdout.readline())

    def recorder_runs_after(threads, wait_ns=0):
        """The threads stay blocked until the agent has seen each of them wait that long."""
        name = f"round-{next(rounds)}"

        def seen(run):
            blocks = (row for row in table(run, "blocks") if row["thread_name"] == name)
            return len({row["thread_id"] for row in blocks if row["wait_ns"] >= wait_ns}) == threads

        return recorder_runs_after_holding(name, threads, lambda: snapshot_where(path, seen))

    agent = agent_flag(path, mode="off", interval=50)
    with running([default_jdk().tool("java"), agent, *program("Crowd").java_arguments]) as jvm:
        assert not recorder_runs_after(32)
        # The agent judges contention a second at a time, and wants two such seconds.
        assert not recorder_runs_after(1, wait_ns=2200 * MS)
        # Not until a snapshot, since those grow too rare for two busy seconds in a row.
        eventually(lambda: recorder_runs_after_holding("brief", 32, lambda: time.sleep(0.25)))
        assert jvm.communicate() == ("", "")
    assert not agent_errors(path)


def hang(program, path, *args):
    agent = f"-javaagent:{agent_jar()}=output={path},mode=off,threads=0,gc=0,interval=600000"
    return running([default_jdk().tool("java"), agent, *program("Hang").java_arguments, *args])


def test_a_deadlock_is_found_behind_hundreds_of_restless_threads(program, tmp_path):
    path = tmp_path / "hang.wrench"
    with hang(program, path, 300):
        run = snapshot_where(path, lambda run: any(row["deadlock"] for row in table(run, "blocks")))
    assert [row["kind"] for row in faults(run)] == ["deadlock"]


def test_a_deadlock_is_in_the_profile_by_the_time_it_is_announced(program, tmp_path):
    path = tmp_path / "hang.wrench"
    with hang(program, path) as process:
        headline = process.stderr.readline()
        process.kill()
        announcement = process.stderr.read()
    assert headline == "wrench: deadlock: 3 threads wait for each other\n"
    assert announcement.count("at com.example.Hang.lambda$main") >= 3
    assert 'held by "three?[2J"' in announcement
    hung = instrumenter.load(path)
    cycle = {row["thread"]: row["owner"] for row in hung.rows("blocks") if row["deadlocked"]}
    assert cycle == {"one": "two", "two": "three\x1b[2J", "three\x1b[2J": "one"}
    (finding,) = faults(hung)
    assert (finding["kind"], len(finding["stacks"])) == ("deadlock", 3)
    assert not agent_errors(path)


def test_thread_churn_is_folded_within_the_budget(program):
    config = {"mode": "off", "memory": "2MB", "threads": "20ms"}
    run = profile(program("Churn"), args=[6000, "platform"], config=config, jvm_options=["-Xmx24m"])
    rows = run.rows("threads", match="^churn-")
    assert sum(row["members"] for row in rows) == 6000
    assert len(rows) < 200
    assert run.recording["memory"]["used_bytes"] <= run.recording["memory"]["budget_bytes"]
    for line in all_timelines(run.profile):
        assert sum(each.cpu_ns for each in line.intervals) == line.thread.cpu_ns


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_samples_that_cannot_keep_their_pace_say_what_it_was(tmp_path):
    path = tmp_path / "stopped.wrench"
    command = [default_jdk().tool("java"), agent_flag(path), *hazard("Ending").java_arguments]
    with running(command) as jvm:
        snapshot_where(path, lambda run: True)
        jvm.send_signal(signal.SIGSTOP)
        time.sleep(1)  # the gap itself; a longer one does as well
        jvm.send_signal(signal.SIGCONT)
        stdout, stderr = jvm.communicate("\n")
    run = Run(path, stdout, stderr, 0, None)
    assert not agent_errors(path)
    assert table(run, "lock_watch")[0]["period_ns"] > 10 * MS


def test_a_runtime_of_java_base_says_what_it_cannot_watch(program, tmp_path):
    path = tmp_path / "base.wrench"
    agent = f"-javaagent:{agent_jar()}=output={path},mode=off,locks=trace"
    limit = "--limit-modules=java.base,java.instrument"
    result = java(limit, agent, *program("Churn").java_arguments, 40, "platform")
    run = Run(path, result.stdout, result.stderr, 0, None)
    assert (run.stdout, run.stderr, agent_errors(path)) == ("40\n", "", [])
    assert [row["cpu_ns"] for row in run.rows("threads", match="^churn-")] == [None] * 40
    (lock,) = run.rows("locks")
    assert (lock["acquired"], lock["contended"]) == (40, None)
    assert "java.management" in run.rows("gc").why_empty
    assert "java.management" in run.rows("blocks").why_empty
