"""A row for each step of a kept request: a wait in a queue, a thread's work, or a statement."""

from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.analysis.routes.kept import executions_of, kept_requests, request_id, segments_of
from instrumenter.analysis.routes.totals import why_no_routes
from instrumenter.model.routes import KeptRequest
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    keeps = searcher(query.thread, "--thread")
    return [
        row
        for request in sorted(kept_requests(profile), key=lambda each: each.entry_ns)
        for row in sorted(_steps(profile, request), key=lambda row: row["entry_ns"])
        if keeps(row["thread"]) and query.covers(row["entry_ns"], row["exit_ns"])
    ]


def _steps(profile: Analysis, request: KeptRequest) -> Iterator[Row]:
    segments = segments_of(profile, request)
    names = {each.thread_id: each.thread_name for each in segments}

    def step(kind: str, thread: int, start: int, end: int, statement: str | None = None) -> Row:
        return {
            "request": request_id(profile, request),
            "route": request.route,
            "step": kind,
            "entry_ns": start,
            "exit_ns": end,
            "after_ns": start - request.entry_ns,
            "wall_ns": end - start,
            "thread": names.get(thread, ""),
            "thread_id": thread,
            "statement": statement,
            "partial": request.detail == "partial",
        }

    for each in segments:
        if each.queued_ns:
            yield step("queued", each.thread_id, each.start_ns - each.queued_ns, each.start_ns)
        yield step("work", each.thread_id, each.start_ns, each.end_ns)
    for run in executions_of(profile, request):
        yield step("statement", run.thread_id, run.start_ns, run.end_ns, run.statement)


def _notes(_: Analysis, __: Query, rows: list[Row]) -> list[str]:
    cut = any(row["partial"] for row in rows)
    return ["A timeline holds only a request's first 500 steps of each kind."] * cut


VIEW = View(
    name="request-timeline",
    title="Steps of the slowest requests",
    columns=(
        Column("request", "id", "request"),
        Column("route", "text", "route", spare=2),
        Column("after_ns", "time", "after"),
        Column("wall_ns", "time", "wall"),
        Column("step", "text", "step"),
        Column("thread", "text", "thread", spare=1),
        Column("statement", "text", "statement"),
        Column("thread_id", "id"),
        Column("entry_ns", "moment"),
        Column("exit_ns", "moment"),
    ),
    name_field="statement",
    rows=_rows,
    why_empty=why_no_routes,
    options=frozenset({"thread", "time", "route"}),
    notes=_notes,
)
