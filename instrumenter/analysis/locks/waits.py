"""Waits for locks: single blocks, the cycles among them, and where each wait was made."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from instrumenter.analysis import flight
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.query import Query, searcher
from instrumenter.model import UNSAMPLED
from instrumenter.model.monitors import (
    CONTENDED_KINDS,
    Block,
    LockUse,
    LockWait,
    LockWatch,
    WatchedThread,
)
from instrumenter.model.units import format_time

UNSEEN_DEADLOCKS = (
    "It cannot see a deadlock through a StampedLock, a semaphore, a reader behind a queued writer "
    "or a virtual thread's monitor."
)

# Frames that only carry out a wait. The method that wanted the lock is the first after them.
_MACHINERY = (
    "jdk.internal.",
    "java.lang.VirtualThread",
    "java.lang.System$",
    "java.util.concurrent.locks.",
    "java.util.Collections$Synchronized",
)
_SYNCHRONIZED_COLLECTIONS = ("java.util.Vector", "java.util.Stack", "java.util.Hashtable")
_UNKNOWN_MONITOR = "[monitor]"


def blocks(profile: Analysis, query: Query | None = None) -> list[Block]:
    """The waits in the window. Those with a thread of wrench's come only if `--thread` names it."""
    query = query or Query()
    keeps = searcher(query.thread, "--thread")
    own = {each.name for each in profile.table("watched_threads", WatchedThread) if each.own}

    def wanted(block: Block) -> bool:
        if not block.own:
            return keeps(block.thread_name)
        names = (block.thread_name, block.owner_name or "")
        return query.thread is not None and any(name in own and keeps(name) for name in names)

    return [
        block
        for block in profile.table("blocks", Block)
        if wanted(block) and query.covers(block.time_ns, block.time_ns + block.wait_ns)
    ]


def contended_blocks(
    profile: Analysis, stacks: Collection[int | None], threads: Collection[str]
) -> list[Block]:
    return [
        block
        for block in blocks(profile)
        if block.kind in CONTENDED_KINDS and block.stack in stacks and block.thread_name in threads
    ]


def holders(waits: Iterable[Block]) -> list[str]:
    """The owners that the waits named, by the time waited for each."""
    waited: Counter[str] = Counter()
    for wait in waits:
        if wait.owner_name is not None:
            waited[wait.owner_name] += wait.wait_ns
    return [name for name, _ in waited.most_common()]


def deadlocks(profile: Analysis) -> list[list[Block]]:
    """Each cycle in order: a block's owner is the next block's thread, and the last's the first."""
    cycles: defaultdict[tuple[int, int], dict[int | None, Block]] = defaultdict(dict)
    for block in profile.table("blocks", Block):
        if block.deadlock is not None:
            cycles[block.recording, block.deadlock][block.thread_id] = block
    ordered = []
    for members in cycles.values():
        # The same deadlock reads the same, whichever thread came to it first.
        first = min(members.values(), key=lambda block: block.thread_name)
        cycle = [members.pop(first.thread_id)]
        while members:
            owner = cycle[-1].owner_id
            cycle.append(members.pop(owner) if owner in members else members.popitem()[1])
        ordered.append(cycle)
    return ordered


def lock_waits(profile: Analysis) -> list[LockWait]:
    """The totals. A sample cannot name the monitor of a virtual thread, but other rows may."""
    waits = profile.table("lock_waits", LockWait)
    if all(wait.lock != _UNKNOWN_MONITOR for wait in waits):
        return list(waits)
    named = {
        taker(profile, wait)[1]: wait.lock
        for wait in sorted(waits, key=lambda wait: (wait.virtual, waited_ns(wait)))
        if wait.kind == "monitor" and wait.lock != _UNKNOWN_MONITOR
    }
    for use in profile.table("lock_uses", LockUse):
        if use.form in ("block", "method"):
            named.setdefault(profile.method_names[use.method], use.lock)
    return [
        wait._replace(lock=named.get(taker(profile, wait)[1], wait.lock))
        if wait.lock == _UNKNOWN_MONITOR
        else wait
        for wait in waits
    ]


def waited_ns(*waits: LockWait) -> int:
    """Samples and the recorder each miss some waits, the recorder most of a virtual thread's."""
    return sum(
        max(sum(wait.sampled_ns for wait in alike), sum(wait.timed_ns for wait in alike))
        for alike in grouped(waits, lambda wait: wait.virtual)
    )


def wait_count(*waits: LockWait) -> int:
    return sum(
        max(sum(wait.sampled for wait in alike), sum(wait.timed for wait in alike), 1)
        for alike in grouped(waits, lambda wait: wait.virtual)
    )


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
    watches = profile.table("lock_watch", LockWatch)
    platform = list(dict.fromkeys(map(_platform_coverage, watches)))[:3]
    return platform + virtual_coverage_notes(profile)


def _platform_coverage(watch: LockWatch) -> str:
    if not watch.period_ns:
        return f"The recording holds the waits over {format_time(watch.threshold_ns)} that ended."
    text = f"Threads were sampled about every {format_time(watch.period_ns)}"
    if watch.timed_from_ns is None:
        return f"{text}, so shorter waits may be missing."
    which = f"every wait over {format_time(watch.threshold_ns)}"
    if watch.every_monitor:
        which += " and all for monitors"
    since = f" from {format_time(watch.timed_from_ns)} on" * (watch.timed_from_ns > 0)
    return f"{text}, and the flight recorder timed {which}{since}."


def virtual_coverage_notes(profile: Analysis) -> list[str]:
    watches = profile.table("lock_watch", LockWatch)
    notes = []
    if any(watch.virtual_threads is None for watch in watches):
        notes.append("Virtual threads were not sampled, so their waits may be missing.")
    if any(watch.virtual_hidden for watch in watches):
        notes.append(
            "This JVM does not list all its virtual threads, as under -Djdk.trackAllThreads=false, "
            "so their waits may be missing."
        )
    if sampled := [watch for watch in watches if watch.virtual_threads]:
        period = format_time(max(watch.virtual_period_ns for watch in sampled))
        notes.append(
            f"Virtual threads were sampled about every {period}. Their shorter waits, and those "
            "in Object.wait, may be missing."
        )
    if scaled := [watch.virtual_threads or 0 for watch in watches if watch.virtual_scaled]:
        notes.append(
            f"Up to {max(scaled):,} virtual threads were alive, too many to follow each: their "
            "time is scaled up from a random subset, and not all their waits are counted or listed."
        )
    return notes


def why_no_waits(profile: Analysis) -> str:
    if all(recording["config"].get("locks") == "off" for recording in profile.recordings):
        return "Locks were not watched. Record with `locks: contention` or `locks: trace`."
    if not profile.table("lock_watch", LockWatch):
        return why_unwatched(profile, "Locks")
    return " ".join(["No thread was seen waiting for a lock.", *coverage_notes(profile)])


def why_unwatched(profile: Analysis, what: str) -> str:
    """Why a monitor that was switched on left no table."""
    if flight.is_flight(profile):
        return flight.why_unrecorded(what)
    notes = (note for recording in profile.recordings for note in recording["notes"])
    if any(note.get("kind") == "no-management" for note in notes):
        return f"{what} cannot be watched without the module java.management. Add it with jlink."
    return f"{what} were not watched: the recording had not begun."
