"""Checks that a flight recording is whole, before the JDK's reader gets it.

That reader does not tell when a recording began, and waits for ever on one that is unfinished.
Both are in the header of each chunk, which is all that is read here.
"""

import os
import struct
from typing import NamedTuple

from instrumenter.errors import WrenchError

SUFFIX = ".jfr"

_MAGIC = b"FLR\0"
_HEADER = struct.Struct(">4sH2xq16xqq16xB3x")  # magic, version, size, start, duration, state
_VERSION = 2
_LONGEST_NS = 10 * 365 * 86_400 * 10**9
_WRITTEN_AT_STOP = (
    "The JVM completes it when the recording stops or the JVM exits, but not if it is killed."
)


class Extent(NamedTuple):
    epoch_ns: int
    duration_ns: int


def is_flight_recording(path: str | os.PathLike[str]) -> bool:
    """By its content; by its name if that is neither a recording's nor a profile's."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            start = file.read(len(_MAGIC))
    except OSError:
        return False
    return start == _MAGIC or (os.fspath(path).endswith(SUFFIX) and start[:2] != b"\x1f\x8b")


def extent_of(path: str | os.PathLike[str]) -> Extent:
    """Raises WrenchError, naming the file, unless it is a row of finished chunks."""
    chunks: dict[int, int] = {}
    with open(path, "rb") as file:
        length, position = os.fstat(file.fileno()).st_size, 0
        if not length:
            raise WrenchError(f"{path} is empty. {_WRITTEN_AT_STOP}")
        while position < length:
            file.seek(position)
            header = file.read(_HEADER.size)
            if not _MAGIC.startswith(header[: len(_MAGIC)]):
                raise damaged(path, "other data follows a chunk") if position else _foreign(path)
            if len(header) < _HEADER.size:
                raise _truncated(path)
            _, version, size, start, duration, state = _HEADER.unpack(header)
            if version != _VERSION:
                raise _other_version(path, version)
            if state or not size or position + size > length:
                raise _truncated(path)
            if size < _HEADER.size or min(start, duration) < 0:
                raise damaged(path, "a chunk's header makes no sense")
            if start in chunks:
                raise damaged(path, "it holds the same chunk twice")
            chunks[start] = start + duration
            position += size
    duration = max(chunks.values()) - min(chunks)
    if duration > _LONGEST_NS:
        raise damaged(path, "its times make no sense")
    return Extent(min(chunks), max(duration, 1))


def damaged(path: object, reason: str) -> WrenchError:
    return WrenchError(
        f"{path} is a damaged flight recording: {reason}. Copy the file again, or record anew."
    )


def _truncated(path: object) -> WrenchError:
    return WrenchError(
        f"{path} is truncated, or is still being written. {_WRITTEN_AT_STOP} Copy the file again, "
        "or get a whole one from a running JVM with `jcmd PID JFR.dump`."
    )


def _foreign(path: object) -> WrenchError:
    return WrenchError(
        f"{path} is not a flight recording. Name a file that -XX:StartFlightRecording, "
        "`jcmd PID JFR.dump` or async-profiler's `-o jfr` wrote."
    )


def _other_version(path: object, version: int) -> WrenchError:
    if version > _VERSION:
        return WrenchError(
            f"{path} has version {version} of the flight recorder's format, and wrench reads "
            f"version {_VERSION}. Upgrade the wrench-profiler package."
        )
    return WrenchError(
        f"{path} has the old format of Oracle's Java 7 to 10, which wrench cannot read. "
        "Record on OpenJDK 8u272 or later, or with async-profiler."
    )
