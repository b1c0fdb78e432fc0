"""Folds the tree of time by site, and shares a hot method's exact count among its sites."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.shares import share_out
from instrumenter.analysis.time.figures import SelfTime, SiteFigures
from instrumenter.analysis.time.stack_index import StackIndex, stack_index
from instrumenter.analysis.time.tree import trees
from instrumenter.model import Site, Tally

_EXACT: frozenset[str] = frozenset()
_ESTIMATED = frozenset({"calls", "wall_ns", "cpu_ns"})
_LEAST_WALKED_PART = 5

_Times = dict[int | None, tuple[int, int, int]]  # by caller's stack: a stack, wall and CPU time


def site_figures(profile: Analysis) -> list[SiteFigures]:
    return profile.once(_site_figures)


def _site_figures(profile: Analysis) -> list[SiteFigures]:
    data, index = profile.data, stack_index(profile)
    weights: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for site in data.sites:
        if site.weight:
            weights[data.threads[site.thread].recording, site.method][site.stack] += site.weight
    found = []
    for seen, leaves in trees(profile):
        recording = data.threads[seen.threads[0]].recording
        mode = data.recordings[recording]["config"].get("mode")
        if mode == "count":
            continue
        walked: defaultdict[tuple[int, int], list[Site]] = defaultdict(list)
        for site in seen.sites:
            if site.method in seen.measured:
                found.append(SiteFigures(*site[:6], _EXACT))
            else:
                walked[site.thread, site.method].append(site)
        hot = {(t.thread, t.method): t for t in seen.tallies if t.method not in seen.measured}
        if not hot and not seen.samples:
            continue
        times = _times_by_caller(index, leaves, seen.measured)
        no_clock = {leaf.thread for leaf in leaves if leaf.cpu_ns is None}
        for key in sorted(hot.keys() | times.keys()):
            everywhere = weights.get((recording, key[1]), Counter[int]())
            if profile.routes is not None and key in hot:
                everywhere = _likely_stacks(hot[key], walked[key], times.get(key, {})) or everywhere
            calls = _calls_by_stack(hot.get(key), walked[key], everywhere)
            uncounted = None if mode == "sample" else 0
            for stack, count, wall, cpu in _join(index, calls, times.get(key, {}), uncounted):
                known = cpu if wall and key[0] not in no_clock else None
                found.append(SiteFigures(*key, stack, count, wall or None, known, _ESTIMATED))
    return found


def _times_by_caller(
    index: StackIndex, leaves: list[SelfTime], measured: frozenset[int]
) -> dict[tuple[int, int], _Times]:
    """For each thread and method that is not measured, the time at and below its calls."""
    parents = index.parents
    sums: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
    for leaf in leaves:
        if leaf.stack is not None and leaf.method is not None:
            own = sums[leaf.thread]
            level: int | None = leaf.stack
            while level is not None and level not in own:
                own[level] = [0, 0]
                level = parents[level]
            own[leaf.stack][0] += leaf.wall_ns
            own[leaf.stack][1] += leaf.cpu_ns or 0
    found: defaultdict[tuple[int, int], _Times] = defaultdict(dict)
    for thread, own in sums.items():
        for stack in sorted(own, reverse=True):
            (wall, cpu), caller, method = own[stack], parents[stack], index.methods_at[stack]
            if caller is not None:
                own[caller][0] += wall
                own[caller][1] += cpu
            if method is not None and method not in measured:
                # A call's own line changes as it runs, so its caller's stack stands for it.
                _, more_wall, more_cpu = found[thread, method].get(caller, (0, 0, 0))
                found[thread, method][caller] = stack, wall + more_wall, cpu + more_cpu
    return found


def _likely_stacks(tally: Tally, walked: list[Site], times: _Times) -> Counter[int]:
    """One route reaches a method in few ways, so whatever was seen of them stands for all."""
    seen = {site.stack: site.weight + site.measured for site in walked}
    seen = seen if any(seen.values()) else {stack: wall for stack, wall, _ in times.values()}
    return +Counter(dict(zip(seen, share_out(tally.calls, list(seen.values())), strict=True)))


def _calls_by_stack(
    tally: Tally | None, walked: list[Site], everywhere: Counter[int]
) -> dict[int | None, int]:
    """The measured calls, and the rest of the exact count shared out by the random walks."""
    calls: Counter[int | None] = Counter({site.stack: site.measured for site in walked})
    rest = tally.calls - calls.total() if tally else 0
    if rest > 0:
        weights = {site.stack: site.weight for site in walked if site.weight} or everywhere
        # A plain method stopped walking, and early walks say little of the calls long after.
        covered = everywhere.total() * _LEAST_WALKED_PART >= rest
        known = rest if covered else min(sum(weights.values()), rest)
        calls.update(dict(zip(weights, share_out(known, list(weights.values())), strict=True)))
        calls[None] = rest - known
    return {stack: count for stack, count in calls.items() if count}


def _join(
    index: StackIndex, calls: dict[int | None, int], times: _Times, uncounted: int | None
) -> Iterator[tuple[int | None, int | None, int, int]]:
    """Each site's stack, calls, wall time and CPU time."""
    total = sum(calls.values())
    if not calls or 2 * calls.get(None, 0) > total:
        # Samples tell each stack's time, but the few calls that were walked are not its count.
        entries = {index.parents[stack]: stack for stack in calls if stack is not None}
        for caller, (stack, wall, cpu) in times.items():
            yield entries.get(caller, stack), None if calls else uncounted, wall, cpu
        if calls:
            yield None, total, 0, 0
        return
    times = dict(times)
    for at, count in calls.items():
        _, wall, cpu = (0, 0, 0) if at is None else times.pop(index.parents[at], (0, 0, 0))
        yield at, count, wall, cpu
    for stack, wall, cpu in times.values():  # stacks that samples found, and no walk did
        yield stack, None, wall, cpu
