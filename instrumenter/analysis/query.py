"""What a reader asks of a view: the report options, free of any command line."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from instrumenter.analysis.patterns import Pattern
from instrumenter.errors import WrenchError

GROUPS = ("class", "package")
FRAMES = ("included", "all", "folded")
METRICS = ("cpu", "wall", "calls", "allocations", "bytes")

Row = dict[str, Any]  # what a view answers with


class Query(NamedTuple):
    match: str | None = None
    thread: str | None = None
    sort: str | None = None
    reverse: bool = False
    limit: int | None = None  # None and 0 are every row
    group_by: str | None = None
    from_ns: int | None = None
    to_ns: int | None = None
    metric: str | None = None
    site: int | None = None
    jvm: str | None = None
    by_jvm: bool = False
    frames: str | None = None
    source: tuple[str, ...] = ()  # folders and jars
    route: str | None = None
    request: str | None = None
    for_people: bool = False  # a view may add rows for context, such as a match's callers

    def covers(self, start_ns: int | None, end_ns: int | None = None) -> bool:
        """Whether a moment, or any part of a span, lies between `--from` and `--to`."""
        if start_ns is None:
            return self.from_ns is None and self.to_ns is None
        last_ns = start_ns if end_ns is None else end_ns
        return (self.from_ns is None or last_ns >= self.from_ns) and (
            self.to_ns is None or start_ns <= self.to_ns
        )


def check_frames(query: Query) -> None:
    if query.frames is not None and query.frames not in FRAMES:
        raise unknown_choice("--frames", query.frames, FRAMES)


def searcher(pattern: str | None, option: str) -> Callable[[str], bool]:
    """A test for names. A name pasted from a table finds itself, brackets and all."""
    if pattern is None:
        return lambda _: True
    compiled = Pattern(pattern, option)
    return lambda name: pattern in name or compiled.is_in(name)


def unknown_choice(what: str, given: str, choices: Iterable[str]) -> WrenchError:
    """The error for a word that is not among `choices`, with the nearest one."""
    import difflib

    choices = list(choices)
    close = difflib.get_close_matches(given.lower(), choices, n=1, cutoff=0.65)
    hint = f" Did you mean {close[0]}?" if close else ""
    return WrenchError(f"Unknown {what} '{given}'.{hint} Choose from: {', '.join(choices)}.")
