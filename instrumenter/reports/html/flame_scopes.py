"""The choices of a flame graph's thread filter: all, a JVM, a pool or one thread."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from instrumenter.reports.html.flame_stacks import FlameStacks
from instrumenter.views.cells import printable

MOST_SCOPES = 40

Member = tuple[int, int]  # a side of the comparison, and a thread of it


class Scope(NamedTuple):
    label: str
    kind: str  # all, jvm, pool or thread
    members: frozenset[Member]


def scopes_of(sides: Sequence[FlameStacks], metric: str) -> tuple[list[Scope], int]:
    """The heaviest scopes by this metric, and how many were left out.

    Threads of one name are one scope, in whichever JVM or side they ran.
    """
    # A thread with none of this metric still adds its calls to the frames.
    totals = {
        (side, thread): total
        for side, stacks in enumerate(sides)
        for thread, total in (
            dict.fromkeys(stacks.totals("calls"), 0) | stacks.totals(metric)
        ).items()
    }
    if not any(totals.values()):
        return [], 0
    groups: defaultdict[tuple[str, str], set[Member]] = defaultdict(set)
    for side, thread in totals:
        profile = sides[side].profile
        row = profile.data.threads[thread]
        name = printable(row.name) or "(unnamed)"
        groups["thread", name].add((side, thread))
        groups["pool", re.sub(r"\d+$", "*", name)].add((side, thread))
        if len(sides) == 1 and len(profile.jvms) > 1:
            groups["jvm", printable(profile.jvm_label(row.recording))].add((side, thread))
    named = {frozenset(members) for (kind, _), members in groups.items() if kind == "thread"}
    scopes = [
        Scope(label, kind, frozenset(members))
        for (kind, label), members in groups.items()
        if (kind != "pool" or members not in named) and any(map(totals.get, members))
    ]
    scopes.sort(key=lambda scope: (-sum(map(totals.__getitem__, scope.members)), scope.label))
    # Threads that idle have the most wall time, so those with the most CPU time keep a place too.
    cpu = [stacks.totals("cpu") for stacks in sides]
    busiest = sorted(scopes, key=lambda scope: -sum(cpu[s].get(t, 0) for s, t in scope.members))
    chosen = list(dict.fromkeys([*busiest[: MOST_SCOPES // 2], *scopes]))[:MOST_SCOPES]
    kept = [scope for scope in scopes if scope in chosen]
    return [Scope("All threads", "all", frozenset(totals)), *kept], len(scopes) - len(kept)
