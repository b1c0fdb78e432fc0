"""Which methods the next, narrower recording should include."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, zip_longest

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import is_plumbing
from instrumenter.analysis.time.call_tree import Node, call_tree, walk
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.time.start_up import starting_mains

_MOST_METHODS = 30
_MOST_CALLERS = 5
_LEAST_PERCENT_OF_BRANCH = 2
_LEAST_SHARE_OF_WHOLE = 0.1
# Timing such a method would cost many times what it does.
_HOT_CALLS = 50_000
_TRIVIAL_NS = 1_000


@dataclass
class Suggestion:
    """Methods are `Class.name`, which covers their overloads, as a pattern does."""

    branch: str
    percent: float
    metric: str
    include: list[str]
    exclude: dict[str, int]  # with the calls of each


@dataclass
class _Branch:
    """The deepest call that has most of an outermost method's time, and the methods near it."""

    cost: int
    callers: list[str]
    below: Counter[str]

    def methods(self) -> list[str]:
        least = self.cost * _LEAST_PERCENT_OF_BRANCH // 100
        return self.callers + [name for name, time in self.below.most_common() if time >= least]


def suggest(profile: Analysis) -> Suggestion | None:
    """None if the profile has no times."""
    roots, mains = call_tree(profile, set(profile.thread_indexes)).children, starting_mains(profile)
    # Such a main is kept only for what its included callees do.
    roots = [root for root in roots if root.key not in mains or _delegates(root)]
    # Threads that wait for each other would hide the work, unless waiting is all there is.
    on_cpu = sum(10 * (root.cpu_ns or 0) - (root.wall_ns or 0) for root in roots) >= 0

    def cost(node: Node) -> int:
        return (node.cpu_ns if on_cpu else node.wall_ns) or 0

    whole = sum(map(cost, roots))
    if not whole:
        return None
    trivial = _trivial_methods(profile)
    # A service has an outermost method for each route or job.
    dearest = sorted(filter(_holds_methods, roots), key=cost, reverse=True)
    least = sum(cost(root) for root in roots if root.key not in mains) * _LEAST_SHARE_OF_WHOLE
    heavy = [root for root in dearest if cost(root) >= max(least, 1)]
    starts = heavy or [Node("", wall_ns=whole, cpu_ns=whole, children=dearest)]
    branches = [_branch(profile, root, cost, trivial) for root in starts]
    in_turns = chain(*zip_longest(*(branch.methods() for branch in branches)))
    wanted = [name for name in dict.fromkeys(in_turns) if name is not None]
    first = branches[0]
    # Where everything is trivial, the dearest methods are still the ones to look at.
    chosen = [name for name in wanted if name not in trivial][:_MOST_METHODS]
    chosen = chosen or (wanted or list(first.below))[:_MOST_CALLERS]
    if not chosen:
        return None
    near = {name for branch in branches for name in (*branch.callers, *branch.below)}
    left_out = sorted((near & {*trivial}) - {*chosen}, key=lambda name: (-trivial[name], name))
    return Suggestion(
        branch=first.callers[-1] if first.callers else chosen[0],
        percent=100 * (first.cost if first.callers else min(first.below[chosen[0]], whole)) / whole,
        metric=("CPU time" if on_cpu else "wall time")
        + " after start-up" * bool(mains - {root.key for root in roots}),
        include=chosen,
        exclude={name: trivial[name] for name in left_out[:_MOST_METHODS]},
    )


def _delegates(root: Node) -> bool:
    below = sum(child.cpu_ns or 0 for child in root.children if _holds_methods(child))
    return 2 * below > (root.cpu_ns or 0)


def _branch(
    profile: Analysis, root: Node, cost: Callable[[Node], int], trivial: dict[str, int]
) -> _Branch:
    path = [root]
    while heavy := [
        child
        for child in path[-1].children
        if 2 * cost(child) > cost(root) and _holds_methods(child)
    ]:
        path.append(heavy[0])
    while _name(profile, path[-1]) in trivial and len(path) > 1:
        path.pop()
    below = Counter[str]()
    for _, node in walk(path[-1]):
        if name := _name(profile, node):
            below[name] += cost(node)
    callers = [name for node in path if (name := _name(profile, node))]
    return _Branch(cost(path[-1]), callers[-_MOST_CALLERS:], below)


def _trivial_methods(profile: Analysis) -> dict[str, int]:
    """With the calls of each."""
    calls, times = Counter[str](), Counter[str]()
    for figures in method_figures(profile):
        if name := _name(profile, Node(figures.method)):
            calls[name] += figures.calls or 0
            times[name] += figures.wall_ns or 0
    return {
        name: count
        for name, count in calls.items()
        if count >= _HOT_CALLS and times[name] < _TRIVIAL_NS * count
    }


def _holds_methods(node: Node) -> bool:
    return isinstance(node.key, int) or bool(node.children)


def _name(profile: Analysis, node: Node) -> str | None:
    """None for a marker, and for a proxy, whose name may differ in the next run."""
    if isinstance(node.key, str):
        return None
    method = profile.data.methods[node.key]
    return None if is_plumbing(method.class_name) else f"{method.class_name}.{method.name}"
