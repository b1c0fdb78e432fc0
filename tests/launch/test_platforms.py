"""What wrench does for Windows and macOS, as far as Linux can show it."""

import ctypes
import os
import shutil
import struct
import sys
import tempfile
from types import SimpleNamespace

import pytest

import instrumenter
from instrumenter.recording import launcher_options
from instrumenter.recording.attach import perf_data, processes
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


def test_counters_are_opened_so_that_windows_can_still_delete_them(tmp_path, monkeypatch):
    share_delete = 4

    def create_file(path, access, sharing, *_):
        if not sharing & share_delete:
            raise PermissionError
        return os.open(path, os.O_RDONLY)

    name, order = b"answer\0\0", b"\1"
    header = b"\xca\xfe\xc0\xc0" + order + bytes(19) + struct.pack("<II", 32, 1)
    entry = struct.pack("<IIIc3xI8sq", 36, 20, 0, b"J", 28, name, 42)
    (tmp_path / "1").write_bytes(header + entry)
    winapi = SimpleNamespace(CreateFile=create_file, GENERIC_READ=0, OPEN_EXISTING=0)
    with monkeypatch.context() as windows:
        windows.setitem(sys.modules, "_winapi", winapi)
        windows.setitem(sys.modules, "msvcrt", SimpleNamespace(open_osfhandle=lambda fd, _: fd))
        windows.setattr(perf_data, "sys", SimpleNamespace(platform="win32"))
        assert perf_data.read_counters(tmp_path / "1") == {"answer": 42}


def test_a_jdk_for_windows_gets_its_libraries_loaded_in_order(tmp_path, monkeypatch):
    loaded, jvm = [], str(tmp_path / "server" / "jvm.dll")
    monkeypatch.setattr(ctypes, "CDLL", loaded.append)
    platforms.load_agent_library(jvm)
    (tmp_path / "jli.dll").touch()
    platforms.load_agent_library(jvm)
    assert loaded == [str(tmp_path / "jli.dll"), jvm, str(tmp_path / "instrument.dll")]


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
        # The margin decides whether `cat` passes for the file's writer, or came later.
        monkeypatch.setattr(processes, "_AGE_PRECISION_SECONDS", 3600)
        assert processes.Process(other.pid).is_jvm
        monkeypatch.setattr(processes, "_AGE_PRECISION_SECONDS", -3600)
        assert not processes.Process(other.pid).is_jvm
