"""A row for each of a method's slowest timed calls."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_timed_calls
from instrumenter.model import UNSAMPLED
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    threads = profile.threads(query)
    return [
        call._asdict()
        | {
            "method": profile.method_names[call.method],
            "method_index": call.method,
            "thread": profile.data.threads[call.thread].name,
            "stack": [UNSAMPLED] if call.stack is None else call.stack,
            "loader": profile.data.methods[call.method].loader,
        }
        for call in profile.data.slow_calls
        if call.thread in threads
        and query.covers(call.entry_ns, _end(call.entry_ns, call.exit_ns, call.wall_ns))
    ]


def _end(entry_ns: int | None, exit_ns: int | None, wall_ns: int | None) -> int:
    return (entry_ns or 0) + (wall_ns or 0) if exit_ns is None else exit_ns


def _notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    shown, notes = {row["method_index"] for row in rows}, []
    if query.from_ns is not None or query.to_ns is not None:
        notes.append(
            "--from and --to only filter the slowest calls that were kept of the whole recording. "
            "For all that ran in the window, use --view methods."
        )
    if any(t.measured < t.calls and t.method in shown for t in profile.data.tallies):
        notes.append(
            "Not every call was timed, so a slower one may be missing. `mode: exact` times all."
        )
    return notes


VIEW = View(
    name="calls",
    title="Slowest timed calls",
    columns=(
        Column("method", "name", "method"),
        Column("thread", "text", "thread", spare=1),
        Column("entry_ns", "moment", "entry"),
        Column("exit_ns", "moment", "exit", spare=4),
        Column("wall_ns", "time", "wall"),
        Column("cpu_ns", "time", "cpu", spare=2),
        Column("thrown", "flag", "thrown", spare=3, quiet=True),
        Column("running", "flag", "running", spare=3, quiet=True),
        Column("stack", "stack", "called from"),
        Column("route", "text", "route", spare=5),
        Column("loader", "text"),
    ),
    name_field="method",
    rows=_rows,
    why_empty=why_no_timed_calls,
    sort=("wall_ns",),
    options=frozenset({"thread", "time", "route"}),
    notes=_notes,
)
