"""A trace for Perfetto, in the Trace Event format, with a process for each JVM."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.jvm_parts import each_jvm
from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.exports._trace import Slice, heap_of, slices_of
from instrumenter.reports.pages import main_of
from instrumenter.views.cells import printable

EXTENSIONS = (".perfetto.json", ".trace.json", ".perfetto", ".perfetto-trace", ".pftrace")

_Event = dict[str, Any]


def export(profile: Analysis, query: Query) -> Rendered:
    narrowing = Query(thread=query.thread, from_ns=query.from_ns, to_ns=query.to_ns)
    if query._replace(jvm=None, by_jvm=False) != narrowing:
        raise WrenchError(
            "A trace holds what happened when. Of the options that choose rows it takes --thread, "
            "--jvm, --from and --to."
        )
    # A window's sums are no use here: each source filters its own rows by time.
    chosen = {*profile.jvms}
    jvms = [jvm for jvm in each_jvm(profile.whole) if jvm.jvms[0] in chosen]
    starts = [jvm.recordings[0]["started_ms"] for jvm in jvms]
    first_ms = min(filter(None, starts), default=0)
    events: list[_Event] = []
    for jvm, started_ms in zip(jvms, starts, strict=True):
        offset_ns = ((started_ms or first_ms) - first_ms) * 1_000_000
        events += _events(jvm, narrowing, len(events) + 1, offset_ns)
    if not any(event["ph"] == "X" for event in events):
        raise WrenchError(
            "The trace would be empty. Widen --thread, --from and --to, or record with "
            "`threads: true`."
        )
    remark = "Open it at ui.perfetto.dev. A slice that starts with ~ rests on samples."
    return Rendered(encoded(_document(events)), [remark])


def _events(jvm: Analysis, query: Query, pid: int, offset_ns: int) -> Iterator[_Event]:
    """Each id is `pid` plus a number below that of the events, so no two JVMs share one."""

    def naming(what: str, tid: int, name: str) -> _Event:
        arguments = {"name": printable(name)}
        return {"ph": "M", "name": f"{what}_name", "pid": pid, "tid": tid, "args": arguments}

    yield naming("process", pid, f"{main_of(jvm.recordings[0])} {jvm.jvm_label(jvm.jvms[0])}")
    tracks = sorted(grouped(slices_of(jvm, query), lambda each: each.track), key=_track_order)
    rows = (row for track in tracks for row in _nested_rows(track))
    for tid, row in enumerate(rows, pid + 1):
        yield naming("thread", tid, row[0].track)
        for category, _, name, start, end, details in row:
            times = {"ts": (offset_ns + start) / 1000, "dur": (end - start) / 1000}
            place = {"pid": pid, "tid": tid, "cat": category, "name": printable(name)}
            yield {"ph": "X", **place, **times, "args": details}
    for moment, used in sorted(heap_of(jvm, query).items()):
        time = (offset_ns + moment) / 1000
        yield {"ph": "C", "pid": pid, "name": "Heap in use,", "ts": time, "args": {"bytes": used}}


def _track_order(track: list[Slice]) -> tuple[bool, str]:
    return track[0].category in ("thread", "call", "wait", "work", "statement"), track[0].track


def _nested_rows(track: Iterable[Slice]) -> list[list[Slice]]:
    """Perfetto drops a slice that straddles another in its row, so that one gets a further row."""
    rows: list[tuple[list[Slice], list[Slice]]] = []  # each with the slices that are still open
    for each in sorted(track, key=lambda each: (each.start_ns, -each.end_ns)):
        for placed, around in rows:
            while around and around[-1].end_ns <= each.start_ns:
                around.pop()
            if not around or (each.category == "call" and each.end_ns <= around[-1].end_ns):
                placed.append(each)
                around.append(each)
                break
        else:
            rows.append(([each], [each]))
    return [placed for placed, _ in rows]


def _document(events: list[_Event]) -> Iterator[str]:
    """Perfetto does not decode the escapes in a thread's name, so there are as few as can be."""
    yield '{"displayTimeUnit": "ms", "traceEvents": [\n'
    for position, event in enumerate(events):
        yield ",\n" * bool(position) + json.dumps(event, ensure_ascii=False)
    yield "\n]}\n"
