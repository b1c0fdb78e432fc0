"""Real stacks weighed by one metric: what exports and flame graphs draw."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from instrumenter.analysis import reasons
from instrumenter.analysis.allocations.figures import by_site
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import METRICS, Query, unknown_choice
from instrumenter.analysis.time.sites import site_figures
from instrumenter.analysis.time.tree import self_times
from instrumenter.errors import WrenchError
from instrumenter.model import NATIVE_CODE, UNSAMPLED, frame_name

UNITS = dict(zip(METRICS, ("nanoseconds", "nanoseconds", "count", "count", "bytes"), strict=True))


class WeightedStack(NamedTuple):
    """`value` was spent at `stack` itself, or in `leaf` below it. Sums agree with the tables."""

    thread: int
    stack: int | None
    leaf: str | None  # a class that was made, a marker, or a method with no stack
    value: int
    estimated: bool


def function_names(profile: Analysis) -> list[str]:
    """For each frame, its method: with parameters if it is included, so overloads stay apart."""
    return [
        profile.method_names[frame.method]
        if frame.method is not None
        else frame_name(frame)
        if frame.line == NATIVE_CODE or not frame.class_name
        else f"{frame.class_name}.{frame.name}"
        for frame in profile.data.frames
    ]


def default_metric(profile: Analysis) -> str:
    """`cpu`, unless no thread has a CPU clock."""
    return "cpu" if any(time.cpu_ns for time in self_times(profile)) else "wall"


def weighted_stacks(profile: Analysis, metric: str, query: Query) -> list[WeightedStack]:
    """The stacks on `query.thread` that have a frame or leaf that `query.match` finds."""
    if metric not in METRICS:
        raise unknown_choice("--metric", metric, METRICS)
    threads, passes = profile.threads(query), _match_test(profile, query)
    return [
        WeightedStack(thread, stack, leaf, value, estimated)
        for thread, stack, leaf, value, estimated in _weights(profile, metric)
        if value is not None and value > 0 and thread in threads and passes(stack, leaf)
    ]


def stack_names(profile: Analysis, weighted: WeightedStack) -> list[str]:
    """The functions of a weighted stack, outermost first."""
    functions = profile.whole.once(function_names)
    names = [functions[frame] for frame in reversed(profile.data.frames_of(weighted.stack))]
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


def _weights(
    profile: Analysis, metric: str
) -> Iterator[tuple[int, int | None, str | None, int | None, bool]]:
    if metric in ("allocations", "bytes"):
        field = "bytes" if metric == "bytes" else "count"
        leaves = [f"new {name}" for name in profile.class_names]
        for part in profile.once(by_site):
            value = getattr(part, field)
            yield part.thread, part.stack, leaves[part.class_ref], value, field in part.estimated
        return

    if metric == "calls":
        for site in site_figures(profile):
            marked = "calls" in site.estimated
            leaf = profile.method_names[site.method] if site.stack is None else None
            yield site.thread, site.stack, leaf, site.calls, marked
        return
    for time in self_times(profile):
        spent = time.cpu_ns if metric == "cpu" else time.wall_ns
        yield time.thread, time.stack, time.marker, spent, time.estimated


def _match_test(profile: Analysis, query: Query) -> Callable[[int | None, str | None], bool]:
    if query.match is None:
        return lambda stack, leaf: True
    matches = profile.matcher(query)
    frames = list(map(matches, profile.whole.once(function_names)))
    found: list[bool] = []
    for parent, frame in profile.data.stacks:
        found.append(frames[frame] or (parent is not None and found[parent]))
    return lambda stack, leaf: (stack is not None and found[stack]) or matches(leaf)
