"""A row for each node of the call tree of the included methods, depth first."""

import heapq
from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_stacks
from instrumenter.analysis.time.call_tree import call_tree, walk
from instrumenter.analysis.totals import add_up, percent
from instrumenter.views.calls._notes import time_notes
from instrumenter.views.next_steps import to_sites
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, Order, View

_FIGURES = ("calls", "wall_ns", "self_wall_ns", "cpu_ns", "self_cpu_ns")


def _rows(profile: Analysis, query: Query) -> list[Row]:
    root = call_tree(profile, profile.threads(query), query.frames or "included", joined=True)
    times = [node.wall_ns or 0 for _, node in walk(root)]
    least_ns = 0
    if query.limit and times and query.match is None and query.sort is None and not query.reverse:
        least_ns = heapq.nlargest(query.limit, times)[-1]  # nothing lighter can be kept
    rows: list[Row] = []
    path: list[int] = []
    for depth, node in walk(root, least_ns):
        del path[depth:]
        row = add_up([node], _FIGURES)
        row["depth"], row["index"], row["parent"] = depth, len(rows), path[-1] if path else None
        row["method"] = node.key if isinstance(node.key, str) else profile.method_names[node.key]
        row["total_percent"] = percent(node.wall_ns, root.wall_ns)
        if "wall_ns" in root.estimated:
            row["estimated_fields"] = node.estimated | {"total_percent"}
        row["nodes"] = len(times)
        path.append(len(rows))
        rows.append(row)
    return rows


def _arrange(
    profile: Analysis, query: Query, rows: list[Row], order: Order
) -> tuple[list[Row], int]:
    """Orders siblings, and keeps the heaviest nodes rather than the first."""
    matches = profile.matcher(query)
    wanted = [matches(row["method"]) for row in rows]
    with_callers = query.match is None or query.for_people
    if with_callers:
        for row in reversed(rows):
            if wanted[row["index"]] and row["parent"] is not None:
                wanted[row["parent"]] = True
    ranked = order(rows)
    total = rows[0]["nodes"] if rows and query.match is None else sum(wanted)
    if query.limit and total > query.limit:
        candidates = [row for row in ranked if matches(row["method"])]
        wanted = _best(rows, candidates, query, with_callers)
    children = defaultdict(list)
    for row in reversed(ranked):
        children[row["parent"]].append(row)
    kept = []
    pending = children[None]
    while pending:
        row = pending.pop()
        if wanted[row["index"]]:
            kept.append(row)
        pending += children.get(row["index"], ())
    return kept, total


def _best(rows: list[Row], candidates: list[Row], query: Query, with_callers: bool) -> list[bool]:
    chosen = [False] * len(rows)
    room = query.limit or len(rows)
    for candidate in candidates:
        chain = []
        index = candidate["index"]
        while index is not None and not chosen[index]:
            chain.append(index)
            index = rows[index]["parent"] if with_callers else None
        # A node that was asked for matters more than its outermost callers, if not all fit.
        if query.match is None and query.sort is None:
            chain.reverse()
        for index in chain[:room]:
            chosen[index] = True
        room -= len(chain)
        if room <= 0:
            break
    return chosen


VIEW = View(
    name="tree",
    title="Call tree",
    columns=(
        Column("depth", "id"),
        Column("method", "name", "method"),
        Column("calls", "count", "calls"),
        Column("wall_ns", "time", "wall"),
        Column("total_percent", "percent", "wall %", spare=2),
        Column("self_wall_ns", "time", "self wall", spare=1),
        Column("cpu_ns", "time", "cpu", spare=3),
        Column("self_cpu_ns", "time", "self cpu", spare=4),
        *ESTIMATE_COLUMNS,
    ),
    name_field="method",
    rows=_rows,
    why_empty=why_no_stacks,
    sort=("wall_ns", "calls"),
    options=frozenset({"thread", "window", "frames"}),
    notes=time_notes,
    next_step=to_sites,
    arrange=_arrange,
)
