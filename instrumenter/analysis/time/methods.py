"""Folds the tree of time by method."""

from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.time.figures import MethodFigures, SelfTime, Subject
from instrumenter.analysis.time.idle import idle_ns
from instrumenter.analysis.time.stack_index import StackIndex, stack_index
from instrumenter.analysis.time.tree import Tree, trees
from instrumenter.analysis.totals import plus
from instrumenter.model import WRENCH

SELF_TIMES = frozenset({"self_wall_ns", "self_cpu_ns"})
TIMES = SELF_TIMES | {"wall_ns", "cpu_ns"}


def method_figures(profile: Analysis) -> list[MethodFigures]:
    """Each method on each thread, and [wrench] and [unattributed] beside them."""
    return profile.once(_method_figures)


def _method_figures(profile: Analysis) -> list[MethodFigures]:
    return [figures for tree in trees(profile) for figures in _fold(profile, tree)]


def _fold(profile: Analysis, tree: Tree) -> list[MethodFigures]:
    data, index, same = profile.data, stack_index(profile), profile.same_method
    recording = data.recordings[data.threads[tree.seen.threads[0]].recording]
    counted = recording["config"].get("mode") != "sample"
    measured = {same[method] for method in tree.seen.measured}
    found: dict[tuple[int, Subject], MethodFigures] = {}

    def of(thread: int, subject: Subject) -> MethodFigures:
        key = thread, same[subject] if isinstance(subject, int) else subject
        if key not in found:
            # A method with time and no tally was already running when the recording began.
            calls = 0 if counted and isinstance(subject, int) else None
            found[key] = MethodFigures(thread, subject, calls, calls)
        return found[key]

    for tally in tree.seen.tallies:
        figures = of(tally.thread, tally.method)
        figures.calls, figures.thrown, figures.probe_ns = tally.calls, tally.thrown, tally.probe_ns
        if (
            tally.measured or tally.wall_ns
        ):  # all of a measured method's time, and the least that a hot one has
            figures.wall_ns, figures.cpu_ns = tally.wall_ns, tally.cpu_ns
    by_thread: defaultdict[int, list[SelfTime]] = defaultdict(list)
    for leaf in tree.leaves:
        if (subject := leaf.subject) is not None:
            by_thread[leaf.thread].append(leaf)
            figures = of(leaf.thread, subject)
            figures.self_wall_ns = (figures.self_wall_ns or 0) + leaf.wall_ns
            figures.self_cpu_ns = plus(figures.self_cpu_ns, leaf.cpu_ns)
            figures.samples += leaf.samples
            figures.idle_ns += idle_ns(profile, leaf)
            if leaf.estimated and not figures.estimated:
                figures.estimated = SELF_TIMES if subject in tree.seen.measured else TIMES
    for thread, leaves in by_thread.items():
        totals, recursive, lacks_callees = _totals(index, leaves)
        has_cpu = any(leaf.cpu_ns is not None for leaf in leaves)
        for method, (wall, cpu, probes) in totals.items():
            figures = of(thread, method)
            figures.probe_ns += probes
            if method not in measured:
                figures.wall_ns = max(figures.wall_ns or 0, wall)
                figures.cpu_ns = max(figures.cpu_ns or 0, cpu) if has_cpu else None
                figures.hot_and_flat = method not in recursive
                figures.lacks_callees = lacks_callees
                if not counted and figures.self_wall_ns is None:
                    figures.self_wall_ns, figures.self_cpu_ns = 0, 0 if has_cpu else None
    for (_, subject), figures in found.items():
        if isinstance(subject, str):
            figures.wall_ns, figures.cpu_ns = figures.self_wall_ns, figures.self_cpu_ns
        elif subject not in measured and figures.wall_ns is not None:
            figures.estimated = TIMES
    return list(found.values())


def _totals(
    index: StackIndex, leaves: list[SelfTime]
) -> tuple[dict[int, list[int]], set[int], bool]:
    """The wall, CPU and probe time below each method's outermost calls.

    Also the methods that call themselves, and whether any of the time has lost its callers.
    """
    steps = index.paths.steps
    sums: dict[int, list[int]] = {0: [0, 0, 0]}
    lacks_callees = False
    for leaf in leaves:
        if leaf.stack is None:
            continue
        missing = path = index.path_of[leaf.stack]
        while missing not in sums:
            sums[missing] = [0, 0, 0]
            missing = steps[missing][0]
        total = sums[path]
        total[0] += leaf.wall_ns
        total[1] += leaf.cpu_ns or 0
        total[2] += leaf.wall_ns if leaf.marker == WRENCH else 0
        lacks_callees |= index.rootless[path]
    totals: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    recursive, inner_calls = set(), index.recursive
    for path in sorted(sums, reverse=True)[:-1]:
        (parent, method), (wall, cpu, probes) = steps[path], sums[path]
        total = sums[parent]
        total[0] += wall
        total[1] += cpu
        total[2] += probes
        if isinstance(method, str):
            continue
        if path in inner_calls:
            recursive.add(method)
        else:
            total = totals[method]
            total[0] += wall
            total[1] += cpu
            total[2] += probes
    return totals, recursive, lacks_callees
