"""What a reader should know about the survivors: what they leave out, and what they cannot tell."""

import re
from collections.abc import Mapping
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import frame_place, own_frames, place, short
from instrumenter.analysis.heap.censuses import floors_of, heaps_of
from instrumenter.analysis.heap.leaks import (
    LEAST_BYTES,
    is_full,
    shows_a_trend,
    smallest_leak,
    suspects_of,
)
from instrumenter.model.heap import HolderPath
from instrumenter.model.units import counted, format_bytes, format_time

_FINE_ENOUGH_BYTES = 50_000_000
_SAMPLER_MENDED_IN = 25  # JDK-8356372


def made_at(profile: Analysis, stack: int) -> str:
    """The application's line, or the library's if the stack has none."""
    own = own_frames(profile, stack)
    return frame_place(profile, own[0]) if own else place(profile, stack)


def ran_out_of_memory(profile: Analysis) -> bool:
    return any(each["heap"].get("out_of_memory_ns") is not None for each in profile.recordings)


def ended_full(profile: Analysis) -> bool:
    """Also where the error was caught, or the JVM was told to exit at it."""
    heaps = profile.once(heaps_of)
    return ran_out_of_memory(profile) or any(is_full(profile, heap) for heap in heaps)


def cannot_tell(profile: Analysis) -> list[str]:
    """Why no finding of a leak is not the same as no leak."""
    suspects = profile.once(suspects_of)
    if not any(each["heap"] for each in profile.recordings) or any(s.proven for s in suspects):
        return []
    settle = _how_to_settle(profile)
    if suspects:
        site, growth = suspects[0].sites[0], suspects[0].growth
        return [
            f"This run is too short to tell a leak from garbage: "
            f"{short(profile, profile.class_names[site.class_ref])} from "
            f"{made_at(profile, site.stack)} grows by ~{format_bytes(growth.per_second)} a second, "
            f"but the old generation was not collected often enough to show that it stays. {settle}"
        ]
    heaps = profile.once(heaps_of)
    if heaps and all(map(shows_a_trend, heaps)):
        return []
    return [
        "This run is too short to tell whether anything leaks: that takes some seconds, with "
        f"collections spread over them. {settle}"
    ]


def too_sparse(profile: Analysis) -> list[str]:
    """Fast allocation and deep stacks leave few samples for each megabyte."""
    least = smallest_leak(profile)
    if least <= _FINE_ENOUGH_BYTES or not profile.once(heaps_of):
        return []
    return [
        f"The samples are too sparse to show a leak of less than ~{format_bytes(least)}. "
        + _how_to_settle(profile)
    ]


def may_matter(profile: Analysis) -> bool:
    """Whether enough has survived for a summary to speak of it."""
    sites = (site for heap in profile.once(heaps_of) for site in heap.sites)
    return bool(profile.once(suspects_of)) or any(s.alive[-1].bytes >= LEAST_BYTES for s in sites)


def pauses(profile: Analysis) -> list[str]:
    if not _sought_holders(profile):
        return []
    facts = [each["heap"] for each in profile.recordings if each["heap"].get("pauses")]
    if not facts:
        return ["--heap did not pause the application."]
    times = counted(sum(each["pauses"] for each in facts), "time")
    whole = format_time(sum(each.get("paused_ns") or 0 for each in facts))
    longest = format_time(max(each.get("longest_pause_ns") or 0 for each in facts))
    return [
        f"--heap paused the application {times}, for up to {whole} in all and {longest} at once."
    ]


def scope(profile: Analysis) -> list[str]:
    heaps, notes = profile.once(heaps_of), []
    if not all(heap.censuses[-1].whole for heap in heaps):
        notes.append("The last collection was a young one, so old garbage counts as alive.")
    if any(
        each["origin"] == "attach" or each["config"].get("delay") for each in profile.recordings
    ):
        notes.append("Objects from before the recording are not seen.")
    if any(each["heap"].get("source") == "jfr" for each in profile.recordings):
        notes.append(
            "The flight recorder's few samples only share out what the heap gained, so a row can "
            "be several times off, unless it has nearly all of them."
        )
    if any(map(_has_a_skewed_sampler, profile.recordings)):
        notes.append(
            "Before Java 25 the JVM's sampler is skewed on threads that make large arrays: a row "
            "there can be off by a factor of two or more, whatever its samples."
        )
    if not _sought_holders(profile):
        notes.append("Recording with --heap shows what holds them.")
    elif not profile.table("holders", HolderPath):
        notes.append(
            "The flight recorder found no path to a GC root. It needs some megabytes of survivors, "
            "and some JDKs find none under ZGC or Shenandoah."
        )
    return notes


def why_no_survivors(profile: Analysis) -> str:
    recordings = profile.recordings
    if any(each["heap"].get("source") for each in recordings) and profile.once(heaps_of):
        return "No sampled object was alive after the last collection."
    if any(each["heap"].get("source") for each in recordings) and not profile.once(floors_of):
        return "No collection ran, so nothing has survived one. Record for longer, or with --heap."
    if any(each["config"].get("survivors") for each in recordings):
        return (
            "The run was too short to follow a sampled object through a collection, or this JVM's "
            "sampler cannot. Record for longer, or with --heap."
        )
    if all(each["config"].get("survivors") is None for each in recordings):
        return "This profile has no survivors on record. Record with wrench on Java 11 or later."
    return "Survivors were not followed. Record with --mode adaptive and `survivors: true`."


def _has_a_skewed_sampler(recording: Mapping[str, Any]) -> bool:
    major = re.match(r"\d+", recording["jvm"].get("version") or "")
    is_old = major is not None and int(major[0]) < _SAMPLER_MENDED_IN
    return is_old and recording["heap"].get("source") == "async-profiler"


def _how_to_settle(profile: Analysis) -> str:
    return "Record for longer" + ("." if _sought_holders(profile) else ", or with --heap.")


def _sought_holders(profile: Analysis) -> bool:
    return any(each["config"].get("heap") for each in profile.recordings)
