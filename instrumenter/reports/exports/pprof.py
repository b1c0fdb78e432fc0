"""pprof's format: a gzipped `Profile` message of profile.proto, whose field numbers these are."""

from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names
from instrumenter.analysis.query import Query
from instrumenter.analysis.time.weighted_stacks import UNITS, rootless_names
from instrumenter.reports.exports import Rendered
from instrumenter.reports.exports._stacks import Export, jvm_of, prepare
from instrumenter.reports.pages import describe
from instrumenter.storage.profile_file import deflate
from instrumenter.views.cells import printable

EXTENSIONS = (".pprof", ".pb.gz", ".pprof.gz")
BINARY = True

_SAMPLE_TYPE, _SAMPLE, _MAPPING, _LOCATION, _FUNCTION, _STRING = range(1, 7)
_TIME, _DURATION, _COMMENT = 9, 10, 13
_HAS_FUNCTIONS = 7


def export(profile: Analysis, query: Query) -> Rendered:
    prepared = prepare(profile, query)
    return Rendered(deflate(_fields(profile, prepared)), prepared.remarks)


class _Symbols:
    """The strings, functions and locations that samples refer to by number."""

    def __init__(self) -> None:
        self._strings = {"": 0}
        self._functions: dict[tuple[int, int], int] = {}
        self._locations: dict[tuple[int, int], int] = {}

    def string(self, text: str) -> int:
        return self._strings.setdefault(text, len(self._strings))

    def location(self, function: str, file: str | None = None, line: int = 0) -> bytes:
        key = self.string(function), self.string(file or "")
        place = self._functions.setdefault(key, len(self._functions) + 1), max(0, line)
        return _varint(self._locations.setdefault(place, len(self._locations) + 1))

    def label(self, key: str, text: str) -> bytes:
        return _message(3, _numbers(self.string(key), self.string(text)))

    def fields(self) -> Iterator[bytes]:
        for (function, line), location in self._locations.items():
            yield _message(_LOCATION, _numbers(location, 1) + _message(4, _numbers(function, line)))
        for (name, file), function in self._functions.items():
            # With a system name equal to the name, pprof would strip parameters and `<init>`.
            yield _message(_FUNCTION, _numbers(function, name, 0, file))
        for text in self._strings:
            yield _message(_STRING, printable(text).encode())


def _fields(profile: Analysis, prepared: Export) -> Iterator[bytes]:
    symbols, data = _Symbols(), profile.data
    kind = symbols.string(prepared.metric), symbols.string(UNITS[prepared.metric])
    yield _message(_SAMPLE_TYPE, _numbers(*kind))
    names = function_names(profile)
    locations = [
        symbols.location(name, frame.file, frame.line)
        for name, frame in zip(names, data.frames, strict=True)
    ]
    for weighted in prepared.stacks:
        extra = filter(None, (weighted.leaf, *rootless_names(weighted)))
        frames = prepared.shown.frames_of(weighted.stack)
        stack = [locations[frame] for frame in frames]
        if frames and not weighted.has_line:
            stack[0] = symbols.location(names[frames[0]], data.frames[frames[0]].file)
        stack[:0] = map(symbols.location, extra)
        labels = symbols.label("thread", data.threads[weighted.thread].name)
        labels += symbols.label("jvm", jvm_of(profile, weighted))
        labels += symbols.label("estimated", "true" if weighted.estimated else "false")
        yield _message(_SAMPLE, _message(1, b"".join(stack)) + _number(2, weighted.value) + labels)
    # A mapping that has its functions keeps pprof from looking for a native binary.
    mapping = _numbers(1, 0, 0, 0, symbols.string(describe(profile))) + _number(_HAS_FUNCTIONS, 1)
    yield _message(_MAPPING, mapping)
    for remark in prepared.remarks:
        yield _number(_COMMENT, symbols.string(remark))
    first = profile.recordings[0]
    if len(profile.jvms) == 1:
        yield _number(_TIME, (first["started_ms"] or 0) * 1_000_000)
        yield _number(_DURATION, first["duration_ns"] or 0)
    yield from symbols.fields()


def _varint(value: int) -> bytes:
    value &= 2**64 - 1
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def _number(field: int, value: int) -> bytes:
    return _varint(field << 3) + _varint(value)


def _numbers(*values: int) -> bytes:
    """Fields 1, 2, 3 and so on."""
    return b"".join(_number(field, value) for field, value in enumerate(values, 1) if value)


def _message(field: int, body: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(body)) + body
