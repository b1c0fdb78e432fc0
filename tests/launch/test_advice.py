"""Each refusal's advice, followed."""

import os
import re
import shlex
import sys

import pytest

import instrumenter
from instrumenter.recording.attach import checks
from tests.attach.targets import server
from tests.support import WRENCH, compile_program, default_jdk, profile, running, wrench
from tests.support.commands import execute

CLOSED, OPEN = (f"-Djava.system.class.loader=com.example.Loaders${n}" for n in ("Closed", "Open"))
METHOD = "appendToClassPathForInstrumentation(String)"


@pytest.fixture(scope="module")
def loaders():
    return compile_program("system_loader", "com.example.Loaders")


def test_a_system_class_loader_under_run(loaders):
    options = [f"-J{CLOSED}", "-J-XX:-CreateCoredumpOnCrash"]
    assert METHOD in wrench("run", *loaders.wrench_arguments, *options, exit_code=2).stderr
    run = profile(loaders, "--mode", "count", jvm_options=[OPEN])
    assert run.row("methods", "Loaders.main")["calls"] == 1


def test_a_system_class_loader_under_attach(loaders):
    with server(CLOSED, "-Xshare:off", program=loaders) as closed:
        assert METHOD in wrench("attach", closed.pid, exit_code=2).stderr
    with server(OPEN, "-Xshare:off", program=loaders) as opened:
        assert instrumenter.attach(opened.pid, mode="count").detach().recordings[0]["errors"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="it imitates a JDK for Linux")
def test_openj9_is_told_from_hotspot(loaders, tmp_path):
    for name in ("bin/java", "lib/server/libjvm.so", "lib/default/libj9vm29.so"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch(0o755)
    (tmp_path / "release").write_text('JAVA_VERSION="17.0.9"\nMODULES="java.instrument"')
    run = ["run", *loaders.wrench_arguments, "--mode", "count", "--java-home"]
    refusal = wrench(*run, tmp_path, exit_code=2).stderr
    assert "is OpenJ9" in refusal and "HotSpot" in refusal and "--java-home" in refusal
    assert wrench(*run, default_jdk().home).stdout == "ready\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it imitates a JVM on Linux")
def test_a_running_openj9_gets_no_signal(tmp_path):
    libraries = [tmp_path / "libjvm.so", tmp_path / "libj9vm29.so"]
    for library in libraries:
        library.write_text("mapped")
    maps = (
        "import mmap, os, sys; held = [mmap.mmap(os.open(n, os.O_RDWR), 0) for n in sys.argv[1:]]"
    )
    with running([sys.executable, "-c", f"{maps}; print(flush=True); input()", *libraries]) as jvm:
        jvm.stdout.readline()
        with pytest.raises(instrumenter.WrenchError, match=r"is OpenJ9\..*HotSpot"):
            instrumenter.attach(jvm.pid)
        assert (jvm.communicate("\n"), jvm.returncode) == (("", ""), 0)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can be sudo")
def test_the_sudo_command_works_without_wrench_on_the_path(monkeypatch):
    with running(["cat"], user=54321, group=54321, cwd="/") as other:
        with monkeypatch.context() as as_a_user, pytest.raises(instrumenter.WrenchError) as refused:
            as_a_user.setattr(os, "geteuid", lambda: 1000)
            checks.attachable(other.pid)
        assert "belongs to user #54321" in str(refused.value)
        command = shlex.split(re.search("`sudo (.*)`", str(refused.value))[1])
        result = execute(command, env={"PATH": "/usr/bin:/bin"}, exit_code=2)
        assert f"process {other.pid} ('cat') is not a JVM" in result.stderr
        assert other.communicate("unharmed")[0] == "unharmed"


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it needs root")
def test_root_without_the_capability_to_look_is_told_to_add_it():
    """As in a container. tests/attach has the same root with the capability."""
    as_another = ["setpriv", "--reuid", 54321, "--regid", 54321, "--clear-groups"]
    readable = ["--inh-caps", "+dac_read_search", "--ambient-caps", "+dac_read_search"]
    with server(through=[*as_another, *readable], cwd="/") as desk:
        without = ["setpriv", "--bounding-set", "-sys_ptrace", *WRENCH]
        refusal = execute([*without, "attach", desk.pid], exit_code=2).stderr
        assert desk.finish() == ""
    assert "add the capability SYS_PTRACE" in " ".join(refusal.split())
