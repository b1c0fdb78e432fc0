"""Figures over stretches of time: cut to a window, or spread over equal cells for drawing."""

from collections.abc import Iterable

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query


def share_within(query: Query, from_ns: int, to_ns: int) -> float:
    """How much of a span lies between `--from` and `--to`, from 0 to 1."""
    if to_ns <= from_ns:
        return float(query.covers(from_ns))
    start = from_ns if query.from_ns is None else max(from_ns, query.from_ns)
    end = to_ns if query.to_ns is None else min(to_ns, query.to_ns)
    return max(0, end - start) / (to_ns - from_ns)


def duration_of(profile: Analysis, jvm: int) -> int:
    return profile.data.recordings[jvm]["duration_ns"] or 0


def window_of(profile: Analysis, query: Query) -> tuple[int, int]:
    """The part of the longest recording that the query asks for."""
    end = max((duration_of(profile, jvm) for jvm in profile.jvms), default=0)
    return query.from_ns or 0, end if query.to_ns is None else min(end, query.to_ns)


def spread(
    spans: Iterable[tuple[int, int, float]], window: tuple[int, int], cells: int
) -> list[float]:
    """Shares each span's amount evenly among the cells of the window that it overlaps."""
    start, end = window
    totals = [0.0] * cells
    if end <= start or cells < 1:
        return totals
    scale = cells / (end - start)
    for from_ns, to_ns, amount in spans:
        left, right = (from_ns - start) * scale, (max(to_ns, from_ns + 1) - start) * scale
        if amount and right > left:
            for cell in range(max(0, int(left)), min(cells, int(right) + 1)):
                overlap = min(right, cell + 1) - max(left, cell)
                totals[cell] += amount * max(0.0, overlap) / (right - left)
    return totals
