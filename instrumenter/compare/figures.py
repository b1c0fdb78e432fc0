"""What a comparison takes from each view: its rows, their figures, and what tells them apart."""

from collections import Counter
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.totals import records_sql
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, Kind, View

SIDES = ("before", "after")


class Figure(NamedTuple):
    field: str
    kind: Kind
    title: str | None = None  # None keeps it out of tables, and out of a row's `change`

    @property
    def percent_field(self) -> str:
        return f"delta_{self.field.removesuffix('_ns')}_percent"


_CALLS = Figure("calls", "count", "calls")
_INSTANCES = (Figure("count", "count", "count"), Figure("bytes", "bytes", "bytes"))
FIGURES = {
    "methods": (
        _CALLS,
        Figure("self_wall_ns", "time", "self wall"),
        Figure("self_cpu_ns", "time"),
        Figure("wall_ns", "time"),
        Figure("cpu_ns", "time"),
        Figure("thrown", "count"),
    ),
    "sites": (_CALLS, Figure("wall_ns", "time", "wall"), Figure("cpu_ns", "time")),
    "tree": (
        _CALLS,
        Figure("wall_ns", "time", "wall"),
        Figure("self_wall_ns", "time"),
        Figure("cpu_ns", "time"),
    ),
    "lines": (
        Figure("self_wall_ns", "time", "self wall"),
        Figure("self_cpu_ns", "time"),
    ),
    "routes": (
        Figure("statements", "count", "statements"),
        Figure("wall_ns", "time", "wall"),
        Figure("cpu_ns", "time", "cpu"),
        Figure("allocated_bytes", "bytes"),
        Figure("requests", "count"),
        Figure("failed", "count"),
    ),
    "requests": (
        Figure("statements", "count", "statements"),
        Figure("wall_ns", "time", "wall"),
        Figure("cpu_ns", "time"),
        Figure("allocated_bytes", "bytes"),
    ),
    "sql": (Figure("count", "count", "count"), Figure("wall_ns", "time", "wall")),
    "allocations": _INSTANCES,
    "allocation-sites": _INSTANCES,
    "survivors": (Figure("bytes", "bytes", "alive"), Figure("growth_bytes", "bytes", "growth")),
    "thread-starts": (Figure("count", "count", "count"),),
}
# Beside the name, in views whose rows are not told apart by a stack.
PLACES = {"sql": "route", "lines": "line", "requests": "rank"}
NOTES = {
    "lines": "Lines are matched by their numbers, so one that an edit moved vanishes and appears.",
    "requests": "Only a route's slowest requests of the whole recording are kept, and they are "
    "matched by rank. `wrench report --request ID` opens one.",
}


def compared_rows(base: View, profile: Analysis, query: Query) -> list[Row]:
    if base.name != "requests":
        return base.rows(profile, query)
    from_ns, to_ns = profile.window or (None, None)
    kept = base.rows(profile, query._replace(from_ns=from_ns, to_ns=to_ns))
    ranks: Counter[str] = Counter()
    rows = []
    for request in sorted(kept, key=itemgetter("wall_ns"), reverse=True):
        if not request["running"]:
            ranks[request["route"]] += 1
            rank = {"rank": ranks[request["route"]], "estimated_fields": ()}
            rows.append(dict.fromkeys(each.field for each in FIGURES[base.name]) | request | rank)
            if base.complete:
                base.complete(profile, rows[-1])
    return rows


def measures(profile: Analysis, view: str, field: str) -> bool:
    """Whether a row that a profile lacks had none of this figure, rather than an unknown amount."""
    if view == "requests":
        return False  # no request is not a request that took no time
    if view in ("routes", "sql"):
        return records_sql(profile) or (view == "routes" and field != "statements")
    if view in ("survivors", "thread-starts"):
        return True  # unless both sides recorded them, there is no row
    blind = {"off"}
    if field in ("calls", "thrown"):
        blind.add("sample")
    if field.endswith("_ns") or view.endswith(("sites", "tree")):
        blind.add("count")
    return not profile.modes & blind


def columns(base: View, per_request: bool) -> Iterator[Column]:
    yield Column("change", "text", "change")
    yield from (column for column in base.columns if column.field == "depth")
    if base.name == "sql" or (per_request and base.name_field != "route"):
        yield Column("route", "text", "route")
    kind = next(column.kind for column in base.columns if column.field == base.name_field)
    yield Column(base.name_field, kind, base.name_field)
    if base.name in ("lines", "requests"):
        yield Column(PLACES[base.name], "id", PLACES[base.name])
    if base.name == "requests":
        yield from (Column(f"{side}_request", "id", f"id {side}", spare=1) for side in SIDES)
    for position, figure in enumerate(FIGURES[base.name]):
        field, kind, title = figure
        spare = 2 * position
        yield Column(f"before_{field}", kind, title and f"{title} before", spare=spare + 2)
        yield Column(f"after_{field}", kind, title and f"{title} after", spare=spare + position)
        yield Column(f"delta_{field}", kind, title and f"{title} +/-", signed=True)
        yield Column(
            figure.percent_field, "percent", title and f"{title} %", spare=spare + 1, signed=True
        )
    yield Column("impact", "ratio")
    yield from ESTIMATE_COLUMNS
    yield from (column for column in base.columns if column.kind == "stack")
