"""The counters that HotSpot publishes in its `hsperfdata` file. Reading them disturbs nothing."""

import os
import struct
import sys
from pathlib import Path

Counters = dict[str, str | int]

_MAGIC = b"\xca\xfe\xc0\xc0"
_LARGEST_FILE = 4 << 20


def read_counters(path: Path) -> Counters:
    """Empty if the file is missing, unreadable or not yet filled in."""
    try:
        if not path.is_file():
            return {}
        with open(path, "rb", opener=_open_shared) as file:
            return _parse(file.read(_LARGEST_FILE))
    except (OSError, struct.error, ValueError, IndexError):
        return {}


def _open_shared(path: str, flags: int) -> int:
    """On Windows the JVM has the file deleted on close, so a reader must allow deletion."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        read_write_delete = 7
        handle = _winapi.CreateFile(
            path, _winapi.GENERIC_READ, read_write_delete, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return msvcrt.open_osfhandle(handle, os.O_RDONLY)
    return os.open(path, flags)


def _parse(data: bytes) -> Counters:
    if not data.startswith(_MAGIC):
        return {}
    order = "<" if data[4] else ">"
    offset, entries = struct.unpack_from(order + "II", data, 24)
    counters: Counters = {}
    for _ in range(entries):
        size, name_at, length, kind, value_at = struct.unpack_from(order + "IIIc3xI", data, offset)
        if not size:
            break
        name = data[offset + name_at : data.index(0, offset + name_at)].decode(errors="replace")
        start = offset + value_at
        if kind == b"B":
            counters[name] = (
                data[start : start + length].partition(b"\0")[0].decode(errors="replace")
            )
        elif kind == b"J":
            counters[name] = struct.unpack_from(order + "q", data, start)[0]
        offset += size
    return counters
