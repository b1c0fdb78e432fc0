"""Arrays by stack. Each line's count is exact; its callers are known as far as they were seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.shares import share_out
from instrumenter.model import AllocationSample, Arrays

Line = tuple[str, str, str, int]  # the class that was made; the class, method and line that made it


def line_of(profile: Analysis, class_ref: int, stack: int) -> Line:
    data = profile.data
    frame = data.frames[data.stacks[stack].frame]
    return data.classes[class_ref].name, frame.class_name, frame.name, frame.line


def arrays_by_stack(profile: Analysis) -> Iterator[tuple[Arrays, bool]]:
    """Parts that add up to each line's arrays on each thread, and whether a part is estimated."""
    data = profile.data
    measured: defaultdict[tuple[int, Line], list[Arrays]] = defaultdict(list)
    for site in data.array_sites:
        if site.stack is not None and site.count:
            measured[site.thread, line_of(profile, site.class_ref, site.stack)].append(site)
    sampled: defaultdict[tuple[int, Line], list[AllocationSample]] = defaultdict(list)
    for sample in data.allocation_samples:
        if sample.stack is not None and sample.bytes:
            sampled[sample.thread, line_of(profile, sample.class_ref, sample.stack)].append(sample)
    lone = _methods_with_one_stack(profile) if data.arrays else set()
    for made in data.arrays:
        if made.stack is None:
            yield made, False
            continue
        key = made.thread, line_of(profile, made.class_ref, made.stack)
        sites = measured.pop(key, [])
        method = data.frames[data.stacks[made.stack].frame].method
        if len(sites) == 1 and (made.thread, method) in lone:
            yield made._replace(stack=sites[0].stack), False
        else:
            yield from _divided(made, sites, sampled.get(key, []))


def _methods_with_one_stack(profile: Analysis) -> set[tuple[int, int | None]]:
    """By thread: those whose every call was measured at a single site."""
    calls = {(row.thread, row.method): row.calls for row in profile.whole.data.tallies}
    sites = profile.whole.data.sites
    return {(s.thread, s.method) for s in sites if s.measured == calls.get((s.thread, s.method))}


def _divided(
    made: Arrays, measured: list[Arrays], samples: list[AllocationSample]
) -> Iterator[tuple[Arrays, bool]]:
    count = made.count - sum(site.count for site in measured)
    size = made.bytes - sum(site.bytes for site in measured)
    if count == size == 0:
        yield from ((site, False) for site in measured)
        return
    if not measured and not samples:
        yield made, False  # the line is known, and none of its callers
        return
    parts = {site.stack: site for site in measured}
    if count < 0 or size < 0:  # a snapshot read the sites later than the count
        parts, count, size = {}, made.count, made.bytes
    basis: Sequence[AllocationSample | Arrays] = samples or measured
    stacks, by_bytes = [each.stack for each in basis], [each.bytes or 1 for each in basis]
    by_count = by_bytes if samples else [site.count for site in measured]
    shares = zip(stacks, share_out(count, by_count), share_out(size, by_bytes), strict=True)
    for stack, more, more_bytes in shares:
        part = parts.get(stack, made._replace(stack=stack, count=0, bytes=0))
        parts[stack] = part._replace(count=part.count + more, bytes=part.bytes + more_bytes)
    yield from ((part, True) for part in parts.values() if part.count or part.bytes)
