"""Threads that spend their time waiting: starved, woken for nothing, queued, or short of work."""

import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import (
    Finding,
    distinct,
    frame_place,
    listed,
    own_frames,
    short,
)
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.locks.waits import (
    contended_blocks,
    deadlocks,
    holders,
    lock_waits,
    taker,
    wait_count,
    waited_ns,
)
from instrumenter.analysis.threads.timeline import all_timelines
from instrumenter.analysis.time.sites import site_figures
from instrumenter.analysis.windows import duration_of
from instrumenter.model.monitors import CONTENDED_KINDS, LockUse, LockWait, WatchedThread
from instrumenter.model.units import counted, format_time

_NOTICEABLE_NS = 200_000_000
_STARVED_RATIO = 10
_LEAST_TURNS = 50
_LEAST_WAKEUPS = 50
_LEAST_WAITS = 5
_CONTENDED_SHARE = 0.25
_LONG_CONTENTION_NS = 5_000_000_000
_LEAST_TASKS = 2000
_LEAST_TASKS_A_SECOND = 1000
_SMALL_TASK_NS = 100_000


def unfair_lock(profile: Analysis) -> Iterator[Finding]:
    uses = (u for u in profile.table("lock_uses", LockUse) if u.object and u.members == 1)
    for rivals in grouped(uses, lambda use: (use.recording, use.object, use.method)):
        leader = max(rivals, key=lambda use: use.acquired)
        span = leader.last_ns - leader.first_ns
        if leader.acquired < _LEAST_TURNS or span < _NOTICEABLE_NS:
            continue
        for victim in rivals:
            if victim.acquired * _STARVED_RATIO > leader.acquired:
                continue
            overlap = min(victim.last_ns, leader.last_ns) - max(victim.first_ns, leader.first_ns)
            waited = _time_kept_out(profile, victim)
            if 2 * min(waited, overlap) >= span and 2 * waited >= victim.last_ns - victim.first_ns:
                yield _describe_starving(profile, leader, victim, waited)


def _time_kept_out(profile: Analysis, use: LockUse) -> int:
    seen = (
        wait
        for wait in lock_waits(profile)
        if (wait.recording, wait.thread_name, wait.lock)
        == (use.recording, use.thread_name, use.lock)
        and wait.kind in CONTENDED_KINDS
        and taker(profile, wait)[0] == use.method
    )
    return max(waited_ns(*seen), use.wait_ns + use.waited_ns)


def _describe_starving(profile: Analysis, leader: LockUse, victim: LockUse, waited: int) -> Finding:
    method = short(profile, profile.method_names[victim.method])
    return Finding(
        "unfair-lock",
        f"{victim.thread_name} is starved at the {short(profile, victim.lock)} in {method}: it "
        f"waited {format_time(waited)} and had {counted(victim.acquired, 'turn')}, while "
        f"{leader.thread_name} had {leader.acquired:,}.",
        "Serve threads in the order that they came, as new ReentrantLock(true) does.",
        [victim.thread_name, leader.thread_name],
        [victim.stack],
        (victim.lock, method),
    )


def wasted_wakeups(profile: Analysis) -> Iterator[Finding]:
    uses = (use for use in profile.table("lock_uses", LockUse) if use.wakeups or use.notify_alls)
    for group in grouped(uses, lambda use: (use.recording, use.object or use.lock)):
        waiters = sorted((u for u in group if u.wasted_wakeups), key=lambda u: -u.wasted_wakeups)
        wakeups = sum(use.wakeups for use in group)
        wasted = sum(use.wasted_wakeups for use in group)
        herd = sum({use.thread_name: use.members for use in waiters}.values())
        if wakeups < _LEAST_WAKEUPS or 2 * wasted <= wakeups or herd < 2:
            continue
        methods = distinct(short(profile, profile.method_names[use.method]) for use in waiters)
        lock = short(profile, group[0].lock)
        yield Finding(
            "wasted-wakeups",
            f"Waking every waiter of the {lock} mostly wakes the wrong ones: {wasted:,} of "
            f"{wakeups:,} wake-ups ({wasted / wakeups:.0%}) went straight back to waiting, in "
            f"{listed(methods)}.",
            "Give each thing waited for its own Condition or Semaphore, and signal only that.",
            distinct(use.thread_name for use in waiters),
            list(dict.fromkeys(use.stack for use in waiters))[:3],
            (lock, methods[0]),
        )


def contention(profile: Analysis) -> Iterator[Finding]:
    hung = {(block.recording, block.stack) for cycle in deadlocks(profile) for block in cycle}
    waits = [
        wait
        for wait in lock_waits(profile)
        if wait.kind in CONTENDED_KINDS and (wait.recording, wait.stack) not in hung
    ]
    places = grouped(waits, lambda wait: (wait.recording, wait.lock, taker(profile, wait)[1]))
    # Methods that were seen waiting for one and the same object share a bottleneck.
    locks = grouped(places, lambda at: (at[0].recording, at[0].lock, _sole_lock(at) or id(at)))
    groups = [sorted(chain(*lock), key=waited_ns, reverse=True) for lock in locks]
    for group in sorted(groups, key=lambda group: -waited_ns(*group)):
        waited = waited_ns(*group)
        duration = duration_of(profile, group[0].recording)
        span = max(wait.last_ns for wait in group) - min(wait.first_ns for wait in group)
        burst = waited >= _LONG_CONTENTION_NS and waited >= span
        heavy = waited >= max(_NOTICEABLE_NS, _CONTENDED_SHARE * duration) or burst
        if heavy and wait_count(*group) >= _LEAST_WAITS:
            yield _describe_contention(profile, group, waited, duration)


def _sole_lock(waits: list[LockWait]) -> int | None:
    ids = {wait.lock_id for wait in waits if wait.sampled}
    return ids.pop() if len(ids) == 1 else None


def _describe_contention(
    profile: Analysis, waits: list[LockWait], waited: int, duration: int
) -> Finding:
    threads = distinct(wait.thread_name for wait in waits)
    methods = distinct(short(profile, taker(profile, wait)[1]) for wait in waits)
    lock = short(profile, waits[0].lock)
    stacks = list(dict.fromkeys(wait.stack for wait in waits))
    owners = holders(contended_blocks(profile, stacks[:3], threads))
    held = f", held most by {owners[0]}" if owners else ""
    percent = _share_of_their_lives(profile, waits, waited)
    lost = f"~{percent:.0f}% of their time" if percent else f"~{format_time(waited)} in all"
    frames = own_frames(profile, stacks[0])
    where = frame_place(profile, frames[0]) if frames else methods[0]
    return Finding(
        "contention",
        f"The lock of {lock} is a bottleneck: {listed(threads)} waited about "
        f"{format_time(waited)} in all for it, in {listed(methods)}, during a recording of "
        f"{format_time(duration)}.",
        "Do less while holding it, or give each thread data of its own.",
        threads,
        stacks[:3],
        (lock, methods[0]),
        headline=f"Threads wait {lost} at {where} for the lock of {lock}{held}.",
        percent=percent or None,
        follow=("--view", "blocks", "--match", lock),
    )


def _share_of_their_lives(profile: Analysis, waits: list[LockWait], waited: int) -> float:
    """0 unless each thread that waited was watched on its own. A waiter may be `worker-#`."""
    waiters, jvm = {wait.thread_name for wait in waits}, waits[0].recording
    threads = (line.thread for line in all_timelines(profile) if line.thread.recording == jvm)
    known = [each for each in threads if waiters & {each.name, _pattern(each.name)}]
    names = {name for each in known for name in (each.name, _pattern(each.name))}
    if waiters - names or any(each.members > 1 for each in known):
        return 0
    end = duration_of(profile, jvm)
    alive = sum((each.ended_ns or end) - each.started_ns for each in known)
    return 100 * waited / max(alive, waited)


def idle_pool(profile: Analysis) -> Iterator[Finding]:
    idle = {
        (wait.recording, _pattern(wait.thread_name)): wait.stack
        for wait in lock_waits(profile)
        if wait.kind == "idle"
    }
    threads = (line.thread for line in all_timelines(profile) if not line.thread.own)
    for pool in grouped(threads, lambda thread: (thread.recording, _pattern(thread.name))):
        key = pool[0].recording, _pattern(pool[0].name)
        if key in idle and (evidence := _small_tasks(profile, key[1], pool)):
            cure = "Give each task more work: a row or a batch rather than one item."
            names = distinct(thread.name for thread in pool)
            stacks = [idle[key], *_task_stacks(profile, names)]
            yield Finding("idle-pool", evidence, cure, names, stacks, key[1])


def _small_tasks(profile: Analysis, name: str, pool: list[WatchedThread]) -> str | None:
    """A pool with no work waits seldom; one with tiny tasks runs dry all the time."""
    end = duration_of(profile, pool[0].recording)
    waits = sum(thread.waited_count or 0 for thread in pool)
    cpu = sum(thread.cpu_ns or 0 for thread in pool)
    span = max(each.ended_ns or end for each in pool) - min(each.started_ns for each in pool)
    alive = sum((each.ended_ns or end) - each.started_ns for each in pool)
    if waits < max(_LEAST_TASKS, _LEAST_TASKS_A_SECOND * span / 1e9):
        return None
    if not 0 < cpu < min(_SMALL_TASK_NS * waits, alive / 2):
        return None
    workers = counted(sum(thread.members for thread in pool), "worker")
    return (
        f"The tasks of {name} are too small for a pool: its {workers} ran out of work {waits:,} "
        f"times, after {format_time(cpu / waits)} of CPU time on average, and were busy for "
        f"{cpu / alive:.0%} of their time."
    )


def _task_stacks(profile: Analysis, names: list[str]) -> list[int | None]:
    """The included code that these threads called most, if any has a stack."""
    threads = profile.data.threads
    sites = (
        s for s in site_figures(profile) if s.stack is not None and threads[s.thread].name in names
    )
    return [site.stack for site in nlargest(1, sites, key=lambda site: site.calls or 0)]


def _pattern(name: str) -> str:
    return re.sub(r"\d+", "#", name)
