"""How far a figure may move between two runs of one program, and so mean nothing."""

from math import sqrt

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.time.idle import idle_ns
from instrumenter.analysis.time.tree import self_times

NOISE_NS = 1_000_000
NOISE_PERCENT = 10
STANDARD_ERRORS = 3
_PERCENT_OF_TOTAL = 2
_MANY_CALLS = 100
_PERCENT_OF_FEW_CALLS = 25


def sample_ns(profile: Analysis) -> int:
    """The time that one sample stands for."""
    on_cpu = [leaf for leaf in self_times(profile) if leaf.samples and leaf.cpu_ns]
    mean = sum(leaf.wall_ns for leaf in on_cpu) // max(1, sum(leaf.samples for leaf in on_cpu))
    periods = ((each["sampling"] or {}).get("period_ns") or 0 for each in profile.recordings)
    return max(mean, *periods, 0)


def total_ns(profile: Analysis) -> int:
    return sum(leaf.wall_ns - idle_ns(profile, leaf) for leaf in self_times(profile))


def sampled_time(before: int, after: int, per_sample: int) -> float:
    """A number of samples varies by its square root."""
    return max(_least(before), STANDARD_ERRORS * sqrt(per_sample * (before + after)))


def measured_time(before: int, after: int, calls: int, total: int) -> float:
    """Any call may run cold or be interrupted. A small time counts only if many calls doubled."""
    of_total = total * _PERCENT_OF_TOTAL / 100
    if calls < _MANY_CALLS:
        return max(NOISE_NS, before * _PERCENT_OF_FEW_CALLS / 100, of_total)
    return max(_least(before), min(before, after, of_total))


def estimated_count(before: int, total: int) -> float:
    return max(before * NOISE_PERCENT, total * _PERCENT_OF_TOTAL) / 100


def _least(before: int) -> float:
    return max(NOISE_NS, before * NOISE_PERCENT / 100)
