"""The waits of virtual threads, against the program's own clock."""

import pytest

from tests.safety.agent import agent_flag, snapshot_where
from tests.support import compile_program, long_term_jdks, profile, running, wrench

BOOK = "com.example.Booking.book(int)"
ENTER = "com.example.Booking.enter(int)"


@pytest.fixture(params=[jdk for jdk in long_term_jdks() if jdk.major >= 21], ids=str)
def jdk(request):
    return request.param


@pytest.fixture
def booking(jdk):
    """Runs the program, and gives the run and the nanoseconds that it says were waited."""
    program = compile_program("virtual", "com.example.Booking", release=21)

    def run(*args, jvm_options=(), **config):
        options = {"jdk": jdk, "jvm_options": jvm_options, "verify": False}
        run = profile(program, args=args, config=config, **options)
        return run, int(run.stdout.split()[0])

    return run


@pytest.mark.parametrize(("mode", "sampler"), [("adaptive", "auto"), ("sample", "jfr")])
def test_a_queue_of_two_seconds_has_its_time_and_its_blocks(booking, mode, sampler):
    run, waited = booking("lock", 40, 1, 50, mode=mode, sampler=sampler)
    assert run.row("methods", BOOK)["wall_ns"] == pytest.approx(waited, rel=0.3)
    row = run.row("locks", BOOK)
    assert row["lock"] == "java.util.concurrent.locks.ReentrantLock"
    assert row["wait_ns"] == pytest.approx(waited, rel=0.15)
    blocks = [block for block in run.rows("blocks") if block["waiter"] == BOOK]
    assert 30 <= len(blocks) == row["contended"] <= 40
    assert all(block["thread"].startswith("virtual-") for block in blocks)
    assert any((block["owner"] or "").startswith("virtual-") for block in blocks)


def test_waits_in_a_row_are_told_apart_without_the_recorder(booking):
    run, waited = booking("lock", 20, 7, 20, mode="off")
    row = run.row("locks", "Booking.book")
    assert row["wait_ns"] == pytest.approx(waited, rel=0.15)
    assert 120 <= row["contended"] <= 140
    assert run.stdout.split()[1] == "false"


def test_threads_are_found_however_they_were_started(jdk):
    program = compile_program("virtual", "com.example.Starters", release=21)
    run = profile(program, config={"mode": "off"}, jdk=jdk, verify=False)
    assert {block["thread"] for block in run.rows("blocks")} >= {"alone", "per-task", "pooled"}


def test_the_time_of_a_crowd_is_scaled_up_from_a_subset(booking):
    run, waited = booking("lock", 20_000, 1, 0, mode="off")
    assert run.row("locks", "Booking.book")["wait_ns"] == pytest.approx(waited, rel=0.15)
    assert "random subset" in " ".join(wrench("report", run.path, "--view", "locks").stdout.split())


@pytest.mark.parametrize("locks", ["contention", "trace"])
def test_a_wait_for_a_monitor_counts_once(booking, locks):
    # On JDK 21 a thread that waits for a monitor keeps its carrier.
    carriers = ["-Djdk.virtualThreadScheduler.parallelism=8"]
    run, waited = booking("monitor", 8, 1, 300, locks=locks, jvm_options=carriers)
    row = run.row("locks", ENTER)
    assert row["wait_ns"] == pytest.approx(waited, rel=0.15)
    if locks == "trace":
        assert row["lock"] == "com.example.Booking$Desk"


def test_an_empty_view_names_the_threads_that_the_jvm_hides(booking):
    run, _ = booking("lock", 1, 1, 1, mode="off", jvm_options=["-Djdk.trackAllThreads=false"])
    assert "jdk.trackAllThreads" in run.rows("locks").why_empty
    assert "cannot see a deadlock through a StampedLock" in run.rows("findings").why_empty


def test_deadlocks_through_virtual_threads_and_read_locks(jdk, tmp_path):
    program = compile_program("virtual", "com.example.Knots", release=21)
    path = tmp_path / "run.wrench"

    def cycles(run):
        return {
            frozenset(row["threads"]) for row in run.rows("findings") if row["kind"] == "deadlock"
        }

    flag = agent_flag(path, mode="off", interval=50)
    with running([jdk.tool("java"), flag, *program.java_arguments]) as jvm:
        run = snapshot_where(path, lambda run: len(cycles(run)) >= 5)
        stderr = jvm.communicate("")[1]
    pairs = ("virtual", "mixed", "first-reader", "later-reader")
    assert cycles(run) == {
        frozenset({"upgrade"}),
        *(frozenset({f"{n}-1", f"{n}-2"}) for n in pairs),
    }
    assert stderr.count("wrench: deadlock: ") == 5 and "a thread waits for itself" in stderr
