"""However the JVM ends, the last whole snapshot survives and is called one."""

import os
import signal

import pytest

from tests.safety.agent import agent_flag, counts, hazard, snapshot_where
from tests.support import Run, agent_errors, running, wrench

resource = pytest.importorskip("resource")


def end(jdk, folder, ending, meanwhile=None):
    """Lets the program end as told once a snapshot holds its first calls."""
    path = folder / "run.wrench"
    flags = ["-Xverify:all", "-Xmx24m", "-XX:-CreateCoredumpOnCrash", agent_flag(path, interval=20)]
    with running([jdk.tool("java"), *flags, *hazard("Ending").java_arguments]) as jvm:
        snapshot_where(path, lambda run: counts(run).get("Ending.work()") == (1000, 0))
        if meanwhile:
            meanwhile(jvm.pid)
        stdout, stderr = jvm.communicate(ending + "\n")
    assert not agent_errors(path)
    return Run(path, stdout, stderr, jvm.returncode, None)


def assert_is_last_snapshot(run):
    assert run.recording["state"] == "snapshot"
    assert 1000 <= counts(run)["Ending.work()"][0] <= 2000


def test_halt(jdk, tmp_path):
    run = end(jdk, tmp_path, "halt")
    assert run.exit_code == 9
    assert_is_last_snapshot(run)


def test_crash(jdk, tmp_path):
    run = end(jdk, tmp_path, "crash")
    assert "SIGSEGV" in run.stdout
    assert_is_last_snapshot(run)


def test_kill(jdk, tmp_path):
    run = end(jdk, tmp_path, "", lambda pid: os.kill(pid, signal.SIGKILL))
    assert_is_last_snapshot(run)
    report = wrench("report", run.path)
    assert "snapshot" in report.stdout + report.stderr


def test_a_heap_that_stays_full(jdk, tmp_path):
    run = end(jdk, tmp_path, "heap")
    assert (run.exit_code, "OutOfMemoryError" in run.stderr) == (1, True)
    assert "wrench-" not in run.stderr
    # The final profile may or may not find the room to be written.
    if run.recording["state"] == "final":
        assert counts(run)["Ending.work()"] == (2000, 0)
    else:
        assert_is_last_snapshot(run)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_writes_that_fail_halfway_as_on_a_full_disk(jdk, tmp_path):
    run = end(jdk, tmp_path, "", lambda pid: resource.prlimit(pid, resource.RLIMIT_FSIZE, (99, 99)))
    assert (run.exit_code, run.stdout) == (0, "done\n")
    assert run.stderr.startswith(f"wrench: could not write {run.path}")
    assert_is_last_snapshot(run)
    assert list(tmp_path.iterdir()) == [run.path]
