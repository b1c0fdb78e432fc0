"""Chooses the windows that a page holds.

The time of a window is not the sum of its intervals' times, since all of its samples divide each
of its clocks. So Python works each window out, and a page has room for only some of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, combinations
from math import dist
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import Part
from instrumenter.analysis.time.stack_index import stack_index
from instrumenter.model import CHANGES
from instrumenter.reports.html.strip import Lanes

MOST_ROWS = 130_000  # that are worked through for the profile and all of its windows
_ROWS_OF_AN_EMPTY_WINDOW = 600
_SKIMMED_PART = 8  # a window also looks at the rows outside it, which costs this much less
_PHASES_AN_EDGE = 3
_TELLING_METHODS = 12

Window = tuple[int, int]  # its first interval, and the one after its last


class _Split(NamedTuple):
    start: int
    at: int
    end: int


class _Phase(NamedTuple):
    start: int
    end: int
    length: float
    load: list[float]


class _SampleChange(NamedTuple):
    interval: int
    stack: int
    cpu_ns: int | None = None


class _TallyChange(NamedTuple):
    interval: int
    method: int
    calls: int | None = None


def held_windows(profile: Analysis, parts: Sequence[Part], lanes: Lanes) -> list[Window]:
    """As many as fit: the phases of the run, and every window between its sharpest changes."""
    whole = 0, len(parts)
    if len(parts) < 2:
        return []
    cost = _pricing(profile, parts)
    room = MOST_ROWS - cost(whole)
    if room < cost(whole):
        return []
    splits = _splits(parts, _loads(profile, parts, lanes))
    held: set[Window] = set()
    for count in range(1, len(splits) * _PHASES_AN_EDGE + 1):
        edges = sorted([*whole, *(split.at for split in splits[: count // _PHASES_AN_EDGE])])
        phases = [half for start, at, end in splits[:count] for half in ((start, at), (at, end))]
        more = {*combinations(edges, 2), *phases} - held - {whole}
        room -= sum(map(cost, more))
        if room < 0:
            break
        held |= more
    return sorted(held)


def _pricing(profile: Analysis, parts: Sequence[Part]) -> Callable[[Window], int]:
    data, changed = profile.data, Counter[int | None]()
    for name, table in profile.whole.data.other.items():
        if name.endswith(CHANGES) and "interval" in table.columns:
            changed.update(table.column("interval"))
    totals = len(data.tallies) + len(data.sites) + len(data.samples)
    totals += len(data.allocations) + len(data.allocation_sites) + len(data.allocation_samples)
    totals += len(data.arrays) + len(data.array_sites)
    metered = data.other.get("thread_intervals")
    skimmed = totals + changed.total() + (len(metered.rows) if metered else 0)
    # The first interval has no rows of its own, and one JVM's stand for those of the others.
    rows = [changed[parts[1].row if part.row is None else part.row] for part in parts]
    before = [0, *accumulate(count * len(profile.jvms) for count in rows)]

    def cost(window: Window) -> int:
        own = totals if window == (0, len(parts)) else before[window[1]] - before[window[0]]
        return _ROWS_OF_AN_EMPTY_WINDOW + skimmed // _SKIMMED_PART + min(totals, own)

    return cost


def _loads(profile: Analysis, parts: Sequence[Part], lanes: Lanes) -> list[list[float]]:
    """For each interval, figures from 0 to 1 that tell one phase of a run from another."""
    whole, innermost = profile.whole, stack_index(profile).innermost
    samples = whole.table(f"samples{CHANGES}", _SampleChange)
    tallies = whole.table(f"tallies{CHANGES}", _TallyChange)
    series = [
        [part.start_ns / parts[-1].end_ns for part in parts],  # divides a steady run evenly
        lanes["gc"] or [0.0] * len(parts),
        *_scaled([lanes["cpu"] or [0.0] * len(parts)]),
        *_scaled([lanes["allocated"] or [0.0] * len(parts)]),
        *_by_method(parts, ((row.interval, innermost[row.stack], row.cpu_ns) for row in samples)),
        *_by_method(parts, tallies),
    ]
    return list(map(list, zip(*series, strict=True)))


def _by_method(
    parts: Sequence[Part], changes: Iterable[tuple[int, int | None, int | None]]
) -> list[list[float]]:
    amounts: defaultdict[int | None, Counter[int | None]] = defaultdict(Counter)
    for interval, method, amount in changes:
        amounts[method][interval] += max(0, amount or 0)
    largest = sorted(amounts.values(), key=Counter.total, reverse=True)[:_TELLING_METHODS]
    rates = [[each[p.row] / (p.end_ns - p.start_ns) for p in parts] for each in largest]
    # Whether it ran at all, or a phase's thin last interval would go with the quiet after it.
    return [*_scaled(rates), *([float(rate > 0) for rate in each] for each in rates)]


def _scaled(series: list[list[float]]) -> list[list[float]]:
    peak = max(map(max, series), default=0) or 1
    return [[value / peak for value in each] for each in series]


def _splits(parts: Sequence[Part], loads: list[list[float]]) -> list[_Split]:
    """Joins the most alike neighbours by Ward's method, and lists the joins from the last."""
    phases = [
        _Phase(index, index + 1, part.end_ns - part.start_ns, load)
        for index, (part, load) in enumerate(zip(parts, loads, strict=True))
    ]
    losses = list(map(_loss, phases, phases[1:]))
    splits = []
    while losses:
        at = losses.index(min(losses))
        left, right = phases[at : at + 2]
        splits.append(_Split(left.start, left.end, right.end))
        length = left.length + right.length
        pairs = zip(left.load, right.load, strict=True)
        load = [(a * left.length + b * right.length) / length for a, b in pairs]
        phases[at : at + 2] = [_Phase(left.start, right.end, length, load)]
        near = max(0, at - 1)
        losses[near : at + 2] = map(_loss, phases[near : at + 1], phases[near + 1 : at + 2])
    return splits[::-1]


def _loss(left: _Phase, right: _Phase) -> float:
    weight = left.length * right.length / (left.length + right.length)
    return weight * dist(left.load, right.load) ** 2
