"""A row for each class of lock and the method that takes it."""

from collections import Counter, defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.locks.waits import (
    coverage_notes,
    lock_waits,
    taker,
    virtual_coverage_notes,
    wait_count,
    waited_ns,
    why_no_waits,
)
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.analysis.totals import known_sum
from instrumenter.model import class_name
from instrumenter.model.monitors import CONTENDED_KINDS, LockUse, LockWait, LockWatch
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View

_SIGNALS = ("waits", "waited_ns", "wakeups", "wasted_wakeups", "notifies", "notify_alls")
_EXPLICIT_FORMS = ("lock", "read")
_WAIT_UNSEEN_FORMS = ("method", "collection")


def _rows(profile: Analysis, query: Query) -> list[Row]:
    keeps = searcher(query.thread, "--thread")
    groups: defaultdict[tuple[str, str], tuple[list[LockUse], list[LockWait]]]
    groups = defaultdict(lambda: ([], []))
    explicit = set()
    for use in profile.table("lock_uses", LockUse):
        if use.form in _EXPLICIT_FORMS:
            explicit.add(use.method)
        if keeps(use.thread_name):
            groups[use.lock, profile.method_names[use.method]][0].append(use)
    for wait in lock_waits(profile):
        if wait.kind in CONTENDED_KINDS and keeps(wait.thread_name):
            index, method = taker(profile, wait)
            # The probes have measured these already.
            if not (wait.kind == "lock" and index in explicit and ".locks." in wait.lock):
                groups[wait.lock, method][1].append(wait)
    return [
        {"lock": class_name(lock), "method": method}
        | (_traced(profile, uses, waits) if uses else _untraced(waits))
        for (lock, method), (uses, waits) in groups.items()
    ]


def _untraced(waits: list[LockWait]) -> Row:
    by_thread = grouped(waits, lambda wait: wait.thread_name)
    threads = Counter({own[0].thread_name: wait_count(*own) for own in by_thread})
    return {
        "acquired": None,
        "contended": wait_count(*waits),
        "wait_ns": waited_ns(*waits),
        "held_ns": None,
        "threads": dict(threads.most_common()),
        "estimated_fields": {"contended", "wait_ns"},
    }


def _traced(profile: Analysis, uses: list[LockUse], waits: list[LockWait]) -> Row:
    fields = ("acquired", "contended", "wait_ns", "held_ns", *_SIGNALS)
    row: Row = {name: known_sum(getattr(use, name) for use in uses) for name in fields}
    marks = {"held_ns"} if any(use.held_ns is None for use in uses) else set()
    forms = {use.form for use in uses}
    all_timed = _every_wait_timed(profile, {use.recording for use in uses})
    probed = forms.isdisjoint(_WAIT_UNSEEN_FORMS)
    exact = [wait for wait in waits if all_timed and not wait.virtual]
    # The recorder misses most waits of virtual threads, so those need probes or samples.
    sampled = [wait for wait in waits if (not probed if wait.virtual else not all_timed)]
    count = sum(wait.timed for wait in exact) + wait_count(*sampled)
    time = sum(wait.timed_ns for wait in exact) + waited_ns(*sampled)
    if not probed and (sampled or not all_timed):
        marks |= {"contended", "wait_ns"}
    row["contended"], row["wait_ns"] = max(row["contended"], count), max(row["wait_ns"], time)
    if "wait_ns" in marks and not profile.table("lock_watch", LockWatch):
        row["contended"] = row["wait_ns"] = None
    if "lock" in forms and not uses[0].lock.startswith("java."):
        # Whether such a lock was taken is inferred from the other threads' probes.
        marks |= {"contended", "wait_ns"}
    if forms == {"collection"} and row["held_ns"] is not None:
        # The probes time the whole call.
        row["held_ns"] = max(0, row["held_ns"] - time)
    threads: Counter[str] = Counter()
    for use in uses:
        threads[use.thread_name] += use.acquired
    return row | {"threads": dict(threads.most_common()), "estimated_fields": marks}


def _every_wait_timed(profile: Analysis, jvms: set[int]) -> bool:
    watches = profile.table("lock_watch", LockWatch)
    timed = {w.recording for w in watches if w.timed_from_ns == 0 and w.every_monitor}
    return all(jvm in timed and profile.data.recordings[jvm]["state"] == "final" for jvm in jvms)


def _is_traced(profile: Analysis) -> bool:
    return any(recording["config"].get("locks") == "trace" for recording in profile.recordings)


def _notes(profile: Analysis, _: Query, rows: list[Row]) -> list[str]:
    if all(row["acquired"] is not None for row in rows):
        return []
    note = (
        "A row without `acquired` is a wait in a method that is not included."
        if _is_traced(profile)
        else "Only waits were watched. `locks: trace` counts every acquisition and times the holds."
    )
    return [note, *virtual_coverage_notes(profile)]


def _why_empty(profile: Analysis) -> str:
    if _is_traced(profile):
        advice = "No included method took a lock, and no thread was seen waiting. Widen --include."
        return " ".join([advice, *coverage_notes(profile)])
    return why_no_waits(profile)


def _next_step(_: Query, row: Row) -> NextStep | None:
    return NextStep("Single waits", ("--view", "blocks")) if row["contended"] else None


VIEW = View(
    name="locks",
    title="Locks",
    columns=(
        Column("lock", "name", "lock"),
        Column("method", "name", "method"),
        Column("acquired", "count", "acquired"),
        Column("contended", "count", "contended", spare=1),
        Column("wait_ns", "time", "wait"),
        Column("held_ns", "time", "held", spare=2),
        Column("waits", "count", "wait()", spare=4, quiet=True),
        Column("waited_ns", "time"),
        Column("wakeups", "count"),
        Column("wasted_wakeups", "count"),
        Column("notifies", "count", "notify", spare=5, quiet=True),
        Column("notify_alls", "count", "notifyAll", spare=5, quiet=True),
        Column("threads", "threads", "threads", spare=6),
        *ESTIMATE_COLUMNS,
    ),
    name_field="lock",
    rows=_rows,
    why_empty=_why_empty,
    sort=("wait_ns", "held_ns"),
    options=frozenset({"thread", "route", "many_requests"}),
    notes=_notes,
    next_step=_next_step,
)
