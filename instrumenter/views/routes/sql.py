"""A row for each statement on each route."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import frame_place, own_frames
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.statements import statement_totals
from instrumenter.analysis.routes.totals import route_totals, why_unrecorded
from instrumenter.model import UNSAMPLED
from instrumenter.model.routes import Wait
from instrumenter.model.units import counted, format_time
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_CALLERS = 2


def _rows(profile: Analysis, _: Query) -> list[Row]:
    requests = {route: totals.requests for route, totals in route_totals(profile).items()}
    rows = []
    for each in statement_totals(profile):
        served = 1 if profile.request else requests.get(each.route or "")
        row = each._asdict() | {"count": each.runs, "walked": each.stack, "estimated_fields": ()}
        row["per_request"] = each.runs / served if served else None
        rows.append(row | {"stack": [UNSAMPLED] if each.stack is None else each.stack})
    return rows


def _complete(profile: Analysis, row: Row) -> None:
    frames = own_frames(profile, row["walked"])[:_CALLERS]
    row["called_from"] = " < ".join(frame_place(profile, frame) for frame in frames) or None


def _notes(profile: Analysis, _: Query, rows: list[Row]) -> list[str]:
    notes = ["wall is the time of the call that runs a statement, without the reading of its rows."]
    if any(row["batched"] for row in rows):
        notes.append("A batch counts once; batched is the number of statements in the batches.")
    if any(row["statement"] == "[other statements]" for row in rows):
        notes.append("[other statements] holds those that came after the limit.")
    if waits := [each for each in profile.table("route_waits", Wait) if each.kind == "connection"]:
        times = counted(sum(each.count for each in waits), "time")
        waited = format_time(sum(each.wall_ns for each in waits))
        notes.append(f"A connection was asked for {times}, which took {waited} in all.")
    return notes


def _why_empty(profile: Analysis) -> str:
    return why_unrecorded(profile, "sql", "statements") or (
        "No JDBC statement ran during the recording. Other clients, such as R2DBC, are not seen."
    )


VIEW = View(
    name="sql",
    title="Statements",
    columns=(
        Column("statement", "prose", "statement"),
        Column("route", "text", "route", spare=1),
        Column("count", "count", "count"),
        Column("per_request", "ratio", "per request", spare=2),
        Column("batched", "count", "batched", spare=4, quiet=True),
        Column("failed", "count", "failed", spare=3, quiet=True),
        Column("wall_ns", "time", "wall"),
        Column("called_from", "prose", "called from"),
        Column("stack", "stack"),
        *ESTIMATE_COLUMNS,
    ),
    name_field="statement",
    rows=_rows,
    why_empty=_why_empty,
    sort=("wall_ns", "count"),
    options=frozenset({"window"}),
    complete=_complete,
    notes=_notes,
)
