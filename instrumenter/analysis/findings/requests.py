"""What slows a service's requests: repeated statements, full pools, stalls and pinned threads."""

import re
from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.cause import cause_of
from instrumenter.analysis.findings.finding import Finding, frame_place, own_frames
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.routes.kept import kept_requests, request_id, wall_of
from instrumenter.analysis.routes.parts import request_part, routes_part
from instrumenter.analysis.routes.statements import StatementTotals, statement_totals
from instrumenter.analysis.routes.totals import RouteTotals, route_totals
from instrumenter.analysis.time.tree import self_times
from instrumenter.model import HANDED_OFF, Frame
from instrumenter.model.routes import Wait
from instrumenter.model.units import counted, format_time

_LEAST_REPEATS = 5
_LEAST_LONG_WAITS = 5
_LEAST_PERCENT_WAITED = 20
_LEAST_NS = 100_000_000
_STALL_TO_MEDIAN = 10
_LONGEST_STATEMENT = 120


def brief_statement(text: str) -> str:
    """Without the columns of a long select, which say least."""
    if len(text) > _LONGEST_STATEMENT // 2:
        text = re.sub(r"(?is)^(select )(.{20,}?)( from )", r"\1…\3", text, count=1)
    return text if len(text) <= _LONGEST_STATEMENT else text[: _LONGEST_STATEMENT - 1] + "…"


def repeated_statement(profile: Analysis) -> Iterator[Finding]:
    for each in sorted(statement_totals(profile), key=lambda each: -each.wall_ns):
        repeats = each.runs / each.requests if each.requests else 0
        if each.route is None or each.batched or each.statement[:1] == "[":
            continue
        if repeats < _LEAST_REPEATS:
            continue
        loop = _loop_of(profile, each, each.route)
        text = (
            f"{each.route} runs one statement {repeats:,.0f} times for each request"
            f"{f', from the loop in {frame_place(profile, loop)}' if loop else ''}"
        )
        yield Finding(
            "repeated-statement",
            f"{text}: {brief_statement(each.statement)}. That is {counted(each.runs, 'run')} and "
            f"{format_time(each.wall_ns)} in {counted(each.requests, 'request')}.",
            "Load those rows with one statement (a join, `in (...)` or an entity graph), or send "
            "the writes as a batch.",
            [],
            [_from(profile, each.stack, loop), each.stack][0 if loop else 1 :],
            (each.route, each.statement),
            headline=f"{text}; this N+1 takes {_share(profile, each.route, each.wall_ns)}.",
            percent=_percent(profile, each.wall_ns),
            follow=("--view", "sql", "--route", each.route),
        )


def _loop_of(profile: Analysis, statement: StatementTotals, route: str) -> Frame | None:
    """The innermost caller that itself runs far less often than the statement."""
    calls: Counter[int] = Counter()
    for tally in routes_part(profile, [route]).data.tallies:
        calls[profile.same_method[tally.method]] += tally.calls
    frames = own_frames(profile, statement.stack)
    for frame in frames:
        if frame.method is None or 2 * calls[profile.same_method[frame.method]] <= statement.runs:
            return frame
    return frames[-1] if frames else None


def _from(profile: Analysis, stack: int | None, frame: Frame | None) -> int | None:
    """The part of a stack that ends in the frame."""
    while stack is not None and frame is not None:
        parent, index = profile.data.stacks[stack]
        found = profile.data.frames[index]
        if (found.class_name, found.name, found.line) == (frame.class_name, frame.name, frame.line):
            break
        stack = parent
    return stack


def pool_wait(profile: Analysis) -> Iterator[Finding]:
    """The route that waits longest for a pool stands for all that do."""
    return iter(sorted(_pool_waits(profile), key=lambda finding: -(finding.percent or 0)))


def _pool_waits(profile: Analysis) -> Iterator[Finding]:
    for totals in route_totals(profile).values():
        waits = [wait for wait in totals.waits if wait.kind == "connection"]
        if _is_long(totals, totals.waited_ns("connection"), sum(w.long_waits for w in waits)):
            yield _waited(
                profile,
                totals,
                "for a database connection",
                totals.waited_ns("connection"),
                "Hold each connection for less time, or use a larger pool.",
            )._replace(stacks=[max(waits, key=lambda wait: wait.wall_ns).stack])
        for work in grouped(totals.pools, lambda each: each.pool):
            queued = sum(each.queued_ns for each in work)
            # The tasks of one request may wait side by side, and then their sum proves nothing.
            each_request = queued // max(sum(each.tasks for each in work), 1) * totals.requests
            if _is_long(totals, min(queued, each_request), sum(each.long_waits for each in work)):
                yield _waited(
                    profile,
                    totals,
                    f"in the queue of the pool {work[0].pool}",
                    min(queued, each_request),
                    "Give the pool more threads, or make its tasks shorter.",
                )._replace(threads=[work[0].pool], stacks=_submitter(profile, totals, work[0].pool))


def _submitter(profile: Analysis, totals: RouteTotals, pool: str) -> list[int | None]:
    """The stack that handed most of the route's work to the pool, if any was walked."""
    part = routes_part(profile, [totals.route])
    data, times = part.data, Counter[int | None]()
    for leaf in self_times(part):
        stack = leaf.stack if data.threads[leaf.thread].name == pool else None
        while stack is not None:
            stack, frame = data.stacks[stack]
            if data.frames[frame].name == HANDED_OFF:
                times[stack] += leaf.wall_ns
                break
    return [stack for stack, _ in times.most_common(1)]


def _is_long(totals: RouteTotals, waited_ns: int, long_waits: int) -> bool:
    least = max(_LEAST_NS, totals.wall_ns * _LEAST_PERCENT_WAITED / 100)
    return bool(totals.requests) and long_waits >= _LEAST_LONG_WAITS and waited_ns >= least


def _waited(profile: Analysis, totals: RouteTotals, what: str, waited: int, cure: str) -> Finding:
    mean = format_time(waited / totals.requests)
    return Finding(
        "pool-wait",
        f"{totals.route} waits {mean} for each request {what}, which is "
        f"{_share(profile, totals.route, waited)}.",
        cure,
        [],
        [],
        what,
        percent=_percent(profile, waited),
        follow=("--view", "tree", "--route", totals.route),
    )


def slow_request(profile: Analysis) -> Iterator[Finding]:
    """Requests that take far longer than their route's median, and do so at one line."""
    found = []
    for alike in grouped(kept_requests(profile), lambda request: request.route):
        totals = route_totals(profile).get(alike[0].route)
        median = totals and totals.latencies()[0]["p50_ns"]
        least = max(_LEAST_NS, _STALL_TO_MEDIAN * median) if median else 2**63
        slow = [request for request in alike if wall_of(request) >= least]
        causes = [(each, cause_of(request_part(profile, each), each)) for each in slow]
        placed = [(each, cause) for each, cause in causes if cause and cause.stack is not None]
        # One alone is most often the first, which loads classes.
        same = max(grouped(placed, lambda pair: pair[1].text), key=len, default=[])
        if len(same) > 1:
            request, cause = max(same, key=lambda pair: wall_of(pair[0]))
            text = (
                f"Some requests of {request.route} take {format_time(wall_of(request))} where the "
                f"median is {format_time(median or 0)}; they spend it in "
                f"{cause.text.replace(' > ', ', calling ')}."
            )
            found.append(
                Finding(
                    "slow-request",
                    f"{text} {len(same):,} of its {len(alike):,} slowest do so.",
                    "Take that step out of the request, or do it ahead of time.",
                    [],
                    [cause.stack],
                    request.route,
                    headline=text,
                    percent=_percent(profile, sum(cause.wall_ns for _, cause in same)),
                    follow=("--request", request_id(profile, request), "--view", "tree"),
                )
            )
    return iter(sorted(found, key=lambda finding: -(finding.percent or 0)))


def pinned_virtual_thread(profile: Analysis) -> Iterator[Finding]:
    waits = [w for w in profile.table("route_waits", Wait) if w.kind == "pinned" and w.long_waits]
    places = grouped(waits, lambda wait: tuple(own_frames(profile, wait.stack)[:1]))
    for alike in sorted(places, key=lambda alike: -sum(wait.wall_ns for wait in alike)):
        waited, longest = sum(w.wall_ns for w in alike), max(alike, key=lambda w: w.wall_ns)
        if waited < _LEAST_NS:
            break
        frames = own_frames(profile, longest.stack)
        where = f" in {frame_place(profile, frames[0])}" if frames else ""
        yield Finding(
            "pinned-virtual-thread",
            f"Virtual threads kept their carriers through "
            f"{counted(sum(w.count for w in alike), 'wait')} of {format_time(waited)} in all{where}"
            f"{f', on {longest.route}' if longest.route else ''}.",
            "Wait outside `synchronized` and class initialisers, or use a ReentrantLock. From JDK "
            "24, `synchronized` no longer pins.",
            [],
            [longest.stack],
            where,
            percent=_percent(profile, waited) if longest.route else None,
        )


def _percent(profile: Analysis, spent_ns: int) -> float:
    """Of the time of all requests."""
    whole = sum(totals.wall_ns for totals in route_totals(profile).values())
    return 100 * spent_ns / max(whole, spent_ns, 1)


def _share(profile: Analysis, route: str, spent_ns: int) -> str:
    whole = route_totals(profile)[route].wall_ns
    if spent_ns > whole:
        return f"{format_time(spent_ns)} in all"
    return f"{100 * spent_ns / max(whole, 1):.0f}% of its time"
