"""A row for each of a route's slowest requests."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.cause import cause_of
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.analysis.routes.kept import kept_requests, request_id, segments_of, wall_of
from instrumenter.analysis.routes.parts import request_part
from instrumenter.analysis.routes.totals import (
    RouteTotals,
    records_sql,
    route_totals,
    why_no_routes,
)
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    keeps, rows = searcher(query.thread, "--thread"), []
    for request in kept_requests(profile):
        threads = list(dict.fromkeys(each.thread_name for each in segments_of(profile, request)))
        if query.covers(request.entry_ns, request.exit_ns) and (
            query.thread is None or any(map(keeps, threads))
        ):
            own = {"request": request_id(profile, request), "wall_ns": wall_of(request)}
            rows.append(request._asdict() | own | {"threads": threads, "kept": request})
    return rows


def _complete(profile: Analysis, row: Row) -> None:
    request = row["kept"]
    if request.detail == "none":
        return
    part = request_part(profile.whole, request)
    totals = route_totals(part).get(request.route) or RouteTotals(request.route)
    cause = cause_of(part, request)
    row["cpu_ns"], row["allocated_bytes"] = map(totals.metered, ("cpu_ns", "allocated_bytes"))
    row["queued_ns"] = sum(each.queued_ns for each in totals.pools)
    if records_sql(profile):
        row["statements"] = sum(each.count for each in totals.statements)
    row["mostly_in"] = cause and cause.text
    if any(pool.unmetered for pool in totals.pools):
        row["estimated_fields"] = ("cpu_ns", "allocated_bytes")


def _notes(_: Analysis, query: Query, rows: list[Row]) -> list[str]:
    notes = ["Only the slowest requests of each route are kept, of the whole recording."]
    if any(row["detail"] == "none" for row in rows):
        notes.append("There was no room for the figures of some. Raise `memory`.")
    return notes


VIEW = View(
    name="requests",
    title="Slowest requests",
    columns=(
        Column("request", "id", "request"),
        Column("route", "text", "route"),
        Column("status", "id", "status", spare=4),
        Column("failed", "flag", "failed", spare=3, quiet=True),
        Column("running", "flag", "running", spare=3, quiet=True),
        Column("entry_ns", "moment", "at", spare=5),
        Column("exit_ns", "moment"),
        Column("wall_ns", "time", "wall"),
        Column("cpu_ns", "time", "cpu", spare=1),
        Column("statements", "count", "statements", spare=2, quiet=True),
        Column("queued_ns", "time", "queued", spare=6, quiet=True),
        Column("allocated_bytes", "bytes"),
        Column("threads", "threads", "threads", spare=7),
        Column("mostly_in", "prose", "mostly in"),
        *ESTIMATE_COLUMNS,
    ),
    name_field="route",
    rows=_rows,
    why_empty=why_no_routes,
    sort=("wall_ns",),
    options=frozenset({"thread", "time", "route"}),
    complete=_complete,
    notes=_notes,
    next_step=lambda _, row: NextStep(
        "Its tree and timeline", ("--request", row["request"], "--view", "tree")
    ),
)
