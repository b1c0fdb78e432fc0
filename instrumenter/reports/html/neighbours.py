"""Who calls whom among the included methods."""

from collections import Counter, defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Row
from instrumenter.analysis.time.call_tree import Node, call_tree, walk
from instrumenter.analysis.time.figures import Subject
from instrumenter.analysis.totals import plus
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.tables import Json, packed
from instrumenter.views.view import Column

_COLUMNS = (
    Column("caller", "id"),
    Column("callee", "id"),
    Column("calls", "count", "calls"),
    Column("wall_ns", "time", "wall"),
)


def neighbours(catalog: Catalog, profile: Analysis) -> Json:
    """A row for each caller and callee: the calls, and the callee's time under that caller."""
    edges: defaultdict[tuple[Subject, Subject], Row] = defaultdict(
        lambda: {"calls": None, "wall_ns": None, "estimated_fields": set()}
    )
    path: list[tuple[Subject, Subject]] = []
    open_edges: Counter[tuple[Subject, Subject]] = Counter()
    for depth, node in walk(call_tree(profile, set(profile.thread_indexes))):
        while len(path) > depth:
            open_edges[path.pop()] -= 1
        edge = path[-1][1] if path else "", node.key
        if path:
            _add(edges[edge], node, is_outermost=not open_edges[edge])
        path.append(edge)
        open_edges[edge] += 1

    def number(key: Subject) -> int:
        if isinstance(key, str):
            return catalog.name(key)
        return catalog.name(profile.method_names[key], profile.data.methods[key].loader)

    rows = [row | {"caller": number(a), "callee": number(b)} for (a, b), row in edges.items()]
    rows.sort(key=lambda row: (-(row["wall_ns"] or 0), -(row["calls"] or 0)))
    return packed(catalog, _COLUMNS, rows)


def _add(row: Row, node: Node, is_outermost: bool) -> None:
    row["calls"] = plus(row["calls"], node.calls)
    row["estimated_fields"] |= node.estimated & {"calls"}
    if is_outermost:  # a recursive call's time is in that of the call around it
        row["wall_ns"] = plus(row["wall_ns"], node.wall_ns)
        row["estimated_fields"] |= node.estimated & {"wall_ns"}
