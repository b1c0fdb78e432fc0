"""What library code allocated for included methods: the samples that no probe has counted."""

from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.allocations.arrays import Line, line_of
from instrumenter.analysis.core import Analysis
from instrumenter.model import AllocationSample

# Less is a handful of samples, which would come and go from run to run.
_LEAST_BYTES = 8_000_000


def library_samples(profile: Analysis) -> Iterator[tuple[AllocationSample, int]]:
    """Each with the innermost included method of its stack."""
    if not (profile.data.allocation_samples and profile.shows_library_allocations):
        return
    shown = profile.whole.once(_large_enough)
    for sample, method in _uncounted(profile):
        if (sample.class_ref, method) in shown:
            yield sample, method


def _large_enough(whole: Analysis) -> set[tuple[int, int]]:
    sizes: Counter[tuple[int, int]] = Counter()
    for sample, method in _uncounted(whole):
        sizes[sample.class_ref, method] += sample.bytes
    return {key for key, size in sizes.items() if size >= _LEAST_BYTES}


def _uncounted(profile: Analysis) -> Iterator[tuple[AllocationSample, int]]:
    data = profile.data
    classes, lines = profile.whole.once(_counted)
    for sample in data.allocation_samples:
        mode = data.recordings[data.threads[sample.thread].recording]["config"].get("mode")
        if mode == "sample" or sample.stack is None:
            continue
        line = line_of(profile, sample.class_ref, sample.stack)
        if line[0] in classes or line in lines:
            continue
        methods = (data.frames[frame].method for frame in data.frames_of(sample.stack))
        method = next((each for each in methods if each is not None), None)
        if method is not None:
            yield sample, profile.same_method[method]


def _counted(whole: Analysis) -> tuple[set[str], set[Line]]:
    data = whole.data
    classes = {data.classes[row.class_ref].name for row in data.allocations}
    # Arrays that found no memory for their line cannot be told from a library's.
    classes |= {data.classes[row.class_ref].name for row in data.arrays if row.stack is None}
    lines = {line_of(whole, r.class_ref, r.stack) for r in data.arrays if r.stack is not None}
    return classes, lines
