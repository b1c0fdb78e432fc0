"""The methods that take most of the time, each at its dearest line."""

from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import Finding, frame_place, own_frames, short
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.routes.totals import route_names
from instrumenter.analysis.time.figures import MethodFigures, SelfTime
from instrumenter.analysis.time.idle import idle_ns
from instrumenter.analysis.time.lines import LineFigures, line_figures
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.time.start_up import starting_mains
from instrumenter.analysis.time.tree import self_times
from instrumenter.analysis.totals import known_sum
from instrumenter.model import OVERFLOW
from instrumenter.model.units import format_time

KIND = "hot-line"
LEAST_PERCENT = 15
LEAST_NS = 100_000_000


def hot_line(profile: Analysis) -> Iterator[Finding]:
    """Shares are those of the view `methods`: of all self wall time that was not idle."""
    whole = busy_ns(method_figures(profile))
    own = (part for part in method_figures(profile) if isinstance(part.method, int))
    methods = grouped(own, lambda part: profile.same_method[int(part.method)])
    # A service's start-up comes last, and cannot hide what its requests cost.
    mains = profile.once(starting_mains)
    starts = [parts for parts in methods if profile.same_method[int(parts[0].method)] in mains]
    work = [parts for parts in methods if all(parts is not start for start in starts)]
    for group, of in ((work, whole - sum(map(busy_ns, starts))), (starts, whole)):
        for parts in sorted(group, key=busy_ns, reverse=True):
            if busy_ns(parts) < max(LEAST_NS, of * LEAST_PERCENT / 100):
                break
            if finding := _describe(profile, parts, 100 * busy_ns(parts) / whole):
                yield finding


def busy_ns(parts: list[MethodFigures]) -> int:
    return sum((part.self_wall_ns or 0) - part.idle_ns for part in parts)


def _describe(profile: Analysis, parts: list[MethodFigures], percent: float) -> Finding | None:
    method = profile.same_method[int(parts[0].method)]
    name = short(profile, profile.method_names[method])
    leaves = [
        leaf
        for leaf in self_times(profile)
        if isinstance(leaf.subject, int) and profile.same_method[leaf.subject] == method
    ]
    stack = _dearest_stack(profile, leaves)
    # Below a marker is a wait for a core or a collector, which the line did not ask for.
    asleep = (
        leaf.wall_ns - leaf.cpu_ns - idle_ns(profile, leaf)
        for leaf in leaves
        if leaf.cpu_ns is not None and not leaf.marker
    )
    waits = 2 * sum(asleep) > busy_ns(parts)
    if waits and OVERFLOW in profile.stack(stack):
        return None  # without its library frames, a wait cannot be told from idleness
    lines = [each for each in profile.once(_all_lines) if each.method == method]
    dearest = max(lines, key=lambda each: each.wall_ns - each.idle_ns)
    if 2 * dearest.idle_ns > dearest.wall_ns:
        return None  # the rest of an idle line is the wait for a core after each pause
    frames = own_frames(profile, stack)
    # The line of a timed call is only where its method begins.
    has_line = any(leaf.has_line and leaf.stack == stack for leaf in leaves)
    text = frame_place(profile, frames[0]) if frames and has_line else name
    text += f" takes ~{percent:.0f}% of the time"
    if method in profile.once(starting_mains) and route_names(profile):
        text += " to start the service"
    calls = known_sum(part.calls for part in parts) or 0
    if calls > 1 and "sample" not in profile.modes:
        text += f" in {calls:,} calls"
    if callee := _library_call(profile, lines):
        text += f", mostly {'waiting ' * waits}in {callee}"
    callers = [each for each in frames if each[:2] != frames[0][:2]]
    if callers:
        text += f"; its main caller is {frame_place(profile, callers[0])}"
    threads = sorted(parts, key=lambda part: -busy_ns([part]))
    return Finding(
        KIND,
        f"{text}. Its self time is ~{format_time(busy_ns(parts))}.",
        "Wait less often, or do the waits side by side."
        if waits
        else "Call it less often, or make that line cheaper.",
        list(dict.fromkeys(profile.data.threads[part.thread].name for part in threads)),
        [stack],
        method,
        headline=f"{text}.",
        percent=percent,
        follow=("--view", "sites" if callers else "lines", "--match", name),
    )


def _dearest_stack(profile: Analysis, leaves: list[SelfTime]) -> int | None:
    """Of the dearest line, and then of its dearest caller."""
    stacks: Counter[int | None] = Counter()
    for leaf in [leaf for leaf in leaves if leaf.has_line] or leaves:
        stacks[leaf.stack] += leaf.wall_ns - idle_ns(profile, leaf)
    places = {stack: own_frames(profile, stack)[:2] for stack in stacks}
    chosen = list(stacks)
    for depth in (1, 2):
        alike = grouped(chosen, {stack: (*places[stack][:depth],) for stack in chosen}.get)
        chosen = max(alike, key=lambda group: sum(stacks[stack] for stack in group))
    return max(chosen, key=stacks.__getitem__)


def _library_call(profile: Analysis, lines: list[LineFigures]) -> str | None:
    """The one that has over half of the method's self time, if any has."""
    callees = sum((each.callees for each in lines), Counter[str]())
    for callee, time in callees.most_common(1):
        if 2 * time > sum(each.wall_ns for each in lines) and not callee.endswith("]"):
            return short(profile, callee)
    return None


def _all_lines(profile: Analysis) -> list[LineFigures]:
    return line_figures(profile, set(profile.thread_indexes))
