"""Which methods the next, narrower recording should include."""

from collections import Counter
from dataclasses import dataclass

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.time.call_tree import Node, call_tree, walk
from instrumenter.analysis.time.methods import method_figures

_MOST_METHODS = 30
_MOST_CALLERS = 5
_LEAST_PERCENT_OF_BRANCH = 2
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


def suggest(profile: Analysis) -> Suggestion | None:
    """None if the profile has no times."""
    root = call_tree(profile, set(profile.thread_indexes))
    # Threads that wait for each other would hide the work, unless waiting is all there is.
    on_cpu = (root.cpu_ns or 0) * 10 >= (root.wall_ns or 0)

    def cost(node: Node) -> int:
        return (node.cpu_ns if on_cpu else node.wall_ns) or 0

    def name(method: int) -> str:
        return f"{profile.data.methods[method].class_name}.{profile.data.methods[method].name}"

    if not cost(root):
        return None
    path = [root]
    while heavy := [
        child
        for child in path[-1].children
        if 2 * cost(child) > cost(root) and (isinstance(child.key, int) or child.children)
    ]:
        path.append(heavy[0])
    calls, times = Counter[str](), Counter[str]()
    for figures in method_figures(profile):
        if isinstance(figures.method, int):
            calls[name(figures.method)] += figures.calls or 0
            times[name(figures.method)] += figures.wall_ns or 0
    trivial = {each for each, count in calls.items() if count >= _HOT_CALLS}
    trivial = {each for each in trivial if times[each] < _TRIVIAL_NS * calls[each]}
    while isinstance(key := path[-1].key, int) and name(key) in trivial and len(path) > 2:
        path.pop()

    below = Counter[str]()
    for _, node in walk(path[-1]):
        if isinstance(node.key, int):
            below[name(node.key)] += cost(node)
    callers = [name(node.key) for node in path if isinstance(node.key, int)][-_MOST_CALLERS:]
    least = cost(path[-1]) * _LEAST_PERCENT_OF_BRANCH // 100
    ranked = [each for each, time in below.most_common() if time >= least]
    chosen = [each for each in dict.fromkeys(callers + ranked) if each not in trivial]
    # Where everything is trivial, the dearest methods are still the ones to look at.
    chosen = chosen[:_MOST_METHODS] or (callers + ranked or list(below))[:_MOST_CALLERS]
    if not chosen:
        return None
    left_out = sorted(
        (trivial & {*below, *callers}) - {*chosen}, key=lambda each: (-calls[each], each)
    )
    return Suggestion(
        branch=callers[-1] if callers else chosen[0],
        percent=100
        * (cost(path[-1]) if callers else min(below[chosen[0]], cost(root)))
        / cost(root),
        metric="CPU time" if on_cpu else "wall time",
        include=chosen,
        exclude={each: calls[each] for each in left_out[:_MOST_METHODS]},
    )
