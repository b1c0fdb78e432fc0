"""`--max-increase` with `--per request`: which route's figures grew, and through which row."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import known_sum
from instrumenter.compare.figures import measures
from instrumenter.compare.gate import ALLOCATED, GAUGES, STATEMENTS, Gauge, Limit
from instrumenter.compare.per_request import OneRoute, PerRequest
from instrumenter.errors import WrenchError

# These are judged on the route's total, so that a reworded statement is no growth.
_OF_A_ROUTE = {
    STATEMENTS: Gauge("routes", "sql", "statements", "statements"),
    ALLOCATED: Gauge("routes", "allocation-sites", "allocated_bytes", "allocated_bytes"),
}
_CAUSES = {"sql": "count", "allocation-sites": "bytes"}


class Growth(NamedTuple):
    """A figure for one request that broke a limit."""

    route: str
    name: str | None  # a method or class; None for the route as a whole
    before: float
    after: float
    estimated: bool
    cause: Row | None  # the statement or the site that grew the most


class RouteVerdict(NamedTuple):
    limit: Limit
    routes: int
    unmatched: list[str]  # routes that only one side has
    excesses: list[Growth]


def judge_requests(comparison: PerRequest, limits: Sequence[Limit]) -> list[RouteVerdict]:
    """Raises WrenchError rather than pass a gate that could not fail."""
    shared = {route: each for route, each in comparison.routes.items() if all(each.requests)}
    if limits and not shared:
        raise WrenchError(
            "--max-increase cannot be judged: the profiles have no route in common. "
            "--view routes lists those of each."
        )
    unmatched = [route for route in comparison.routes if route not in shared]
    return [
        RouteVerdict(limit, len(shared), unmatched, list(_growths(comparison, shared, limit)))
        for limit in limits
    ]


def _growths(comparison: PerRequest, shared: dict[str, OneRoute], limit: Limit) -> Iterator[Growth]:
    gauge = _OF_A_ROUTE.get(limit.metric) or GAUGES[limit.metric]
    asked, of_routes = comparison.query, gauge.view == "routes"
    if of_routes and (asked.match or asked.thread):
        raise WrenchError(f"{limit.metric} is judged for whole routes. Narrow it with --route.")
    query = Query() if of_routes else Query(asked.match, asked.thread, group_by=asked.group_by)
    selection, delta = comparison.select(gauge.view, query), f"delta_{gauge.field}"
    rows = [row for row in selection.kept if row["route"] in shared and row[delta] is not None]
    sides = comparison.before, comparison.after
    is_known = all(measures(side, gauge.view, gauge.field) for side in sides)
    if not is_known or not (rows or (gauge.view == "allocations" and not asked.match)):
        raise WrenchError(
            f"--max-increase {limit} cannot be judged: no route has that figure in both profiles. "
            "Record both with --mode adaptive and `sql: true`, or widen --match and --include."
        )
    for alike in grouped(rows, lambda row: row["route"]):
        route = alike[0]["route"]
        total = known_sum(row[f"before_{gauge.own_field}"] for row in alike) or 0
        for row in sorted(alike, key=lambda row: -(row[f"delta_{gauge.own_field}"] or 0)):
            if _exceeds(row, gauge, limit, shared[route], total):
                name = None if of_routes else row[selection.view.name_field]
                before, after = row[f"before_{gauge.field}"], row[f"after_{gauge.field}"]
                cause = _cause(shared[route], gauge, name, asked.thread)
                yield Growth(route, name, before, after, delta in row["estimated_fields"], cause)


def _exceeds(row: Row, gauge: Gauge, limit: Limit, route: OneRoute, total: float) -> bool:
    before, after = row[f"before_{gauge.field}"], row[f"after_{gauge.field}"]
    if gauge.field.endswith("_ns") and gauge.field not in row["moved"]:
        return False
    # Requests that the end of the recording cut short had not done all their work.
    served = route.requests[0]
    before *= served / max(served - route.cut_short, 1)
    # What not every request does is too rare for a ratio, and so is weighed against the whole.
    base = before if before >= 1 else total
    is_more_than_one = round((after - before) * min(route.requests), 2) >= 1
    once = gauge.field in row.get("once", ())
    return bool(is_more_than_one and not once and 100 * (after - before) > limit.percent * base)


def _cause(route: OneRoute, gauge: Gauge, name: str | None, thread: str | None) -> Row | None:
    delta = f"delta_{gauge.field if name else _CAUSES[gauge.site_view]}"
    sites = route.select(gauge.site_view, Query(thread=thread, sort=delta))
    for site in sites.kept:
        if name in (None, site[sites.view.name_field]) and (site[delta] or 0) > 0:
            return sites.finish(site)
    return None
