"""What happened when in one JVM, as slices on named tracks. They are the rows of the views."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import short
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.threads.timeline import STATES, timelines
from instrumenter.model.monitors import StateSpan
from instrumenter.model.units import counted, format_time
from instrumenter.views.selection import select

_MOST_FRAMES = 64


class Slice(NamedTuple):
    category: str
    track: str
    name: str  # starts with ~ if its place or length is an estimate
    start_ns: int
    end_ns: int
    details: dict[str, Any]


def slices_of(jvm: Analysis, query: Query) -> Iterator[Slice]:
    for source in (_states, _calls, _waits, _requests, _collections):
        yield from source(jvm, query)


def heap_of(jvm: Analysis, query: Query) -> dict[int, int]:
    """The bytes in use at each moment when they were read."""
    return {
        row["time_ns"] + row["interval_ns"]: row["heap_used_bytes"]
        for row in select(jvm, "gc", query._replace(thread=None))
        if row["heap_used_bytes"] is not None
    }


def _states(jvm: Analysis, query: Query) -> Iterator[Slice]:
    def label(span: StateSpan) -> str:
        times = {state: getattr(span, f"{state}_ns") for state in STATES}
        main = max(STATES, key=times.__getitem__)
        return f"~{main}" if times[main] == sum(times.values()) else f"~mostly {main}"

    for line in timelines(jvm, query):
        spans = [span for span in line.states if query.covers(span.from_ns, span.to_ns)]
        for name, run in groupby(spans, label):
            alike = list(run)
            times = {f"{s}_ns": sum(getattr(span, f"{s}_ns") for span in alike) for s in STATES}
            yield Slice("thread", line.thread.name, name, alike[0].from_ns, alike[-1].to_ns, times)


def _calls(jvm: Analysis, query: Query) -> Iterator[Slice]:
    for row in select(jvm, "calls", query):
        if (start := row["entry_ns"]) is not None:
            end = start + row["wall_ns"] if row["exit_ns"] is None else row["exit_ns"]
            details = _details(row, "method", "wall_ns", "cpu_ns", "thrown", "running")
            track = f"{row['thread']}: slowest calls"
            yield Slice("call", track, short(jvm, row["method"]), start, end, details)


def _waits(jvm: Analysis, query: Query) -> Iterator[Slice]:
    for row in select(jvm, "blocks", query):
        verb = "deadlocked on" if row["deadlocked"] else "wait for"
        name = f"{'~' * row['estimated']}{verb} {short(jvm, row['lock'])}"
        start, details = row["time_ns"], _details(row, "lock", "kind", "owner", "ongoing")
        yield Slice("wait", f"{row['thread']}: waits", name, start, start + row["wait_ns"], details)


def _requests(jvm: Analysis, query: Query) -> Iterator[Slice]:
    for row in select(jvm, "requests", query):
        details = _details(row, "request", "status", "cpu_ns", "statements", "mostly_in")
        yield Slice("request", "Slowest requests", row["route"], *_ends(row), details)
    for row in select(jvm, "request-timeline", query):
        track = f"{row['thread']}: {'statements' if row['statement'] else 'requests'}"
        name = row["statement"] or f"{'queued: ' * (row['step'] == 'queued')}{row['route']}"
        category = "statement" if row["statement"] else "work"
        yield Slice(category, track, name, *_ends(row), _details(row, "request", "route"))


def _ends(row: Row) -> tuple[int, int]:
    return row["entry_ns"], row["exit_ns"]


def _collections(jvm: Analysis, query: Query) -> Iterator[Slice]:
    """A profile knows the interval of a collection, not its moment."""
    for row in select(jvm, "gc", query._replace(thread=None)):
        if row["collections"]:
            count = counted(row["collections"], "pause" if row["kind"] == "pause" else "cycle")
            name = f"{count} of {format_time(row['gc_ns'])} in all, within this interval"
            start, details = row["time_ns"], _details(row, "collections", "gc_ns", "max_pause_ns")
            yield Slice("gc", row["collector"], name, start, start + row["interval_ns"], details)


def _details(row: Row, *fields: str) -> dict[str, Any]:
    details = {field: row[field] for field in fields if row[field] is not None}
    if stack := row.get("stack"):
        details["stack"] = "\n".join(stack[:_MOST_FRAMES])
    if estimated := [field for field in row.get("estimated_fields") or () if field in details]:
        details["estimated"] = ", ".join(estimated)
    return details
