"""Reads a file that is a profile or a flight recording. The JDK's own reader opens the latter."""

import os
import re
import subprocess

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.model import ProfileData
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import agent_options
from instrumenter.recording.discovery import Jvm, find_flight_reader, tool_environment
from instrumenter.recording.dry_run import check_patterns
from instrumenter.storage import flight_file, profile_file

_CONVERTER = "wrench.agent.tools.flight.ConvertRecording"
_JVM_OPTIONS = (
    "-XX:+UseSerialGC",
    "-XX:MaxRAMPercentage=60",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=error:stderr",  # the reader takes a log that is off for one that wants everything
)
_BAD_FILE, _TOO_LARGE = 3, 4
# Far slower than any sound file is read, but damage can send the JDK's reader round in circles.
_PATIENCE_SECONDS = 120
_SLOWEST_BYTES_A_SECOND = 500_000


class Reader:
    """`patterns` say which methods of a flight recording are included."""

    def __init__(
        self, patterns: Config | None = None, java_home: str | os.PathLike[str] | None = None
    ) -> None:
        self._patterns, self._java_home = patterns or Config(), java_home
        self._jvm: Jvm | None = None
        self._met_a_recording = False
        if self._patterns.patterns:
            check_patterns(self._patterns, self._reader_jvm())

    def read(self, path: str | os.PathLike[str]) -> ProfileData:
        if not flight_file.is_flight_recording(path):
            return profile_file.read(path)
        self._met_a_recording = True
        return profile_file.from_text(self._convert(path, flight_file.extent_of(path)), path)

    @property
    def options(self) -> tuple[str, ...]:
        """Those with which a command reads the same."""
        given = {"--include": self._patterns.include, "--exclude": self._patterns.exclude}
        return tuple(word for flag in given for each in given[flag] for word in (flag, each))

    def require_patterns_used(self) -> None:
        if self._patterns.patterns and not self._met_a_recording:
            raise WrenchError(
                "--include and --exclude choose among the methods of a flight recording. A profile "
                "keeps the choice that it was recorded with; --match narrows its rows."
            )

    def _reader_jvm(self) -> Jvm:
        self._jvm = self._jvm or find_flight_reader(self._java_home)
        return self._jvm

    def _convert(self, path: str | os.PathLike[str], extent: flight_file.Extent) -> bytes:
        java = self._reader_jvm().java
        options = agent_options(self._patterns).split(",")
        patterns = ",".join(each for each in options if each.startswith(("include=", "exclude=")))
        arguments = [_for_a_child(path), *map(str, extent), patterns]
        try:
            result = subprocess.run(
                [java, *_JVM_OPTIONS, "-cp", str(agent_jar()), _CONVERTER, *arguments],
                env=tool_environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE_SECONDS + os.path.getsize(path) / _SLOWEST_BYTES_A_SECOND,
            )
        except subprocess.TimeoutExpired:
            raise flight_file.damaged(path, "the JDK's reader never came to its end") from None
        said = result.stderr[:2000].decode(errors="replace").strip()
        if result.returncode == _BAD_FILE:
            raise flight_file.damaged(path, said.rstrip("."))
        if result.returncode == _TOO_LARGE:
            raise WrenchError(
                f"{path} is too large to read: {said}. Split it with `jfr disassemble`, and read "
                "the parts one at a time."
            )
        if result.returncode:
            raise WrenchError(f"{java} could not read {path}:\n{said}\nTry another JAVA_HOME.")
        return result.stdout


def _for_a_child(path: str | os.PathLike[str]) -> str:
    """A mailbox is reached through one of this process's own descriptors."""
    return re.sub(r"^/proc/self/", f"/proc/{os.getpid()}/", os.path.abspath(path))
