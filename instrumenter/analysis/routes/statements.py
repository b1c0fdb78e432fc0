"""Each statement on each route, and the application's code that runs it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.grouping import grouped
from instrumenter.model.routes import Statement, StatementSite


class StatementTotals(NamedTuple):
    route: str | None
    statement: str
    runs: int
    wall_ns: int
    failed: int
    batched: int
    requests: int  # those that ran it
    stack: int | None  # the one that most walks found


def statement_totals(profile: Analysis) -> list[StatementTotals]:
    return profile.once(_statement_totals)


def _statement_totals(profile: Analysis) -> list[StatementTotals]:
    # Walks grow rare as a run goes on, so a window or a request may have none of its own.
    own, everywhere = profile.once(_walks), profile.whole.once(_walks)
    found = []
    for alike in grouped(profile.table("route_statements", Statement), lambda row: row[1:3]):
        key = alike[0].route, alike[0].statement
        sums = [sum(row[position] for row in alike) for position in range(3, 8)]  # type: ignore[misc]
        walks = own.get(key) or everywhere.get(key) or Counter()
        runs, wall_ns, failed, batched, requests = sums
        stack = max(walks, key=walks.__getitem__, default=None)
        found.append(StatementTotals(*key, runs, wall_ns, failed, batched, requests, stack))
    return found


def _walks(profile: Analysis) -> dict[tuple[str | None, str], Counter[int]]:
    found: defaultdict[tuple[str | None, str], Counter[int]] = defaultdict(Counter)
    for site in profile.table("route_statement_sites", StatementSite):
        found[site.route, site.statement][site.stack] += site.walks
    return found
