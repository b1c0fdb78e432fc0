"""What the threads really allocated on each side, counting arrays and library classes."""

from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.threads.timeline import timelines
from instrumenter.analysis.totals import known_sum
from instrumenter.compare.noise import NOISE_PERCENT
from instrumenter.model.units import format_bytes


class Allocated(NamedTuple):
    before: int
    after: int
    estimated: bool

    @property
    def changed(self) -> bool:
        return 100 * abs(self.after - self.before) > NOISE_PERCENT * self.before

    def __str__(self) -> str:
        mark = "~" * self.estimated
        text = f"{mark}{format_bytes(self.before)} to {mark}{format_bytes(self.after)}"
        if self.before and self.changed:
            text += f" ({100 * (self.after - self.before) / self.before:+,.1f}%)"
        return text


def allocated(before: Analysis, after: Analysis, thread: str | None) -> Allocated | None:
    """None unless both sides know it."""
    old, new = (allocated_by(profile, thread) for profile in (before, after))
    return Allocated(old[0], new[0], old[1] or new[1]) if old and new else None


def allocated_by(profile: Analysis, thread: str | None) -> tuple[int, bool] | None:
    """The bytes, and whether they are an estimate."""
    if thread is None and profile.window is None:
        sizes = [each["allocated_bytes"] for each in profile.recordings]
        estimated = any(each["allocated_bytes_estimated"] for each in profile.recordings)
    else:
        start, end = profile.window or (None, None)
        query = Query(thread=thread, from_ns=start, to_ns=end)
        meters = [line.meters(query) for line in timelines(profile, query)]
        sizes = [each["allocated_bytes"] for each in meters]
        estimated = any("allocated_bytes" in each["estimated_fields"] for each in meters)
    total = known_sum(sizes)
    return None if total is None else (total, estimated or None in sizes)
