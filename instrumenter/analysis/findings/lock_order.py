"""Deadlocks that happened, and orders of locking that allow one."""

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
from instrumenter.analysis.locks.waits import deadlocks, taker
from instrumenter.model.monitors import LockEvidence

_CURE = "Take the locks in one fixed order everywhere, or under one outer lock."
_LONGEST_CYCLE = 8
_MOST_STEPS = 300_000


def deadlock(profile: Analysis) -> Iterator[Finding]:
    for cycle in deadlocks(profile):
        threads = [block.thread_name for block in cycle]
        steps = "; ".join(
            f"{block.thread_name} waits in {short(profile, taker(profile, block)[1])} for the "
            f"{short(profile, block.lock)} that {block.owner_name} holds"
            for block in cycle
        )
        evidence = f"{listed(threads)} {'is' if len(cycle) == 1 else 'are'} deadlocked: {steps}."
        stacks = [block.stack for block in cycle]
        headline = f"{listed(threads)} are deadlocked."
        yield Finding("deadlock", evidence, _CURE, threads, stacks, (*threads, *stacks), headline)


def lock_order(profile: Analysis) -> Iterator[Finding]:
    hung = {(c[0].recording, frozenset(b.thread_id for b in c)) for c in deadlocks(profile)}
    for nests in grouped(evidence_of(profile, "nest"), lambda nest: nest.recording):
        for cycle in _cycles(nests):
            if (cycle[0].recording, frozenset(nest.thread_id for nest in cycle)) not in hung:
                yield _describe(profile, cycle)


def _cycles(nests: list[LockEvidence]) -> Iterator[list[LockEvidence]]:
    """Chains of nested locks that close, each link by another thread with no lock in common."""
    inside = defaultdict(list)
    for nest in nests:
        inside[nest.outer].append(nest)
    # Breadth first, so that the short cycles are found before the steps run out.
    chains = [[nest] for nest in nests if nest.object > (nest.outer or 0)]
    steps = 0
    for chain in chains:
        threads = {nest.thread_id for nest in chain}
        held = {lock for nest in chain for lock in nest.held}
        start = chain[0].outer or 0
        for nest in inside[chain[-1].object]:
            if (steps := steps + 1) > _MOST_STEPS:
                return
            if nest.thread_id in threads or not held.isdisjoint(nest.held):
                continue
            if nest.object == start:
                yield [*chain, nest]
            elif nest.object > start and len(chain) + 1 < _LONGEST_CYCLE:
                chains.append([*chain, nest])


def _describe(profile: Analysis, cycle: list[LockEvidence]) -> Finding:
    names = {
        nest.object: f"{short(profile, nest.lock)} {'ABCDEFGH'[(index + 1) % len(cycle)]}"
        for index, nest in enumerate(cycle)
    }
    steps = "; ".join(
        f"{nest.thread_name} took {names[nest.outer or 0]} and then {names[nest.object]} in "
        + place(profile, nest.stack)
        for nest in cycle
    )
    order = "in opposite orders" if len(cycle) == 2 else "in a circle"
    return Finding(
        "lock-order",
        f"Threads take the same locks {order}, so they can deadlock: {steps}.",
        _CURE,
        distinct(nest.thread_name for nest in cycle),
        [nest.stack for nest in cycle],
        frozenset((place(profile, n.outer_stack), place(profile, n.stack)) for n in cycle),
        headline=f"Threads take the same locks {order}, so they can deadlock.",
    )
