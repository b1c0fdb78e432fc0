"""What two profiles both know, and so what a comparison may rest on."""

import dataclasses
import math

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.heap.censuses import heaps_of
from instrumenter.analysis.routes.totals import why_unrecorded

_DEVIATIONS = 3


def comparable(profile: Analysis, other: Analysis) -> Analysis:
    """Without arrays if the other side has none on record, and without samples beside counts.

    So a baseline from before arrays were counted still passes its gate, and a gate on exact counts
    stays exact.
    """
    data = profile.data
    if not (data.arrays or data.allocation_samples):
        return profile
    if not all(_knows_arrays(each) for each in (profile, other)):
        data = dataclasses.replace(data, arrays=[], array_sites=[])
    part = type(profile)(data, profile.path)
    part.whole, part.jvms, part.thread_indexes = profile.whole, profile.jvms, profile.thread_indexes
    part.window, part.read_with = profile.window, profile.read_with
    part.routes, part.request = profile.routes, profile.request
    part.shows_library_allocations = False
    return part


def has_recorded(profile: Analysis, view: str) -> bool:
    """False if the view's rows are unknown rather than none."""
    if view == "survivors":
        return bool(profile.once(heaps_of))
    if view == "lines":
        return bool(profile.modes & {"adaptive", "sample"})
    if view in ("routes", "requests", "sql"):
        return why_unrecorded(profile, "sql" if view == "sql" else "requests", view) is None
    return view != "thread-starts" or all(r["counts_thread_starts"] for r in profile.recordings)


def survivor_noise(both_bytes: int, *profiles: Analysis) -> int:
    """How far two counts of the same survivors can differ by the luck of their samples."""
    sample_bytes = max(profile.once(_bytes_a_sample) for profile in profiles)
    return round(_DEVIATIONS * math.sqrt(both_bytes * sample_bytes))


def _bytes_a_sample(profile: Analysis) -> float:
    alive = [max(site.alive) for heap in profile.once(heaps_of) for site in heap.sites]
    return sum(each.bytes for each in alive) / max(sum(each.samples for each in alive), 1)


def _knows_arrays(profile: Analysis) -> bool:
    return all(
        recording["counts_arrays"] or recording["config"].get("mode") == "sample"
        for recording in profile.recordings
    )
