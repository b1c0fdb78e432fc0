"""Real stacks weighed by one metric: what exports and flame graphs draw."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from instrumenter.analysis import reasons
from instrumenter.analysis.allocations.figures import by_site
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import (
    CALLERS,
    ShownStacks,
    function_names,
    is_plumbing,
    shown_stacks,
)
from instrumenter.analysis.query import METRICS, Query, check_frames, unknown_choice
from instrumenter.analysis.time.sites import site_figures
from instrumenter.analysis.time.tree import self_times, shown_times
from instrumenter.errors import WrenchError
from instrumenter.model import OUTSIDE, UNSAMPLED

UNITS = dict(zip(METRICS, ("nanoseconds", "nanoseconds", "count", "count", "bytes"), strict=True))


class WeightedStack(NamedTuple):
    """`value` was spent at `stack` itself, or in `leaf` below it. Sums agree with the tables."""

    thread: int
    stack: int | None  # one of `stacks_for`
    leaf: str | None  # a class that was made, a marker, or a method with no stack
    value: int
    estimated: bool
    has_line: bool = True  # whether the line of its innermost frame is where it was spent


def default_metric(profile: Analysis) -> str:
    """`cpu`, unless no thread has a CPU clock."""
    return "cpu" if any(time.cpu_ns for time in self_times(profile)) else "wall"


def weighted_stacks(profile: Analysis, metric: str, query: Query) -> list[WeightedStack]:
    """The stacks on `query.thread` that have a frame or leaf that `query.match` finds."""
    if metric not in METRICS:
        raise unknown_choice("--metric", metric, METRICS)
    check_frames(query)
    threads, passes = profile.threads(query), _match_test(profile, query)
    shown, found = stacks_for(profile, query), []
    for each in _weights(profile, metric, _frames_of(profile, query), query.frames or CALLERS):
        if each.value > 0 and each.thread in threads and passes(each.stack, each.leaf):
            if each.stack is not None:
                stack = shown.of[each.stack]
                each = each if stack == each.stack else each._replace(stack=stack)
            found.append(each)
    return found


def stacks_for(profile: Analysis, query: Query) -> ShownStacks:
    return shown_stacks(profile, _frames_of(profile, query))


def _frames_of(profile: Analysis, query: Query) -> str:
    return query.frames or ("all" if "sample" in profile.modes else CALLERS)


def stack_names(profile: Analysis, shown: ShownStacks, weighted: WeightedStack) -> list[str]:
    """The functions of a weighted stack, outermost first."""
    functions = profile.whole.once(function_names)
    names = [functions[frame] for frame in reversed(shown.frames_of(weighted.stack))]
    return (names or rootless_names(weighted)) + ([weighted.leaf] if weighted.leaf else [])


def rootless_names(weighted: WeightedStack) -> list[str]:
    """What stands in for a stack that was never walked."""
    is_marker = (weighted.leaf or "").startswith("[")
    return [UNSAMPLED] if weighted.stack is None and not is_marker else []


def nothing_to_weigh(profile: Analysis, metric: str) -> WrenchError:
    if weighted_stacks(profile, metric, Query()):
        reason = "--match or --thread leaves none; --view sites lists them."
    elif metric in ("allocations", "bytes"):
        reason = reasons.why_no_allocation_stacks(profile)
    elif self_times(profile):
        reason = "This profile does not have that figure; try --metric wall."
    else:
        reason = reasons.why_no_stacks(profile)
    return WrenchError(f"No stack has any {metric} to export. {reason}")


def _weights(profile: Analysis, metric: str, frames: str, asked: str) -> Iterator[WeightedStack]:
    """With the profile's own stacks."""
    if metric in ("allocations", "bytes"):
        field = "bytes" if metric == "bytes" else "count"
        leaves = [f"new {name}" for name in profile.class_names]
        for part in profile.once(by_site):
            place = part.thread, part.stack, leaves[part.class_ref]
            yield WeightedStack(*place, getattr(part, field) or 0, field in part.estimated)
    elif metric == "calls":
        methods = profile.data.methods
        for site in site_figures(profile):
            if frames != "folded" or not is_plumbing(methods[site.method].class_name):
                leaf = profile.method_names[site.method] if site.stack is None else None
                marked = "calls" in site.estimated
                yield WeightedStack(site.thread, site.stack, leaf, site.calls or 0, marked, False)
    else:
        plain = frames in ("included", CALLERS)
        for time in shown_times(profile, asked):
            spent = (time.cpu_ns if metric == "cpu" else time.wall_ns) or 0
            leaf = time.plain_marker if plain else time.marker
            leaf = OUTSIDE if leaf is None and time.stack is None else leaf
            marked = time.estimated or (time.has_line and not plain)
            yield WeightedStack(time.thread, time.stack, leaf, spent, marked, time.has_line)


def _match_test(profile: Analysis, query: Query) -> Callable[[int | None, str | None], bool]:
    if query.match is None:
        return lambda stack, leaf: True
    matches = profile.matcher(query)
    frames = list(map(matches, profile.whole.once(function_names)))
    found: list[bool] = []
    for parent, frame in profile.data.stacks:
        found.append(frames[frame] or (parent is not None and found[parent]))
    return lambda stack, leaf: (stack is not None and found[stack]) or matches(leaf)
