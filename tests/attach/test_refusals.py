"""Processes that must not be attached to, and `wrench ps`. None of them may get a signal."""

import json
import os
import shutil
import signal
import sys

import pytest

import instrumenter
from instrumenter.recording.attach import checks
from instrumenter.recording.attach.processes import Process
from tests.attach.targets import server
from tests.support import default_jdk, eventually, running, wrench

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these read /proc")

# SIGQUIT would end it, and its answer shows that none came.
BYSTANDER = [sys.executable, "-S", "-c", "print('ready', flush=True); input(); print('unharmed')"]


def refusal(pid):
    with pytest.raises(instrumenter.WrenchError) as refused:
        instrumenter.attach(pid)
    return str(refused.value)


def test_a_process_that_is_no_jvm_or_is_gone(tmp_path):
    with running(BYSTANDER) as other:
        other.stdout.readline()
        result = wrench("attach", other.pid, cwd=tmp_path, exit_code=2)
        assert other.communicate("\n")[0] == "unharmed\n"
    assert result.stderr.count("\n") == 1 and "is not a JVM" in result.stderr
    assert list(tmp_path.iterdir()) == []
    assert f"there is no process {other.pid}" in refusal(other.pid)
    assert "takes the number" in refusal("java")


def test_a_java_that_has_not_started_its_jvm(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "_START_UP_SECONDS", 0.2)
    monkeypatch.setattr(checks, "_SURELY_STARTED_SECONDS", 0)
    (tmp_path / "java").symlink_to(shutil.which("sh"))
    with running([tmp_path / "java", "-c", "echo ready; read line; echo unharmed"]) as starting:
        starting.stdout.readline()
        assert "still starting" in refusal(starting.pid)
        assert starting.communicate("\n")[0] == "unharmed\n"


@pytest.mark.parametrize(
    ("options", "in_file", "says"),
    [
        (["-XX:+DisableAttachMechanism"], False, "has attaching disabled"),
        (["-XX:-UsePerfData", "-XX:+DisableAttachMechanism"], True, "has attaching disabled"),
        (["-XX:-EnableDynamicAgentLoading"], False, "takes no agent"),
        (["-Xverify:remote", "-XX:ArchiveClassesAtExit=a.jsa"], False, "without -XX:ArchiveCl"),
    ],
)
def test_a_jvm_that_forbids_it(options, in_file, says, tmp_path):
    (tmp_path / "options").write_text("\n".join(options))
    with server(*(["@options"] if in_file else options), cwd=tmp_path) as desk:
        assert says in refusal(desk.pid)
        assert "thread dump" not in desk.finish()


def test_a_thread_and_a_suspended_jvm():
    with server() as desk:
        thread = max(map(int, os.listdir(f"/proc/{desk.pid}/task")), key=lambda t: t != desk.pid)
        assert f"Attach to {desk.pid}." in refusal(thread)
        desk.process.send_signal(signal.SIGSTOP)
        eventually(lambda: Process(desk.pid).status["State"][0] == "T")
        assert "is suspended" in refusal(desk.pid)
        desk.process.send_signal(signal.SIGCONT)
        assert desk.finish() == ""


def test_ps_lists_jvms_without_touching_them():
    with server() as usual, server("-XX:-UsePerfData") as hidden:
        rows = {row["pid"]: row for row in json.loads(wrench("ps", "--format", "json").stdout)}
        table = wrench("ps").stdout.splitlines()
        for desk in (usual, hidden):
            assert rows[desk.pid]["main"] == "com.example.desk.Desk"
            assert not Process(desk.pid).has_thread("Attach Listener")
            assert desk.finish() == ""
    assert rows[usual.pid]["version"].startswith(str(default_jdk().major))
    assert os.getpid() not in rows
    assert table[0].split() == ["pid", "user", "version", "main"]
    assert any(line.split()[0::3] == [str(usual.pid), "com.example.desk.Desk"] for line in table)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["attach"], "name the JVM"),
        (["attach", "--live"], "needs a terminal"),
        (["app.jar"], "wrench run app.jar"),
        (["run", "-jar", "app.jar"], "leave out -jar"),
        (["run", "app.jar", "-J", "-Da=b", "-Xmx2g"], "-J-Xmx2g"),
        (["ps", "--format", "jsno"], "Did you mean json?"),
    ],
)
def test_mistakes_in_the_call(arguments, says):
    assert says in wrench(*arguments, exit_code=2).stderr
