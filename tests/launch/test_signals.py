"""Signals reach the application once, and a violent end loses only the last interval."""

import contextlib
import os
import signal
import subprocess

import pytest

import instrumenter
from tests.support import WRENCH, agent_errors, compile_program, eventually, running

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX signals")

# A test runner in the background ignores SIGINT, which its children would inherit.
OWN_SESSION = {
    "start_new_session": True,
    "preexec_fn": lambda: [
        signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)
    ],
}


@contextlib.contextmanager
def waiting_application(ending, folder, *options):
    """Yields wrench's process and the JVM's pid."""
    (folder / "fast.yaml").write_text("mode: count\ninterval: 100ms")
    command = [*WRENCH, "run", *ending.wrench_arguments, "-c", "fast.yaml", "-o", "out.wrench"]
    with running([*command, *options, "--", "wait"], cwd=folder, **OWN_SESSION) as process:
        yield process, int(process.stdout.readline())


def calls_of_work(folder):
    assert not agent_errors(folder / "out.wrench")
    rows = instrumenter.load(folder / "out.wrench").rows("methods", match=r"\.work\(")
    return sum(row["calls"] for row in rows)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_to_wrench_shuts_the_application_down(ending, tmp_path, name):
    number = getattr(signal, name)
    with waiting_application(ending, tmp_path) as (process, _):
        process.send_signal(number)
        assert process.stdout.read() == "hook ran\n"
        assert "wrench report" in process.stderr.read()
        assert process.wait() == 128 + number
    assert calls_of_work(tmp_path) == 2


def test_ctrl_c_arrives_once():
    import fcntl
    import termios

    def take_terminal():
        OWN_SESSION["preexec_fn"]()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    program = compile_program("signals", "com.example.CountSignals")
    keyboard, terminal = os.openpty()
    command = [*WRENCH, "run", *program.wrench_arguments, "--mode", "count"]
    with running(command, stdin=terminal, start_new_session=True, preexec_fn=take_terminal) as run:
        assert run.stdout.readline() == "ready\n"
        for count in (1, 2, 3):
            os.write(keyboard, b"\x03")
            assert run.stdout.readline() == f"{count}\n"
        run.terminate()
        assert run.wait() == 3
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize(("how", "exit_code"), [("kill", 137), ("halt", 9), ("crash", 1)])
def test_the_last_snapshot_is_reported(ending, tmp_path, how, exit_code):
    options = ["-q", "-J-XX:-CreateCoredumpOnCrash"]
    with waiting_application(ending, tmp_path, *options) as (process, jvm):
        eventually(lambda: (tmp_path / "out.wrench").exists() and calls_of_work(tmp_path))
        if how == "halt":
            process.stdin.close()
        else:
            os.kill(jvm, signal.SIGKILL if how == "kill" else signal.SIGILL)
        assert "snapshot" in process.stderr.read()
        assert process.wait() == exit_code
    assert calls_of_work(tmp_path) == 1


def test_killing_wrench_leaves_no_jvm(ending, tmp_path):
    with waiting_application(ending, tmp_path) as (process, _):
        process.kill()
        # The pipe ends only when the JVM has.
        assert process.stdout.read() == "hook ran\n"
    assert calls_of_work(tmp_path) == 2


def test_a_closed_standard_error_keeps_the_exit_code(ending):
    command = [*WRENCH, "run", *ending.wrench_arguments, "--mode", "count", "--", "exit"]
    with running(command, stdout=subprocess.DEVNULL) as process:
        process.stderr.close()
        assert process.wait() == 7
    with running(command, preexec_fn=lambda: os.close(2)) as process:
        assert process.stdout.read() == "hook ran\n"
        assert process.wait() == 7
