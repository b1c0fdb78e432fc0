"""`wrench attach`, and the ways in which it ends."""

import contextlib
import glob
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import instrumenter
from instrumenter.recording.agent_jar import agent_jar
from tests.attach.targets import DESK, SELL, calls, desk_program, server
from tests.support import WRENCH, Program, all_jdks, eventually, running, wrench

CONTAINER = ["unshare", "--mount", "--pid", "--net", "--fork", "--kill-child", "--mount-proc"]


@contextlib.contextmanager
def recording(desk, path):
    command = [*WRENCH, "attach", desk.pid, "--mode", "count", "-o", path]
    with running(command) as attached:
        assert any("Ctrl-C ends the recording" in line for line in attached.stderr)
        yield attached


def redefinitions(log):
    return log.read_text().count("redefined name=com.example.desk.Till,")


def test_a_duration_ends_it_with_a_summary(tmp_path):
    newest = all_jdks()[-1]
    with server(jdk=newest) as desk:
        result = wrench("attach", desk.pid, "--delay", "100ms", "--duration", "300ms", cwd=tmp_path)
    (path,) = tmp_path.glob(f"Desk-{desk.pid}-*.wrench")
    (recorded,) = instrumenter.load(path).recordings
    assert recorded["state"] == "final" and recorded["duration_ns"] >= 300e6
    assert result.stdout == ""
    for words in ("rewrote 2 classes", "restored the classes", "own packages: com.example.*"):
        assert words in result.stderr
    assert ("-XX:+EnableDynamicAgentLoading" in result.stderr) == (newest.major >= 21)


def test_signals_end_it_and_the_classes_are_restored_even_after_a_kill(tmp_path):
    log = tmp_path / "redefined.log"
    with server(f"-Xlog:redefine+class+load=info:file={log}") as desk:
        for sales, number in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGHUP], 1):
            path = tmp_path / f"{sales}.wrench"
            with recording(desk, path) as attached:
                assert redefinitions(log) == 2 * sales - 1
                desk.ask(f"sell {sales}")
                if number == signal.SIGKILL:
                    eventually(lambda p=path: p.exists() and SELL in calls(instrumenter.load(p)))
                    folder = _folder_of(attached)
                attached.send_signal(number)
                summary = attached.stderr.read()
                assert attached.wait() == (-number if number == signal.SIGKILL else 0)
            eventually(lambda: desk.ask("agent-threads") == "[]")
            assert redefinitions(log) == 2 * sales
            assert calls(instrumenter.load(path))[SELL] == sales
            assert ("Till.sell" in summary) == (number != signal.SIGKILL)
            assert not os.path.exists(folder)
        assert desk.finish() == ""


def _folder_of(process):
    held = []
    for descriptor in glob.glob(f"/proc/{process.pid}/fd/*"):
        with contextlib.suppress(FileNotFoundError):  # most are open only for a moment
            held.append(os.readlink(descriptor))
    (lock,) = (path for path in held if path.endswith("/owner"))
    return os.path.dirname(lock)


def test_the_jvm_may_end_first(tmp_path):
    with server() as desk, recording(desk, tmp_path / "p.wrench") as attached:
        desk.ask("sell 8")
        desk.ask("exit 3")
        assert f"JVM {desk.pid} has ended" in attached.stderr.read()
        assert attached.wait() == 0
    assert calls(instrumenter.load(tmp_path / "p.wrench"))[SELL] == 8


def test_the_jvm_may_take_its_temporary_folder_with_it(tmp_path):
    """As a container does, and a service with a private /tmp."""
    path = tmp_path / "p.wrench"
    with server() as desk, recording(desk, path) as attached:
        desk.ask("sell 8")
        eventually(lambda: path.exists() and calls(instrumenter.load(path)).get(SELL) == 8)
        attached.send_signal(signal.SIGSTOP)
        os.waitpid(attached.pid, os.WUNTRACED)
        desk.finish()
        shutil.rmtree(_folder_of(attached))
        attached.send_signal(signal.SIGCONT)
        said = attached.stderr.read()
        assert attached.wait() == 0, said
    for words in (f"JVM {desk.pid} has ended", "only the last snapshot", "Till.sell"):
        assert words in said


def _can_make_containers():
    with contextlib.suppress(OSError):
        return subprocess.run([*CONTAINER, "true"], capture_output=True).returncode == 0
    return False


@pytest.mark.skipif(sys.platform != "linux" or not _can_make_containers(), reason="needs unshare")
def test_a_jvm_in_a_container():
    """It has its own pids, network and /tmp, and cannot see wrench's jar."""
    script = (
        'mount -t tmpfs none /mnt && cp -r "$0" /mnt/app && mount -t tmpfs none "$1" && '
        'mount -t tmpfs none /tmp && shift && exec "$@"'
    )
    inside = Program(desk_program().main, ("/mnt/app",))
    through = [*CONTAINER, "sh", "-c", script, desk_program().classpath[0], agent_jar().parent]
    with server(program=inside, through=through, cwd="/") as desk:
        with open(f"/proc/{desk.pid}/task/{desk.pid}/children") as children:
            pid = int(children.read())
        assert str(pid) in wrench("ps").stdout.split()
        with instrumenter.attach(pid, include=DESK, mode="count") as first:
            desk.ask("sell 12")
            assert not os.path.exists(first.mailbox.agent_folder)
        with instrumenter.attach(pid, include=DESK, mode="count") as second:
            desk.ask("sell 13")
            assert desk.finish() == ""
    assert first.profile.recordings[0]["pid"] == 1
    assert [calls(each.profile)[SELL] for each in (first, second)] == [12, 13]


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not _can_make_containers(),
    reason="needs root and unshare",
)
@pytest.mark.parametrize("rootless", [False, True])
def test_root_attaches_to_another_users_jvm_with_a_tmp_of_its_own(rootless):
    """As under systemd's PrivateTmp, its pids are the host's. Rootless, it thinks it is root."""
    become = "setpriv --reuid 54321 --regid 54321 --clear-groups"
    if rootless and subprocess.run([*become.split(), "unshare", "-rm", "true"], cwd="/").returncode:
        pytest.skip("only root may make a user namespace here")
    own_tmp = "unshare -rm sh -c 'mount -t tmpfs none /tmp && exec \"$@\"' sh" * rootless
    script = (
        'mount -t tmpfs none /mnt && cp -r "$0" /mnt/app && chmod -R a+rX /mnt/app && '
        f'mount -t tmpfs none /tmp && exec {become} {own_tmp} "$@"'
    )
    inside = Program(desk_program().main, ("/mnt/app",))
    through = ["unshare", "--mount", "sh", "-c", script, desk_program().classpath[0]]
    with server(program=inside, through=through, cwd="/") as desk:
        its_tmp = Path(f"/proc/{desk.pid}/root/tmp")
        assert not its_tmp.samefile("/tmp")
        its_tmp.chmod(0o555)
        with pytest.raises(instrumenter.WrenchError, match="Attaching needs it writable"):
            instrumenter.attach(desk.pid)
        its_tmp.chmod(0o1777)
        with instrumenter.attach(desk.pid, include=DESK) as session:
            desk.ask("sell 12")
        assert {path.stat().st_uid for path in its_tmp.iterdir()} == {54321}
        assert desk.finish() == ""
    assert calls(session.profile)[SELL] == 12
    assert session.profile.recordings[0]["sampling"]["source"] == "async-profiler"
