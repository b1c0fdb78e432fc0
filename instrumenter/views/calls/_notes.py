"""What a reader of any table of times should know."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.time.tree import self_times
from instrumenter.model import HANDED_OFF, UNATTRIBUTED, WRENCH


def time_notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    notes = []
    names = {row["method"] for row in rows}
    if WRENCH in names:
        notes.append(f"{WRENCH} is the probes' own time. It is in the totals of their callers.")
    if HANDED_OFF in names:
        notes.append(
            f"{HANDED_OFF} is work that other threads did. It adds to the totals above it."
        )
    if UNATTRIBUTED in names:
        notes.append(f"{UNATTRIBUTED} is time in which no sample fell{_blind_spots(profile)}.")
    if query.frames not in (None, "included"):
        if profile.data.samples:
            notes.append("Library frames come from samples, so their calls are not known.")
        else:
            notes.append("This profile has no samples, so no library frame has time of its own.")
    return notes + summed_over_threads(profile, query)


def summed_over_threads(profile: Analysis, query: Query) -> list[str]:
    timed = {leaf.thread for leaf in self_times(profile) if leaf.method is not None}
    count = sum(profile.data.threads[index].members for index in timed & profile.threads(query))
    if profile.routes is not None:
        return ["Times are summed over the threads that did the work."] * (
            not profile.request or count > 1
        )
    if count < 2:
        return []
    return [f"Times are summed over {count:,} threads, so a method can exceed main or the run."]


def _blind_spots(profile: Analysis) -> str:
    sources = {(recording["sampling"] or {}).get("source") for recording in profile.recordings}
    if sources <= {"async-profiler", None}:
        return ", as in a brief call or thread"
    return (
        ". Without async-profiler, the blind spots are intrinsics such as System.arraycopy, "
        "GC pauses and waits for a core"
    )
