"""A row for each route, or each method whose calls are requests."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.totals import (
    RouteTotals,
    records_sql,
    route_totals,
    why_no_routes,
)
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View


def _rows(profile: Analysis, _: Query) -> list[Row]:
    return [_row(profile, totals) for totals in route_totals(profile).values()]


def _row(profile: Analysis, totals: RouteTotals) -> Row:
    latencies, exact = totals.latencies()
    marks = set() if exact else {"max_ns"}
    if any(pool.unmetered for pool in totals.pools):
        marks |= {"cpu_ns", "allocated_bytes"}
    row: Row = {
        "route": totals.route,
        "requests": totals.requests,
        "failed": sum(each.failed for each in totals.endings),
        "running": totals.running,
        "wall_ns": totals.wall_ns,
        "cpu_ns": totals.metered("cpu_ns"),
        "allocated_bytes": totals.metered("allocated_bytes"),
        "queued_ns": sum(each.queued_ns for each in totals.pools),
        "estimated_fields": marks,
    }
    of_sql = {
        "statements": sum(each.count for each in totals.statements),
        "sql_ns": sum(each.wall_ns for each in totals.statements),
        "connection_wait_ns": totals.waited_ns("connection"),
    }
    return row | latencies | (of_sql if records_sql(profile) else dict.fromkeys(of_sql))


def _notes(_: Analysis, __: Query, rows: list[Row]) -> list[str]:
    notes = ["wall and the columns after it are sums over a route's requests and their threads."]
    if any(row["running"] for row in rows):
        notes.append("A request that was still running at the end counts with its figures so far.")
    if any(row["route"] == "[other routes]" for row in rows):
        notes.append("[other routes] holds those that came after the limit; it has their figures.")
    return notes


def _next_step(_: Query, row: Row) -> NextStep:
    return NextStep("Its slowest requests", ("--view", "requests", "--route", row["route"]))


VIEW = View(
    name="routes",
    title="Routes",
    columns=(
        Column("route", "text", "route"),
        Column("requests", "count", "requests"),
        Column("failed", "count", "failed", quiet=True),
        Column("running", "count", "running", spare=8, quiet=True),
        Column("p50_ns", "time", "p50"),
        Column("p99_ns", "time", "p99", spare=1),
        Column("max_ns", "time", "max", spare=3),
        Column("wall_ns", "time", "wall", spare=2),
        Column("cpu_ns", "time", "cpu", spare=4),
        Column("statements", "count", "statements", spare=1, quiet=True),
        Column("sql_ns", "time", "in SQL", spare=6, quiet=True),
        Column("connection_wait_ns", "time", "connection wait", spare=9, quiet=True),
        Column("queued_ns", "time", "queued", spare=5, quiet=True),
        Column("allocated_bytes", "bytes", "allocated", spare=7),
        *ESTIMATE_COLUMNS,
    ),
    name_field="route",
    rows=_rows,
    why_empty=why_no_routes,
    sort=("wall_ns", "requests"),
    options=frozenset({"window", "many_requests"}),
    notes=_notes,
    next_step=_next_step,
)
