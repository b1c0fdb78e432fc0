"""What each collector did over time."""

from collections import defaultdict
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.totals import known_sum
from instrumenter.analysis.windows import share_within
from instrumenter.model.monitors import GcInterval


class GcSeries(NamedTuple):
    """One collector of one JVM. Unless it is `concurrent`, its time is pauses."""

    recording: int
    collector: str
    concurrent: bool
    intervals: list[GcInterval]

    @property
    def collections(self) -> int:
        return sum(interval.collections for interval in self.intervals)

    @property
    def gc_ns(self) -> int:
        return sum(interval.gc_ns for interval in self.intervals)

    @property
    def span_ns(self) -> int:
        return self.intervals[-1].to_ns - self.intervals[0].from_ns


def gc_series(profile: Analysis, query: Query | None = None) -> list[GcSeries]:
    """Each collector's intervals in order of time: those that overlap the window, whole."""
    found = defaultdict(list)
    for interval in profile.table("gc", GcInterval):
        if query is None or share_within(query, interval.from_ns, interval.to_ns):
            found[interval.recording, interval.collector, interval.concurrent].append(interval)
    return [GcSeries(*key, intervals) for key, intervals in found.items()]


def pause_ns(profile: Analysis) -> int | None:
    """All the time for which collectors stopped the application, or None if none was watched."""
    return known_sum(series.gc_ns for series in gc_series(profile) if not series.concurrent)


def longest_is_estimate(interval: GcInterval) -> bool:
    return (interval.longest_bound_ns or 0) > (interval.longest_ns or 0)
