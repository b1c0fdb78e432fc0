"""Tells a leak from a cache, a warm-up and garbage, and says when a recording cannot."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.heap.censuses import Alive, Heap, Site, heaps_of, making_lines
from instrumenter.analysis.heap.growth import (
    Growth,
    growth_by_age,
    halfway_to,
    marks_of,
    steady_growth,
)
from instrumenter.model.heap import EXIT

LEAST_BYTES = 8_000_000
SHORTEST_NS = 2_000_000_000
_LEAST_SAMPLES = 8  # of the growth
_LEAST_SHARE = 0.2  # of what the place has alive; a steady leak's later half is 0.5
_FULL = 0.8  # of the heap's limit
_DEVIATIONS = 3
_MOSTLY = 0.7
_AS_FULL = 0.95
_AGES = 5  # numbers: a census and four quarters


class Suspect(NamedTuple):
    """Objects of one class that one line makes, and that pile up."""

    heap: Heap
    sites: list[Site]  # the largest first
    end: int  # a census
    bytes: int
    growth: Growth
    proven: bool  # else it could be garbage that the old generation has yet to collect


def suspects_of(profile: Analysis) -> list[Suspect]:
    """The fastest first."""
    found = [each for heap in profile.once(heaps_of) for each in _suspects(profile, heap)]
    return sorted(found, key=lambda suspect: -suspect.growth.per_second)


def smallest_leak(profile: Analysis) -> int:
    """The bytes that give a steady leak enough samples, at the recording's mean interval."""
    samples = profile.whole.data.allocation_samples
    each = sum(row.bytes for row in samples) // max(sum(row.count for row in samples), 1)
    return 2 * _LEAST_SAMPLES * each


def is_full(profile: Analysis, heap: Heap, share: float = _FULL) -> bool:
    limit = profile.data.recordings[heap.jvm]["jvm"].get("max_heap_bytes")
    return bool(limit) and heap.censuses[-1].heap_bytes >= share * (limit or 0)


def shows_a_trend(heap: Heap) -> bool:
    last = len(heap.censuses) - 1
    is_long = heap.censuses[last].time_ns >= SHORTEST_NS
    return is_long and (heap.censuses[last].whole or marks_of(heap.censuses, last) is not None)


def _suspects(profile: Analysis, heap: Heap) -> Iterator[Suspect]:
    ran_out = profile.data.recordings[heap.jvm]["heap"].get("out_of_memory_ns") is not None
    filled = ran_out and is_full(profile, heap, _FULL / 2)
    for sites in _by_place(profile, heap):
        sizes = [_alive_at(sites, at).bytes for at in range(len(heap.censuses))]
        if max(sizes) < LEAST_BYTES:
            continue
        verdict = _filled_the_heap(heap, sizes) if filled else _keeps_growing(heap, sizes)
        if verdict and not filled and not _beyond_chance(heap, sites, *verdict[:2]):
            verdict = None
        if verdict is None or not verdict[2]:
            verdict = _of_all_ages(heap, sites, sizes) or verdict
        if verdict is None:
            continue
        end, growth, proven = verdict
        samples = _alive_at(sites, end).samples
        if (
            sizes[end] >= LEAST_BYTES
            and growth.bytes >= _LEAST_SHARE * sizes[end]
            and growth.bytes * samples >= _LEAST_SAMPLES * sizes[end]
        ):
            sites.sort(key=lambda site: -site.alive[end].bytes)
            yield Suspect(heap, sites, end, sizes[end], growth, proven)


def _by_place(profile: Analysis, heap: Heap) -> list[list[Site]]:
    """Sites that differ only in their callers are one place."""
    places = defaultdict(list)
    for site in heap.sites:
        places[site.class_ref, making_lines(profile, site.stack)].append(site)
    return list(places.values())


def _keeps_growing(heap: Heap, sizes: list[int]) -> tuple[int, Growth, bool] | None:
    censuses, last = heap.censuses, len(sizes) - 1
    if censuses[last].occasion == EXIT and not sizes[last] and last:
        last -= 1  # the application let go of it as it ended
    growth = steady_growth(censuses, sizes, last)
    if growth is None or censuses[last].time_ns < SHORTEST_NS:
        return None
    if 2 * (censuses[last].heap_bytes - min(c.heap_bytes for c in censuses)) < growth.bytes:
        return None
    verified = heap.last_verified(last)
    proof = None if verified is None else steady_growth(censuses, sizes, verified)
    if verified is not None and proof is not None:
        return verified, proof, True
    return last, growth, False


def _beyond_chance(heap: Heap, sites: list[Site], end: int, growth: Growth) -> bool:
    """A cache's samples come and go, so it must outgrow each size that it had until mid-run."""
    now = _alive_at(sites, end)
    old = sum(sum(site.ages[1:3]) for site in sites if site.ages[:1] == [end])
    if old >= _MOSTLY * (now.bytes - growth.bytes):
        return True
    series = [(census, _alive_at(sites, at)) for at, census in enumerate(heap.censuses[:end])]
    middle_ns = heap.censuses[halfway_to(heap.censuses, end) or 0].time_ns
    # ZGC looks at objects well after their census, and misses those that were evicted meanwhile.
    newest = sum(sum(site.ages[_AGES - 1 :]) for site in sites if site.ages[:1] == [end])
    per_ns = newest * (_AGES - 1) / heap.censuses[end].time_ns
    before = max(
        alive._replace(bytes=alive.bytes + round(per_ns * max(census.taken_ns - census.time_ns, 0)))
        for census, alive in series
        if (census.whole and census.time_ns <= middle_ns) or alive.bytes <= now.bytes - growth.bytes
    )
    deviation = math.hypot(*(a.bytes / math.sqrt(max(a.samples, 1)) for a in (before, now)))
    return now.bytes - before.bytes >= _DEVIATIONS * deviation


def _alive_at(sites: list[Site], census: int) -> Alive:
    return Alive(*map(sum, zip(*(site.alive[census] for site in sites), strict=True)))


def _of_all_ages(
    heap: Heap, sites: list[Site], sizes: list[int]
) -> tuple[int, Growth, bool] | None:
    """One census of the whole heap can show a leak, where the others are few or count garbage."""
    end = heap.last_verified(heap.end_of(sizes))
    ages = [site.ages[1:] for site in sites if site.ages[:1] == [end] and len(site.ages) == _AGES]
    if end is None or not ages or heap.censuses[end].time_ns < SHORTEST_NS:
        return None
    end_ns, last = heap.censuses[end].time_ns, len(sizes) - 1
    quarters = [sum(quarter) for quarter in zip(*ages, strict=True)]
    growth = growth_by_age(quarters, end_ns)
    if growth is None and marks_of(heap.censuses, end) is None:
        return _keeps_what_it_had(heap, sizes, end, quarters)
    # Later censuses count garbage too, so if even they show little more, the growth has stopped.
    since_ns = heap.censuses[last].time_ns - end_ns if sizes[last] else 0
    if (
        growth
        and since_ns > end_ns / 4
        and 2e9 * (sizes[last] - sizes[end]) < growth.per_second * since_ns
    ):
        return None
    return (end, growth, True) if growth else None


def _keeps_what_it_had(
    heap: Heap, sizes: list[int], end: int, quarters: list[int]
) -> tuple[int, Growth, bool] | None:
    """A leak that begins late or gathers pace has the ages of a cache, which would have evicted."""
    end_ns = heap.censuses[end].time_ns
    kept = [
        sum(quarters[: quarter + 1]) >= _MOSTLY * size
        for census, size in zip(heap.censuses, sizes, strict=True)
        if census.whole and size and (quarter := len(quarters) * census.time_ns // end_ns) in (1, 2)
    ]
    if not kept:
        growth = growth_by_age(quarters[1:], end_ns)
        return (end, growth, False) if growth else None
    goes_on = 2 * len(quarters) * quarters[-1] >= sum(quarters)
    growth = Growth(sum(quarters[2:]), end_ns // 2, end_ns)
    return (end, growth, True) if goes_on and all(kept) else None


def _filled_the_heap(heap: Heap, sizes: list[int]) -> tuple[int, Growth, bool]:
    """The struggle in a full heap can take longer than filling it did, and is left out."""
    censuses, last = heap.censuses, len(sizes) - 1
    totals = [sum(site.alive[at].bytes for site in heap.sites) for at in range(last + 1)]
    full = next(at for at, total in enumerate(totals) if total >= _AS_FULL * totals[last])
    half = max((at for at in range(full) if 2 * totals[at] <= totals[last]), default=None)
    before, from_ns = (0, 0) if half is None else (sizes[half], censuses[half].time_ns)
    return last, Growth(max(sizes[full] - before, 0), from_ns, censuses[full].time_ns), True
