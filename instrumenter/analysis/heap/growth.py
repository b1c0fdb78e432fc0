"""How a series of live bytes grew in the later half of a recording.

A census after a young collection also counts the old generation's garbage, so it is an upper bound.
Growth is therefore taken on the floor of a series: at each census, the least from there on.
"""

from itertools import pairwise
from typing import NamedTuple

from instrumenter.model.heap import Census

# Growth has gone on to the end if each part of it had this share of the average rate.
_LEAST_PACE = 0.25
_MOST_NEW = 1.4  # a cache that evicts at random still has more of the newest than a leak has


class Growth(NamedTuple):
    bytes: int
    from_ns: int
    to_ns: int

    @property
    def per_second(self) -> int:
        return round(self.bytes * 1e9 / max(self.to_ns - self.from_ns, 1))


def halfway_to(censuses: list[Census], end: int) -> int | None:
    """The census nearest to half the time. None if there is no earlier one."""
    return _nearest(censuses, _prompt(censuses, end), censuses[end].time_ns / 2)


def growth_of(censuses: list[Census], sizes: list[int], end: int) -> Growth | None:
    start = halfway_to(censuses, end)
    return None if start is None else _between(censuses, sizes, start, end)


def marks_of(censuses: list[Census], end: int) -> tuple[int, int] | None:
    """Two earlier censuses that lie far enough apart to show a trend, if there are such."""
    times, last = [census.time_ns for census in censuses], censuses[end].time_ns
    prompt = _prompt(censuses, end)
    late = [index for index in prompt if 0.5 * last <= times[index] <= 0.9 * last]
    middle = _nearest(censuses, late, 0.75 * last)
    if middle is None:
        return None
    early = [index for index in prompt if times[index] <= times[middle] - 0.1 * last]
    start = _nearest(censuses, early, 0.5 * last)
    return None if start is None else (start, middle)


def steady_growth(censuses: list[Census], sizes: list[int], end: int) -> Growth | None:
    """The growth, if it went on to the end and is more than the series' own ups and downs."""
    marks = marks_of(censuses, end)
    if marks is None:
        return None
    start, middle = marks
    whole, late = _between(censuses, sizes, start, end), _between(censuses, sizes, middle, end)
    early = Growth(whole.bytes - late.bytes, whole.from_ns, late.from_ns)
    steady = min(early.per_second, late.per_second) >= _LEAST_PACE * whole.per_second
    return (
        whole if steady and whole.bytes > 2 * _deepest_fall(censuses, sizes, start, end) else None
    )


def growth_by_age(quarters: list[int], end_ns: int) -> Growth | None:
    """If the living were made evenly over all the time. A cache's are new, and a warm-up's old."""
    mean = sum(quarters) / len(quarters)
    is_even = (
        quarters[0] >= mean / 4 and min(quarters[1:]) >= mean / 2
    )  # the first has the start-up
    if not is_even or quarters[-1] > _MOST_NEW * mean:
        return None
    return Growth(sum(quarters[len(quarters) // 2 :]), end_ns // 2, end_ns)


def _between(censuses: list[Census], sizes: list[int], start: int, end: int) -> Growth:
    grown = sizes[end] - min(sizes[start : end + 1])
    return Growth(grown, censuses[start].time_ns, censuses[end].time_ns)


def _deepest_fall(censuses: list[Census], sizes: list[int], start: int, end: int) -> int:
    """The fall to a whole census from one that counted garbage is no fall of what lives."""
    span = range(start, end + 1)
    pairs = [(a, b) for a, b in pairwise(span) if not censuses[b].whole]
    pairs += pairwise(index for index in span if censuses[index].whole)
    return max([0, *(sizes[a] - sizes[b] for a, b in pairs)])


def _prompt(censuses: list[Census], end: int) -> list[int]:
    """ZGC looks at an object long after it was made, when a cache may have dropped it again."""
    longest = 0.1 * censuses[end].time_ns
    return [at for at in range(end) if censuses[at].taken_ns - censuses[at].time_ns <= longest]


def _nearest(censuses: list[Census], among: list[int], moment: float) -> int | None:
    return min(among, key=lambda index: abs(censuses[index].time_ns - moment), default=None)
