"""Reads and writes `.wrench` files (docs/internals/file-format.md)."""

import gc
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, cast

import msgspec

from instrumenter.errors import WrenchError
from instrumenter.model import ProfileData
from instrumenter.model.columns import MalformedError
from instrumenter.storage.checks import to_data
from instrumenter.storage.renaming import replace

VERSION = 2
SUFFIX = ".wrench"

Read = Callable[[str | os.PathLike[str]], ProfileData]

# Profiles shrink 5 to 20 times. Text that has shrunk far more was made to exhaust memory.
FREE_BYTES = 16 << 20
MAX_EXPANSION = 200
MAX_BYTES = 4 << 30
# Parsed, a number or an empty list takes up to 30 times its text, so they are limited too.
FREE_VALUES = 1_000_000
MAX_VALUES_A_BYTE = 25

_GZIP = 31
_CHUNK = 1 << 14
_ROWS_PER_CHUNK = 10_000
_HEADER = re.compile(rb'\s*\{\s*"format"\s*:\s*"wrench"\s*,\s*"version"\s*:\s*(\d{1,9})')
_HEADER_BYTES = 128
_RECORD_AGAIN = "Copy the file again, or record a new profile."


def read(path: str | os.PathLike[str]) -> ProfileData:
    """The contents of a profile. Raises WrenchError, naming the file, if it is not a sound one."""
    with _naming_faults(path), open(path, "rb") as file, paused_gc():
        return to_data(_parse(_inflate(file, path)))


def from_text(text: bytes, path: object) -> ProfileData:
    """Like `read`, for the JSON that was made of the file at `path`."""
    with _naming_faults(path), paused_gc():
        return to_data(_parse(text))


@contextmanager
def _naming_faults(path: object) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise WrenchError(f"{path} does not exist. `wrench run` writes a profile.") from None
    except OSError as error:
        raise WrenchError(f"Cannot read {path}: {error.strerror}.") from None
    except MalformedError as error:
        raise corrupt(path, str(error)) from None
    except zlib.error:
        raise corrupt(path, "its compressed data is damaged") from None
    except (ValueError, RecursionError):
        raise corrupt(path, "its text is not the JSON of a profile") from None
    except MemoryError:
        raise WrenchError(f"{path} is too large for the memory that is free.") from None


def corrupt(path: object, reason: str) -> WrenchError:
    return WrenchError(f"{path} is corrupt: {reason}. {_RECORD_AGAIN}")


def write(data: ProfileData, path: str | os.PathLike[str]) -> None:
    """Writes a profile, so that a reader sees all of it or what was there before."""
    write_atomically(path, deflate(chunk.encode() for chunk in _json_chunks(data)))


def write_atomically(path: str | os.PathLike[str], chunks: Iterable[bytes]) -> None:
    """Replaces `path` once all of `chunks` is written. Raises WrenchError if it cannot."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device stays one
            with open(path, "wb") as stream:
                stream.writelines(chunks)
            return
        target = Path(os.path.realpath(path))
        temporary = target.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with open(temporary, "xb") as file:
                with suppress(OSError):
                    temporary.chmod(target.stat().st_mode)
                file.writelines(chunks)
            replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WrenchError(
            f"Cannot write {path}: {error.strerror}. Name another file with -o."
        ) from None


@contextmanager
def paused_gc() -> Iterator[None]:
    """Millions of new rows hold no cycle, yet looking for one would take most of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _inflate(file: BinaryIO, path: object) -> bytearray:
    chunk = file.read(_CHUNK)
    if not chunk:
        raise WrenchError(f"{path} is empty. {_RECORD_AGAIN}")
    if not b"\x1f\x8b".startswith(chunk[:2]):
        if _HEADER.match(chunk):
            raise WrenchError(f"{path} is a profile that was unpacked. Compress it with gzip.")
        raise _foreign(path)
    inflater = zlib.decompressobj(_GZIP)
    text = bytearray()
    consumed = values = 0
    while chunk and not inflater.eof:
        consumed += len(chunk)
        header_was_read = len(text) >= _HEADER_BYTES
        more = inflater.decompress(chunk)
        values += sum(map(more.count, (b",", b"[", b"{")))
        text += more
        if not header_was_read and (len(text) >= _HEADER_BYTES or inflater.eof):
            _check_header(bytes(text[:_HEADER_BYTES]), path)
        too_many = values > FREE_VALUES + MAX_VALUES_A_BYTE * consumed
        if too_many or len(text) > min(MAX_BYTES, FREE_BYTES + MAX_EXPANSION * consumed):
            raise WrenchError(
                f"{path} unpacks to far more than a profile does (over {len(text) >> 20} MiB "
                f"from {consumed >> 10} KiB), so wrench stopped reading it. {_RECORD_AGAIN}"
            )
        chunk = file.read(_CHUNK)
    if not inflater.eof:
        raise WrenchError(f"{path} is truncated: it ends too early. {_RECORD_AGAIN}")
    if chunk or inflater.unused_data:
        raise WrenchError(
            f"{path} goes on after the end of its profile. To join profiles, use `wrench merge`."
        )
    return text


def _check_header(start: bytes, path: object) -> None:
    header = _HEADER.match(start)
    if header is None:
        raise _foreign(path)
    if int(header[1]) > VERSION:
        raise WrenchError(
            f"{path} was written by a newer wrench (format {int(header[1])}; this one reads up to "
            f"{VERSION}). Upgrade the wrench-profiler package."
        )


def _foreign(path: object) -> WrenchError:
    return WrenchError(
        f"{path} is not a wrench profile. Name a {SUFFIX} file, such as `wrench run` writes, "
        "or a .jfr file that is not compressed."
    )


def _parse(text: bytes | bytearray) -> dict[str, Any]:
    def refuse(constant: str) -> NoReturn:
        raise MalformedError(f"it holds {constant}")

    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError:
        # A Java string may hold half a surrogate pair, which only the slower parser accepts.
        return cast(dict[str, Any], json.loads(text.decode(), parse_constant=refuse))


def _json_chunks(data: ProfileData) -> Iterator[str]:
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    yield f'{{"format":"wrench","version":{VERSION},"recordings":['
    for position, recording in enumerate(data.recordings):
        yield "," * bool(position) + encode(recording)
    yield '],"tables":{'
    for position, (name, (columns, rows)) in enumerate(data.tables().items()):
        yield "," * bool(position) + f'{encode(name)}:{{"columns":{encode(columns)},"rows":['
        for start in range(0, len(rows), _ROWS_PER_CHUNK):
            yield "," * bool(start) + encode(rows[start : start + _ROWS_PER_CHUNK])[1:-1]
        yield "]}"
    yield "}}"


def deflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A gzip stream of `chunks`."""
    deflater = zlib.compressobj(3, wbits=_GZIP)
    for chunk in chunks:
        yield deflater.compress(chunk)
    yield deflater.flush()
