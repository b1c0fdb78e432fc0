"""A line whose objects pile up."""

from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import Finding, frame_place, listed, own_frames, short
from instrumenter.analysis.findings.heap_remarks import made_at
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.heap.holders import Holders, chain_text
from instrumenter.analysis.heap.leaks import Suspect, suspects_of
from instrumenter.model.units import counted, format_bytes

_ROUGH = " The flight recorder's samples give only a rough share of the heap's growth."
_SPANS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))


def leak(profile: Analysis) -> Iterator[Finding]:
    proven = [suspect for suspect in profile.once(suspects_of) if suspect.proven]
    for alike in grouped(proven, lambda s: (s.heap.jvm, made_at(profile, s.sites[0].stack))):
        first = alike[0]
        line = made_at(profile, first.sites[0].stack)
        rate = format_bytes(sum(suspect.growth.per_second for suspect in alike))
        kept = format_bytes(sum(suspect.bytes for suspect in alike))
        classes = listed(short(profile, profile.class_names[s.sites[0].class_ref]) for s in alike)
        headline = f"{line} leaks ~{rate} a second{_time_left(profile, first)}."
        holder = _holder(profile, alike)
        held = f", held by {holder}" if holder else ""
        yield Finding(
            "leak",
            f"{headline} ~{kept} of its {classes} are still alive{_on_routes(alike)}{held}."
            + _constructed_at(profile, first.sites[0].stack)
            + _ROUGH * (profile.data.recordings[first.heap.jvm]["heap"].get("source") == "jfr"),
            "Remove them from their holder once they are done with, or bound it."
            if holder
            else "Record with --heap to see what holds them.",
            [],
            [first.sites[0].stack],
            line,
            headline=headline,
            follow=("--view", "survivors"),
        )


def _time_left(profile: Analysis, suspect: Suspect) -> str:
    """At the rate of all the JVM's leaks together, those of other routes too."""
    heap, census = suspect.heap, suspect.heap.censuses[suspect.end]
    recording = profile.data.recordings[heap.jvm]
    limit = recording["jvm"].get("max_heap_bytes")
    if recording["heap"].get("out_of_memory_ns") is not None:
        return ", and the heap ran out"
    suspects = profile.whole.once(suspects_of)
    rate = sum(s.growth.per_second for s in suspects if s.proven and s.heap.jvm == heap.jvm)
    rate = max(rate, suspect.growth.per_second)
    if not limit or not rate:
        return ""
    since = ((recording["duration_ns"] or 0) - census.time_ns) / 1e9
    seconds = max((limit - census.heap_bytes) / rate - max(since, 0), 1)
    length, unit = next((span for span in _SPANS if seconds >= 2 * span[0]), _SPANS[-1])
    left = counted(round(seconds / length), unit)
    return f", which fills the heap of {format_bytes(limit)} in ~{left}"


def _holder(profile: Analysis, alike: list[Suspect]) -> str | None:
    holders = profile.once(Holders)
    chains = (
        holders.of(suspect.heap.jvm, site.class_ref, site.stack)
        for suspect in alike
        for site in suspect.sites
    )
    chain = next(filter(None, chains), None)
    return chain_text(profile, chain) if chain else None


def _constructed_at(profile: Analysis, stack: int) -> str:
    """A constructor's line says what is kept, and its caller's who asked for it."""
    frames = own_frames(profile, stack)
    caller = next((frame for frame in frames if frame.name != "<init>"), None)
    if caller is None or caller is frames[0]:
        return ""
    return f" The constructor is called by {frame_place(profile, caller)}."


def _on_routes(alike: list[Suspect]) -> str:
    routes = [site.route for suspect in alike for site in suspect.sites if site.route]
    return f" from {listed(routes)}" if routes else ""
