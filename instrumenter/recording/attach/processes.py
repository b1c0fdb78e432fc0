"""What can be learned about a process without sending it anything."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

from instrumenter.recording.archives import option_that_writes_archive
from instrumenter.recording.attach.perf_data import Counters, read_counters
from instrumenter.recording.discovery import major_of
from instrumenter.recording.launcher_options import split_command

HAS_PROC = sys.platform == "linux"

_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_AGE_PRECISION_SECONDS = 2
_STATE, _START_TICKS = 0, 19  # among the fields of /proc/PID/stat that follow the name


class Process:
    """One look at a process: each fact is read when it is first wanted, and is then kept."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._birth = self._stat()[_START_TICKS:][:1]

    def is_alive(self) -> bool:
        """Whether it runs now. A later process with the same number is another one."""
        if not HAS_PROC:
            path = self._perf_file_elsewhere()
            return path is not None and _wrote_counters(self.pid, path)
        stat = self._stat()
        return bool(stat) and stat[_STATE] not in "ZX" and [stat[_START_TICKS]] == self._birth

    @cached_property
    def status(self) -> dict[str, list[str]]:
        lines = (line.partition(":") for line in self._read("status").splitlines())
        return {name: value.split() for name, _, value in lines}

    @property
    def uid(self) -> int | None:
        return int(self.status["Uid"][1]) if "Uid" in self.status else None

    @property
    def other_owner(self) -> tuple[int, int] | None:
        """Its user and group, if they are not this process's."""
        if self.uid is None:
            return None
        owner = self.uid, int(self.status["Gid"][1])
        return None if owner == (os.geteuid(), os.getegid()) else owner

    @property
    def has_other_mounts(self) -> bool:
        if not HAS_PROC:
            return False
        try:
            return not os.path.samefile(f"/proc/{self.pid}/ns/mnt", "/proc/self/ns/mnt")
        except OSError:
            return False

    @property
    def user(self) -> str | None:
        if self.uid is None or sys.platform == "win32":
            return None
        import pwd

        try:
            return pwd.getpwuid(self.uid).pw_name
        except KeyError:
            return f"#{self.uid}"

    @property
    def name(self) -> str:
        return " ".join(self.status.get("Name", ()))

    @property
    def own_pid(self) -> int:
        """The number that it has in its container."""
        return int(self.status.get("NSpid", [str(self.pid)])[-1])

    @property
    def age_seconds(self) -> float:
        uptime = float(Path("/proc/uptime").read_text().split()[0])
        return uptime - int(self._birth[0]) / os.sysconf("SC_CLK_TCK")

    def seen_from_here(self, path: str) -> Path:
        """The file that the process means by this path."""
        if not os.path.isabs(path):
            return Path(f"/proc/{self.pid}/cwd", path)
        root = f"/proc/{self.pid}/root"
        return Path(root + path if HAS_PROC and os.access(root, os.X_OK) else path)

    @cached_property
    def mapped(self) -> str:
        """The files in its memory; empty if that is not this user's to see."""
        return self._read("maps")

    @property
    def is_jvm(self) -> bool:
        if not HAS_PROC:
            return self.is_alive()
        return "/libjvm.so" in self.mapped or (self.name == "java" and self.is_alive())

    @cached_property
    def java_home(self) -> Path | None:
        found = re.search(r" (/.*?)(?:/jre)?/lib/(?:\w+/)+libjvm\.so", self.mapped)
        return self.seen_from_here(found[1]) if found else None

    @cached_property
    def counters(self) -> Counters:
        if not HAS_PROC:
            path = self._perf_file_elsewhere()
            return read_counters(path) if path else {}
        found = re.search(rf"/hsperfdata_[^/\n]+/{self.own_pid}$", self.mapped, re.MULTILINE)
        return read_counters(self.seen_from_here("/tmp" + found[0])) if found else {}

    @cached_property
    def version(self) -> str | None:
        if version := self.counters.get("java.property.java.version"):
            return str(version)
        release = _text(self.java_home / "release") if self.java_home else ""
        found = re.search(r'^JAVA_VERSION="(.+)"', release, re.MULTILINE)
        return found[1] if found else None

    @property
    def major(self) -> int | None:
        return major_of(self.version or "")

    @cached_property
    def command(self) -> list[str]:
        """The main class or jar and its arguments; for a program that embeds a JVM, its own."""
        published = str(self.counters.get("sun.rt.javaCommand") or "")
        from_line = self._command_line[1]
        # Only the command line knows which spaces belong to a jar's name.
        if not published or (from_line and published.startswith(from_line[0])):
            return from_line
        return published.split(" ")

    @property
    def main(self) -> str | None:
        return self.command[0] if self.command else None

    def flag(self, name: str) -> bool | None:
        """How it was given -XX:+name or -XX:-name, if at all."""
        signs = re.findall(rf"(?:-XX:|(?<!\S))([+-]){name}\b", self._options)
        return signs[-1] == "+" if signs else None

    def has_property(self, name: str) -> bool:
        return f"-D{name}=" in self._options

    @property
    def archive_option(self) -> str | None:
        """The one that has it write a class-data archive or an AOT cache as it exits."""
        return option_that_writes_archive(self._options)

    def has_thread(self, name: str) -> bool:
        with contextlib.suppress(OSError):
            tasks = os.listdir(f"/proc/{self.pid}/task")
            return any(self._read(f"task/{task}/comm").strip() == name[:15] for task in tasks)
        return False

    @cached_property
    def _options(self) -> str:
        if "java.rt.vmArgs" in self.counters and len(str(self.counters["java.rt.vmArgs"])) < 1000:
            return f"{self.counters.get('java.rt.vmFlags', '')} {self.counters['java.rt.vmArgs']}"
        pairs = (entry.partition("=") for entry in self._read("environ").split("\0"))
        variables = {name: value for name, _, value in pairs}
        first, second, last = (variables.get(name, "") for name in _OPTION_VARIABLES)
        text = " ".join([first, second, *self._command_line[0], last])
        files = re.findall(r"(?:(?<!\S)@|-XX:VMOptionsFile=|-XX:Flags=)(\S+)", text)
        contents = (re.sub("#.*", "", _text(self.seen_from_here(name))) for name in files)
        return " ".join([*contents, text])

    @cached_property
    def _command_line(self) -> tuple[list[str], list[str]]:
        """The JVM's options, and what follows them."""
        words = self._read("cmdline").split("\0")[:-1]
        if not words or os.path.basename(words[0]) != "java":
            return words[1:], words
        return split_command(words[1:])

    def _stat(self) -> list[str]:
        return self._read("stat").rpartition(")")[2].split()

    def _read(self, name: str) -> str:
        return _text(Path(f"/proc/{self.pid}/{name}"))

    def _perf_file_elsewhere(self) -> Path | None:
        return next(Path(tempfile.gettempdir()).glob(f"hsperfdata_*/{self.pid}"), None)


def running_jvms() -> list[Process]:
    """The JVMs on this machine, in the order of their numbers."""
    if HAS_PROC:
        names = os.listdir("/proc")
    else:
        names = [path.name for path in Path(tempfile.gettempdir()).glob("hsperfdata_*/*")]
    processes = map(Process, sorted({int(name) for name in names if name.isdecimal()}))
    return [process for process in processes if process.is_jvm]


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="replace") if path.is_file() else ""
    except OSError:
        return ""


def _wrote_counters(pid: int, path: Path) -> bool:
    """A killed JVM leaves its file behind, except on Windows, and its number may be used again.

    The name of a process says nothing: a JVM may be `javac`, a packaged application or Python.
    """
    if sys.platform == "win32":
        return True
    now = time.time()  # first, so that a slow `ps` can only make the process seem older
    listed = subprocess.run(["ps", "-p", str(pid), "-o", "stat=,etime="], capture_output=True)
    found = re.match(rb"\s*[^Z\s]\S*\s+(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+)", listed.stdout)
    began_ms = read_counters(path).get("sun.rt.createVmBeginTime")
    if found is None or not isinstance(began_ms, int):
        return False
    days, hours, minutes, seconds = (int(part or 0) for part in found.groups())
    age = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    return now - age <= began_ms / 1000 + _AGE_PRECISION_SECONDS
