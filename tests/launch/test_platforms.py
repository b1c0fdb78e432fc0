"""What wrench does for Windows and macOS, as far as Linux can show it."""

import ctypes
import os
import shutil
import sys
import tempfile

import pytest

import instrumenter
from instrumenter.recording import launcher_options
from instrumenter.recording.attach import processes
from instrumenter.recording.host import platforms
from instrumenter.storage import renaming
from tests.attach.targets import server
from tests.support import compile_program, running, wrench


@pytest.mark.parametrize("path", [r"C:\agents\wrench.jar", "/opt//agents/./wrench.jar"])
def test_the_jars_path_on_another_machine_stays_as_it_is(path):
    assert wrench("agent", "--jar-at", path).stdout.startswith(f"-javaagent:{path}=")


def test_a_rename_waits_for_a_reader_to_close_the_file(tmp_path, monkeypatch):
    refusals, rename = [PermissionError()] * 3, os.replace

    def like_windows(source, target):
        if refusals:
            raise refusals.pop()
        rename(source, target)

    monkeypatch.setattr(renaming, "_TRIES", 5)
    monkeypatch.setattr(os, "replace", like_windows)
    (tmp_path / "draft").write_text("new")
    renaming.replace(tmp_path / "draft", tmp_path / "target")
    assert (tmp_path / "target").read_text() == "new"


def test_the_launchers_library_is_loaded_where_a_jdk_has_it(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(ctypes, "CDLL", loaded.append)
    platforms.load_launcher_library(str(tmp_path / "server" / "jvm.dll"))
    (tmp_path / "jli.dll").touch()
    platforms.load_launcher_library(str(tmp_path / "server" / "jvm.dll"))
    assert loaded == [str(tmp_path / "jli.dll")]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_main_can_have_the_first_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher_options, "FIRST_THREAD", "-XstartOnFirstThread")
    program = compile_program("first_thread", "FirstThread")
    options = {"classpath": program.classpath, "mode": "count", "check": True}
    with open(tmp_path / "out", "w") as out:
        instrumenter.run(program.main, jvm_options=["-XstartOnFirstThread"], stdout=out, **options)
    assert (tmp_path / "out").read_text() == "true 1\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows leaves no file behind")
def test_without_proc_a_jvm_is_told_by_its_counters_and_not_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "HAS_PROC", False)
    (tmp_path / "hsperfdata_ada").mkdir()
    with server() as desk, running(["cat"]) as other:
        assert processes.Process(desk.pid).is_jvm
        counters = processes.Process(desk.pid)._perf_file_elsewhere()
        shutil.copy(counters, tmp_path / "hsperfdata_ada" / str(other.pid))
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        # By a wide margin `cat` passes for the file's writer, and by a narrow one it came later.
        monkeypatch.setattr(processes, "_AGE_PRECISION_SECONDS", 3600)
        assert processes.Process(other.pid).is_jvm
        monkeypatch.setattr(processes, "_AGE_PRECISION_SECONDS", -2)
        assert not processes.Process(other.pid).is_jvm
