"""Each route's requests, with their times, CPU, statements and waits."""

from collections import defaultdict
from dataclasses import dataclass, field

from instrumenter.analysis import flight
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.routes.kept import kept_requests, wall_of
from instrumenter.analysis.time.latency import bucket_start, latency_figures
from instrumenter.model import Latency
from instrumenter.model.routes import Ending, PoolWork, Statement, Wait

_LAST_BUCKET = 959


@dataclass
class RouteTotals:
    route: str
    endings: list[Ending] = field(default_factory=list)
    pools: list[PoolWork] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    waits: list[Wait] = field(default_factory=list)
    kept_ns: list[int] = field(default_factory=list)

    @property
    def requests(self) -> int:
        return sum(each.requests for each in self.endings)

    @property
    def running(self) -> int:
        return sum(each.running for each in self.endings)

    @property
    def wall_ns(self) -> int:
        return sum(each.wall_ns for each in self.endings)

    def metered(self, figure: str) -> int | None:
        known = [getattr(each, figure) for each in self.pools if each.cpu_ns or not each.unmetered]
        return sum(known) if known else None

    def waited_ns(self, kind: str) -> int:
        return sum(each.wall_ns for each in self.waits if each.kind == kind)

    def latencies(self) -> tuple[dict[str, int | None], bool]:
        """`p50_ns`, `p99_ns` and `max_ns`, and whether the last is exact."""
        counts = [
            (min(int(each.bucket), _LAST_BUCKET), each.requests)
            for each in self.endings
            if each.requests and each.bucket.isdecimal()
        ]
        top = max((bucket for bucket, _ in counts), default=0)
        start, end = bucket_start(top), bucket_start(top + 1)
        exact = max((time for time in self.kept_ns if start <= time < end), default=None)
        buckets = [number for pair in counts for number in pair]
        histogram = Latency(0, 0, self.requests, exact or (start + end) // 2, buckets)
        return latency_figures([histogram]), exact is not None


def route_totals(profile: Analysis) -> dict[str, RouteTotals]:
    return profile.once(_route_totals)


def route_names(profile: Analysis) -> list[str]:
    return list(route_totals(profile))


def records_sql(profile: Analysis) -> bool:
    return all(recording["config"].get("sql") for recording in profile.recordings)


def _route_totals(profile: Analysis) -> dict[str, RouteTotals]:
    found: dict[str, RouteTotals] = {}

    def of(route: str) -> RouteTotals:
        return found.get(route) or found.setdefault(route, RouteTotals(route))

    for ending in profile.table("route_endings", Ending):
        of(ending.route).endings.append(ending)
    for work in profile.table("route_threads", PoolWork):
        of(work.route).pools.append(work)
    for statement in profile.table("route_statements", Statement):
        if statement.route is not None:
            of(statement.route).statements.append(statement)
    for wait in profile.table("route_waits", Wait):
        if wait.route is not None:
            of(wait.route).waits.append(wait)
    start, end = profile.window or (0, 2**63)
    times = defaultdict(list)
    for request in kept_requests(profile):
        if start <= request.exit_ns <= end:
            times[request.route].append(wall_of(request))
    for route, totals in found.items():
        totals.kept_ns = times[route]
    return found


def why_unrecorded(profile: Analysis, key: str, what: str) -> str | None:
    """Why a profile cannot have any of these, if it cannot."""
    if flight.is_flight(profile):
        return f"A flight recording holds no {what}. Record with `wrench run` or `wrench attach`."
    settings = {recording["config"].get(key) for recording in profile.recordings}
    if settings == {None}:
        return f"This profile is from a version of wrench that recorded no {what}. Record it again."
    if not any(settings):
        return f"No {what} were recorded. Set `{key}: true` in the config."
    return None


def why_no_routes(profile: Analysis) -> str:
    return why_unrecorded(profile, "requests", "requests") or (
        "No request came during the recording. wrench knows servlets, Netty, the JDK's HttpServer, "
        "JAX-RS, listeners, scheduled methods and JUnit tests; name any other method that handles "
        "a unit of work in `entry_points`."
    )
