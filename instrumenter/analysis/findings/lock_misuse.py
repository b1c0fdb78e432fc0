"""Locks that guard less, or more, than their authors think."""

from collections import defaultdict
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import (
    Finding,
    distinct,
    evidence_of,
    listed,
    place,
    short,
)
from instrumenter.analysis.grouping import grouped
from instrumenter.model.monitors import LockEvidence


def split_lock(profile: Analysis) -> Iterator[Finding]:
    changes = defaultdict(list)
    for change in evidence_of(profile, "change"):
        changes[change.recording, change.object].append(change)
    for action in evidence_of(profile, "check-then-act"):
        for change in changes[action.recording, action.object]:
            # Two locks of one class may be stripes, each for its own keys.
            guarded = set(action.held_locks) & set(change.held_locks)
            if change.thread_id != action.thread_id and not guarded:
                yield _describe_split(profile, action, change)


def _describe_split(profile: Analysis, action: LockEvidence, change: LockEvidence) -> Finding:
    guard = listed(short(profile, name) for name in action.held_locks)
    places = place(profile, action.stack), place(profile, change.stack)
    return Finding(
        "split-lock",
        f"One {short(profile, action.lock)} is guarded by two different locks: "
        f"{action.thread_name} checks and then changes it in {places[0]} under the lock of "
        f"{guard}, while {change.thread_name} changes it in {places[1]} without that lock, "
        "and so can come between the check and the change.",
        "Synchronize on the collection itself, or use a concurrent one with an atomic method.",
        distinct((action.thread_name, change.thread_name)),
        [action.stack, change.stack],
        places[0],
        headline=f"One {short(profile, action.lock)} is guarded by two different locks, in "
        f"{places[0]} and in {places[1]}.",
    )


def shared_constant_lock(profile: Analysis) -> Iterator[Finding]:
    for uses in grouped(evidence_of(profile, "constant"), lambda use: (use.recording, use.object)):
        if len(uses) < 2:
            continue
        what = "interned string" if uses[0].lock == "java.lang.String" else "cached box"
        places = [place(profile, use.stack) for use in uses]
        yield Finding(
            "shared-constant-lock",
            f"Unrelated classes synchronize on the {what} {uses[0].label}, which is one object "
            f"for the whole JVM, so they block each other: {listed(places)}.",
            "Give each class a private final Object to lock.",
            distinct(use.thread_name for use in uses),
            [use.stack for use in uses],
            frozenset(places),
        )
