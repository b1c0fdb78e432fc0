"""CPU, allocation and GC in each interval: the strip above a report's tabs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.gc.series import gc_series
from instrumenter.analysis.intervals import Part, parts_of
from instrumenter.analysis.query import Query
from instrumenter.analysis.threads.timeline import timelines
from instrumenter.analysis.windows import duration_of

Lanes = dict[str, list[float] | None]  # for each interval, an amount a nanosecond

_SHORTEST_NS = 5_000_000  # `--from` and `--to` are whole milliseconds


def strip_parts(profile: Analysis) -> list[Part]:
    """The intervals of the longest JVM that has any, within the profile's window."""
    divided = {interval.recording for interval in profile.data.intervals}
    jvm = max(profile.jvms, key=lambda j: (j in divided, duration_of(profile, j)), default=None)
    start, end = profile.window or (0, 2**63)
    parts: list[Part] = []
    for part in parts_of(profile):
        if part.jvm != jvm or part.start_ns < start or part.end_ns > end:
            continue
        if parts and min(each.end_ns - each.start_ns for each in (part, parts[-1])) < _SHORTEST_NS:
            parts[-1] = parts[-1]._replace(end_ns=part.end_ns)
        else:
            parts.append(part)
    return parts


def edges_of(parts: Sequence[Part]) -> list[int]:
    return [part.start_ns for part in parts] + [part.end_ns for part in parts[-1:]]


def lanes_of(profile: Analysis, edges: Sequence[int]) -> Lanes:
    """A lane is None if it was not watched."""
    metered = [each for line in timelines(profile, Query()) for each in line.intervals]
    paused = [i for series in gc_series(profile) if not series.concurrent for i in series.intervals]
    return {
        "cpu": _rates(((each.from_ns, each.to_ns, each.cpu_ns) for each in metered), edges),
        "allocated": _rates(((i.from_ns, i.to_ns, i.allocated_bytes) for i in metered), edges),
        "gc": _rates(((each.from_ns, each.to_ns, each.gc_ns) for each in paused), edges),
    }


def _rates(
    spans: Iterable[tuple[int, int, int | None]], edges: Sequence[int]
) -> list[float] | None:
    """A monitor has intervals of its own, so each one's amount is shared out by time."""
    totals, is_known = [0.0] * (len(edges) - 1), False
    for start, end, amount in spans:
        is_known |= amount is not None
        cell = max(0, bisect_right(edges, start) - 1)
        while amount and start < end and cell < len(totals) and edges[cell] < end:
            overlap = min(end, edges[cell + 1]) - max(start, edges[cell])
            totals[cell] += amount * overlap / (end - start)
            cell += 1
    lengths = (max(1, end - start) for start, end in pairwise(edges))
    rates = [total / length for total, length in zip(totals, lengths, strict=True)]
    return rates if is_known else None
