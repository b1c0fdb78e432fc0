"""A typed row for each table of docs/internals/monitor-tables.md."""

from typing import NamedTuple

METERS = ("cpu_ns", "blocked_count", "blocked_ns", "waited_count", "waited_ns", "allocated_bytes")
CONTENDED_KINDS = frozenset({"monitor", "lock"})


class WatchedThread(NamedTuple):
    recording: int
    key: int
    id: int | None = None
    name: str = ""
    members: int = 1
    own: bool = False
    state: str | None = None
    started_ns: int = 0
    ended_ns: int | None = None
    partial: bool = False
    cpu_ns: int | None = None
    blocked_count: int | None = None
    blocked_ns: int | None = None
    waited_count: int | None = None
    waited_ns: int | None = None
    allocated_bytes: int | None = None


class ThreadInterval(NamedTuple):
    recording: int
    key: int
    from_ns: int
    to_ns: int
    cpu_ns: int | None = None
    blocked_count: int | None = None
    blocked_ns: int | None = None
    waited_count: int | None = None
    waited_ns: int | None = None
    allocated_bytes: int | None = None


class StateSpan(NamedTuple):
    recording: int
    key: int
    from_ns: int
    to_ns: int
    running_ns: int = 0
    blocked_ns: int = 0
    waiting_ns: int = 0


class LockWatch(NamedTuple):
    recording: int
    period_ns: int
    timed_from_ns: int | None = None
    threshold_ns: int = 0
    every_monitor: bool = False
    left_out: int = 0
    virtual_threads: int | None = None
    virtual_period_ns: int = 0
    virtual_scaled: bool = False
    virtual_hidden: bool = False


class Block(NamedTuple):
    recording: int
    time_ns: int
    wait_ns: int
    thread_id: int | None = None
    thread_name: str = ""
    kind: str = "monitor"
    lock: str = ""
    lock_id: int | None = None
    owner_id: int | None = None
    owner_name: str | None = None
    stack: int | None = None
    timed: bool = False
    ongoing: bool = False
    own: bool = False
    deadlock: int | None = None


class LockWait(NamedTuple):
    recording: int
    thread_name: str = ""
    kind: str = "monitor"
    lock: str = ""
    lock_id: int | None = None
    stack: int | None = None
    first_ns: int = 0
    last_ns: int = 0
    sampled: int = 0
    sampled_ns: int = 0
    timed: int = 0
    timed_ns: int = 0
    virtual: bool = False


class LockUse(NamedTuple):
    recording: int
    thread_name: str
    members: int
    method: int
    lock: str
    form: str
    object: int | None = None
    stack: int | None = None
    first_ns: int = 0
    last_ns: int = 0
    acquired: int = 0
    contended: int = 0
    wait_ns: int = 0
    held_ns: int | None = None
    waits: int = 0
    waited_ns: int = 0
    wakeups: int = 0
    wasted_wakeups: int = 0
    notifies: int = 0
    notify_alls: int = 0


class LockEvidence(NamedTuple):
    recording: int
    act: str
    object: int
    lock: str
    label: str | None
    thread_id: int
    thread_name: str
    held: list[int]
    held_locks: list[str]
    stack: int | None = None
    outer: int | None = None
    outer_stack: int | None = None


class GcInterval(NamedTuple):
    recording: int
    collector: str
    concurrent: bool
    from_ns: int
    to_ns: int
    collections: int = 0
    gc_ns: int = 0
    longest_ns: int | None = None
    longest_bound_ns: int | None = None
    heap_used_bytes: int | None = None
    heap_after_bytes: int | None = None
