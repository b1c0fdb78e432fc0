"""One time axis for the recordings that a tab shows."""

from instrumenter.analysis.core import Analysis
from instrumenter.config.units import parse_duration

_MILLISECOND = 1_000_000


def starts_of(profile: Analysis) -> list[int]:
    """When each recording began, in nanoseconds from the first."""
    starts = [recording["started_ms"] or 0 for recording in profile.recordings]
    return [(start - starts[0]) * _MILLISECOND for start in starts]


def interval_of(profile: Analysis, monitor: str) -> int:
    """The nanoseconds between the looks of `threads` or `gc`, when it last ran."""
    texts = (recording["config"].get(monitor) for recording in reversed(profile.recordings))
    return parse_duration(next(filter(None, texts), "1s")) * _MILLISECOND
