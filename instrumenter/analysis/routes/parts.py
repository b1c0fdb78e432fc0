"""The part of a profile that was done for some routes, or for one request.

It is a profile like any other, whose threads are the pools that did the work. So every view of
calls, time and allocations applies to it unchanged.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import settled
from instrumenter.analysis.near_misses import nearest
from instrumenter.analysis.query import Query, searcher
from instrumenter.analysis.routes.kept import find_request, segments_of
from instrumenter.analysis.routes.totals import route_names, why_no_routes
from instrumenter.errors import WrenchError
from instrumenter.model import CHANGES, ROW_TYPES, THREAD_TOTALS, Thread
from instrumenter.model.columns import MalformedError, Table, typed_rows
from instrumenter.model.routes import OF_A_REQUEST, OF_A_ROUTE, VIRTUAL_POOL, KeptRequest, PoolWork

AnalysisT = TypeVar("AnalysisT", bound=Analysis)
_Rows = list[Sequence[Any]]

_OF_NO_ROUTE = ("lock_uses", "lock_evidence", "gc")


def chosen_work(profile: AnalysisT, query: Query) -> AnalysisT:
    """What `--route` and `--request` keep."""
    if query.request is not None:
        if query.route is not None or query.from_ns is not None or query.to_ns is not None:
            raise WrenchError(
                "--request is one request, whole. Leave out --route, --from and --to."
            )
        return request_part(profile, find_request(profile, query.request))
    if query.route is None:
        return profile
    names = route_names(profile.whole)
    if not names:
        raise WrenchError(f"--route has nothing to choose from. {why_no_routes(profile)}")
    if query.route in names:  # a whole name means that route alone, although it may begin others
        return routes_part(profile, [query.route])
    if chosen := list(filter(searcher(query.route, "--route"), names)):
        return routes_part(profile, chosen)
    close = nearest(query.route, set(names))
    hint = f"The nearest: {', '.join(close)}." if close else "--view routes lists them."
    raise WrenchError(f"--route '{query.route}' matches no route. {hint}")


def routes_part(profile: AnalysisT, routes: Collection[str]) -> AnalysisT:
    other = dict(profile.data.other)
    for name, by_route in profile.once(_rows_by_route).items():
        rows = [row for route in routes for row in by_route.get(route, ())]
        other[name] = Table(other[name].columns, rows)
    slow = [call for call in profile.data.slow_calls if call.route in routes]
    part = _part(profile, other, slow)
    part.routes = tuple(routes)
    return part


def request_part(profile: AnalysisT, request: KeptRequest) -> AnalysisT:
    other = dict(profile.data.other)
    for name in profile.once(_rows_by_route):
        other[name] = Table(other[name].columns, [])
    for name, by_request in profile.whole.once(_rows_by_request).items():
        columns = profile.data.other[name].columns
        rows = by_request.get(request[:2], [])
        other[name] = Table(columns, rows)
        if name.startswith(OF_A_REQUEST):
            other[OF_A_ROUTE + name.removeprefix(OF_A_REQUEST)] = Table(
                ["recording", "route", *columns[2:]], [[r[0], request.route, *r[2:]] for r in rows]
            )
    segments = segments_of(profile, request)

    def within(thread_id: int | None, moment_ns: int) -> bool:
        return any(
            each.thread_id == thread_id and each.start_ns <= moment_ns <= each.end_ns
            for each in segments
        )

    if blocks := profile.once(_rows_by_route).get("blocks", {}).get(request.route):
        table = Table(other["blocks"].columns, blocks)
        places = zip(
            *map(table.column, ("recording", "thread_id", "time_ns", "wait_ns")), strict=True
        )
        other["blocks"] = table._replace(
            rows=[
                row
                for row, (jvm, thread, start, wait) in zip(blocks, places, strict=True)
                if jvm == request.recording and within(thread, start + wait // 2)
            ]
        )
    threads = profile.data.threads
    slow = [
        call
        for call in profile.data.slow_calls
        if call.route == request.route
        and threads[call.thread].recording == request.recording
        and within(threads[call.thread].id, call.entry_ns or 0)
    ]
    part = _part(profile, other, slow)
    part.routes, part.request = (request.route,), request
    return part


def _part(profile: AnalysisT, other: dict[str, Table], slow: list[Any]) -> AnalysisT:
    data = profile.data
    pools = _Pools(data.threads)
    try:
        pools.add_clocks(typed_rows("route_threads", _table(other, "threads"), PoolWork))
        known = {
            name: _of_pools(profile, name, _table(other, name), pools) for name in THREAD_TOTALS
        }
    except MalformedError as error:
        raise WrenchError(
            f"{profile.path or 'The profile'} is corrupt: {error}. Record it again."
        ) from None
    slow = [call._replace(thread=pools.copy_of(call.thread)) for call in slow]
    recordings: Any = [each | {"allocated_bytes": None} for each in data.recordings]
    for jvm, size in pools.allocated.items():
        recordings[jvm] |= {"allocated_bytes": size, "allocated_bytes_estimated": False}
    other = {name: table for name, table in other.items() if name not in _OF_NO_ROUTE}
    narrowed = dataclasses.replace(
        data,
        recordings=recordings,
        threads=pools.threads,
        latencies=[],
        slow_calls=slow,
        other=other,
        **known,
    )
    part = type(profile)(narrowed, profile.path)
    part.whole, part.jvms, part.window = profile.whole, profile.jvms, profile.window
    part.thread_indexes = range(len(data.threads), len(pools.threads))
    return part


class _Pools:
    """The profile's threads, and after them one for each pool of each route."""

    def __init__(self, threads: list[Thread]) -> None:
        self.threads = list(threads)
        self.allocated: dict[int, int | None] = {}
        self._indexes: dict[object, int] = {}

    def index(self, jvm: int, route: str, pool: str) -> int:
        return self._add((jvm, route, pool), lambda: Thread(jvm, None, pool))

    def copy_of(self, thread: int) -> int:
        return self._add(thread, lambda: self.threads[thread]._replace(cpu_ns=None, wall_ns=None))

    def add_clocks(self, work: list[PoolWork]) -> None:
        for row in work:
            # A virtual thread's calls have no CPU clock, so its carriers' cannot be shared out.
            cpu = None if row.unmetered or row.pool == VIRTUAL_POOL else row.cpu_ns
            index = self.index(*row[:3])
            self.threads[index] = self.threads[index]._replace(cpu_ns=cpu, wall_ns=row.wall_ns)
            so_far = self.allocated.get(row.recording, 0)
            known = so_far is not None and not row.unmetered
            self.allocated[row.recording] = (so_far or 0) + row.allocated_bytes if known else None

    def _add(self, key: object, make: Callable[[], Thread]) -> int:
        if key not in self._indexes:
            self._indexes[key] = len(self.threads)
            self.threads.append(make())
        return self._indexes[key]


def _table(other: dict[str, Table], name: str) -> Table:
    return other.get(OF_A_ROUTE + name, Table([], []))


def _of_pools(profile: Analysis, name: str, table: Table, pools: _Pools) -> list[Any]:
    """The rows of a table by route, as those of the table by thread."""
    keys = typed_rows(OF_A_ROUTE + name, table._replace(columns=table.columns[:3]), PoolWork)
    columns = {column: table.column(column) for column in table.columns[3:]}
    columns["thread"] = [pools.index(*key[:3]) for key in keys]
    for column, values in columns.items():
        if column.endswith("cpu_ns") and name in ("tallies", "sites"):
            virtual = (key.pool == VIRTUAL_POOL for key in keys)
            values[:] = [None if no else v for v, no in zip(values, virtual, strict=True)]
    if name == "sites":
        frames, stacks = profile.data.frames, profile.data.stacks
        columns["method"] = [frames[stacks[at].frame].method for at in table.column("stack")]
    rows = list(zip(*columns.values(), strict=True))
    typed: list[Any] = typed_rows(OF_A_ROUTE + name, Table(list(columns), rows), ROW_TYPES[name])
    if name == "tallies":
        return [
            r if r.measured or r.wall_ns else r._replace(wall_ns=None, cpu_ns=None) for r in typed
        ]
    return list(map(settled, typed)) if name == "sites" else typed


def _rows_by_route(profile: Analysis) -> dict[str, dict[str, _Rows]]:
    """For each table that has routes."""
    found: dict[str, dict[str, _Rows]] = {}
    for name, table in profile.data.other.items():
        if "route" in table.columns and not name.endswith(CHANGES):
            found[name] = defaultdict(list)
            for route, row in zip(table.column("route"), table.rows, strict=True):
                found[name][str(route) if route else ""].append(row)
    return found


def _rows_by_request(profile: Analysis) -> dict[str, dict[tuple[int, int], _Rows]]:
    found: dict[str, dict[tuple[int, int], _Rows]] = {}
    for name, table in profile.data.other.items():
        if table.columns[:2] == ["recording", "request"]:
            found[name] = defaultdict(list)
            for row in table.rows:
                if isinstance(row[1], int):
                    found[name][row[0], row[1]].append(row)
    return found
