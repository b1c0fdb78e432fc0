"""Instances by thread, class and stack: exact where they were counted, marked where shared out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from instrumenter.analysis.allocations.arrays import arrays_by_stack
from instrumenter.analysis.allocations.library import library_samples
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.shares import share_out
from instrumenter.model import AllocationSite

_EXACT: frozenset[str] = frozenset()
_ESTIMATED = frozenset({"count", "bytes"})


class AllocationFigures(NamedTuple):
    thread: int
    class_ref: int
    stack: int | None
    count: int | None  # type: ignore[assignment]  # hides tuple.count
    bytes: int | None
    estimated: frozenset[str]
    under: int | None = None  # the included method for which library code allocated this


def by_class(profile: Analysis) -> list[AllocationFigures]:
    """Figures whose sums for a class are exact wherever instances were counted."""
    counted = [
        _figures(profile, row.thread, row.class_ref, None, row.count, _EXACT)
        for row in profile.data.allocations
        if row.count
    ]
    counted += [AllocationFigures(*row, _EXACT) for row in profile.data.arrays if row.count]
    return counted + list(_sampled(profile))


def by_site(profile: Analysis) -> list[AllocationFigures]:
    """Figures for each stack. Those of a thread and class add up to its exact count."""
    data = profile.data
    own_sites: defaultdict[tuple[int, int], list[AllocationSite]] = defaultdict(list)
    class_weights: defaultdict[tuple[int, int], Counter[int | None]] = defaultdict(Counter)
    for site in data.allocation_sites:
        own_sites[site.thread, site.class_ref].append(site)
        if site.weight:
            recording = data.threads[site.thread].recording
            class_weights[recording, site.class_ref][site.stack] += site.weight
    figures = list(_sampled(profile))
    figures += [
        AllocationFigures(*part, _ESTIMATED if estimated else _EXACT)
        for part, estimated in arrays_by_stack(profile)
        if _mode(profile, part.thread) != "count"
    ]
    for thread, class_ref, count in data.allocations:
        if _mode(profile, thread) == "count":
            continue
        sites = own_sites.get((thread, class_ref), [])
        elsewhere = class_weights.get((data.threads[thread].recording, class_ref))
        marks = _EXACT if sum(site.measured for site in sites) == count else _ESTIMATED
        for stack, share in _count_by_stack(count, sites, elsewhere).items():
            if share:
                figures.append(_figures(profile, thread, class_ref, stack, share, marks))
    return figures


def _count_by_stack(
    count: int, sites: list[AllocationSite], elsewhere: Counter[int | None] | None
) -> Counter[int | None]:
    counts: Counter[int | None] = Counter()
    weights: Counter[int | None] = Counter()
    for site in sites:
        counts[site.stack] += site.measured
        if site.weight:
            weights[site.stack] += site.weight
    rest = count - counts.total()
    if rest < 0:  # a snapshot read the sites later than the count
        counts, weights, rest = Counter(), counts, count
    if rest:
        basis = weights or elsewhere or {None: 1}
        for stack, share in zip(basis, share_out(rest, list(basis.values())), strict=True):
            counts[stack] += share
    return counts


def _sampled(profile: Analysis) -> Iterator[AllocationFigures]:
    for row in profile.data.allocation_samples:
        if _mode(profile, row.thread) == "sample":
            size = profile.data.classes[row.class_ref].size
            count = max(row.count, row.bytes // size) if size else None
            yield AllocationFigures(
                row.thread, row.class_ref, row.stack, count, row.bytes, _ESTIMATED
            )
    for row, method in library_samples(profile):
        yield AllocationFigures(*row[:3], None, row.bytes, _ESTIMATED, method)


def _mode(profile: Analysis, thread: int) -> object:
    return profile.data.recordings[profile.data.threads[thread].recording]["config"].get("mode")


def _figures(
    profile: Analysis,
    thread: int,
    class_ref: int,
    stack: int | None,
    count: int,
    estimated: frozenset[str],
) -> AllocationFigures:
    size = profile.data.classes[class_ref].size
    total = None if size is None else size * count
    return AllocationFigures(thread, class_ref, stack, count, total, estimated)
