"""Waits for locks: single blocks, the cycles among them, and where each wait was made."""

from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, searcher
from instrumenter.model import UNSAMPLED
from instrumenter.model.monitors import Block, LockWait, LockWatch
from instrumenter.model.units import format_time

# Frames that only carry out a wait. The method that wanted the lock is the first after them.
_MACHINERY = (
    "jdk.internal.",
    "java.lang.VirtualThread",
    "java.lang.System$",
    "java.util.concurrent.locks.",
    "java.util.Collections$Synchronized",
)
_SYNCHRONIZED_COLLECTIONS = ("java.util.Vector", "java.util.Stack", "java.util.Hashtable")


def blocks(profile: Analysis, query: Query | None = None) -> list[Block]:
    """The waits in the window. Those with a thread of wrench's come only if `--thread` names it."""
    query = query or Query()
    keeps = searcher(query.thread, "--thread")

    def wanted(block: Block) -> bool:
        if not block.own:
            return keeps(block.thread_name)
        names = (block.thread_name, block.owner_name or "")
        return query.thread is not None and any(_is_own(name) and keeps(name) for name in names)

    return [
        block
        for block in profile.table("blocks", Block)
        if wanted(block) and query.covers(block.time_ns, block.time_ns + block.wait_ns)
    ]


def deadlocks(profile: Analysis) -> list[list[Block]]:
    """Each cycle in order: a block's owner is the next block's thread, and the last's the first."""
    cycles: defaultdict[tuple[int, int], dict[int | None, Block]] = defaultdict(dict)
    for block in profile.table("blocks", Block):
        if block.deadlock is not None:
            cycles[block.recording, block.deadlock][block.thread_id] = block
    ordered = []
    for members in cycles.values():
        cycle = [members.pop(next(iter(members)))]
        while members:
            owner = cycle[-1].owner_id
            cycle.append(members.pop(owner) if owner in members else members.popitem()[1])
        ordered.append(cycle)
    return ordered


def waited_ns(*waits: LockWait) -> int:
    """Samples see short waits too, but the recorder sees virtual threads; each can miss some."""
    return max(sum(wait.sampled_ns for wait in waits), sum(wait.timed_ns for wait in waits))


def wait_count(*waits: LockWait) -> int:
    return max(sum(wait.sampled for wait in waits), sum(wait.timed for wait in waits))


def taker(profile: Analysis, wait: LockWait | Block) -> tuple[int | None, str]:
    """The method that wanted the lock: its index if it is included, and its name."""
    for index in profile.data.frames_of(wait.stack):
        frame = profile.data.frames[index]
        owner = frame.class_name
        inside = (
            owner.startswith(_MACHINERY)
            or owner in _SYNCHRONIZED_COLLECTIONS
            or owner == "java.lang.Object"
            or (wait.kind != "monitor" and owner.startswith("java.util.concurrent."))
        )
        if frame.method is not None and not inside:
            return frame.method, profile.method_names[frame.method]
        if not inside:
            return None, f"{owner}.{frame.name}(...)" if owner else frame.name
    return None, UNSAMPLED


def coverage_notes(profile: Analysis) -> list[str]:
    """Which waits could not have been seen."""
    notes = []
    for watch in profile.table("lock_watch", LockWatch):
        text = f"Threads were sampled about every {format_time(watch.period_ns)}"
        if watch.timed_from_ns is None:
            text += ", so shorter waits, and those of virtual threads, may be missing."
        else:
            which = f"every wait over {format_time(watch.threshold_ns)}"
            if watch.every_monitor:
                which += " and all for monitors"
            since = f" from {format_time(watch.timed_from_ns)} on" * (watch.timed_from_ns > 0)
            text += f", and the flight recorder timed {which}{since}."
        notes.append(text)
    return list(dict.fromkeys(notes))[:3]


def why_no_waits(profile: Analysis) -> str:
    if all(recording["config"].get("locks") == "off" for recording in profile.recordings):
        return "Locks were not watched. Record with `locks: contention` or `locks: trace`."
    if not profile.table("lock_watch", LockWatch):
        return why_unwatched(profile, "Locks")
    return " ".join(["No thread was seen waiting for a lock.", *coverage_notes(profile)])


def why_unwatched(profile: Analysis, what: str) -> str:
    """Why a monitor that was switched on left no table."""
    notes = (note for recording in profile.recordings for note in recording["notes"])
    if any(note.get("kind") == "no-management" for note in notes):
        return f"{what} cannot be watched without the module java.management. Add it with jlink."
    return f"{what} were not watched: the recording had not begun."


def _is_own(name: str) -> bool:
    return name.startswith(("wrench-", "JFR ", "JPype"))
