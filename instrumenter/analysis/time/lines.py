"""Folds the tree of time by the source lines of the included methods."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import shown_stacks
from instrumenter.analysis.shares import share_out
from instrumenter.analysis.time.idle import idle_ns
from instrumenter.analysis.time.tree import self_times
from instrumenter.analysis.totals import plus
from instrumenter.model import NO_CORE


@dataclass(slots=True)
class LineFigures:
    """A line's time, with that of the library code that it calls. No line: no sample tells."""

    method: int
    line: int | None
    wall_ns: int = 0
    cpu_ns: int | None = None
    idle_ns: int = 0
    samples: int = 0
    callees: Counter[str] = field(default_factory=Counter)  # wall time by library call


def line_figures(profile: Analysis, threads: set[int]) -> list[LineFigures]:
    """A method's lines add up to its self time."""
    frames, lines_at = profile.data.frames, profile.whole.once(_innermost_frames)
    paths, path_of = shown_stacks(profile, "folded").paths
    methods: defaultdict[int, dict[int | None, LineFigures]] = defaultdict(dict)
    unsampled: dict[int, LineFigures] = {}
    for leaf in self_times(profile):
        if leaf.thread not in threads or not isinstance(leaf.subject, int) or not leaf.wall_ns:
            continue
        method, line, callee = profile.same_method[leaf.subject], None, None
        if leaf.has_line and leaf.stack is not None and (frame := lines_at[leaf.stack]) is not None:
            line = frames[frame].line if frames[frame].line >= 0 else None
            # A crowded machine stretches a library call, and is not what the line does.
            marker = None if leaf.marker == NO_CORE else leaf.marker
            callee = marker or paths.steps[path_of[leaf.stack]][1]
        if leaf.has_line:
            figures = methods[method].setdefault(line, LineFigures(method, line))
        else:
            figures = unsampled.setdefault(method, LineFigures(method, None))
        figures.wall_ns += leaf.wall_ns
        figures.cpu_ns = plus(figures.cpu_ns, leaf.cpu_ns)
        figures.idle_ns += idle_ns(profile, leaf)
        figures.samples += leaf.samples
        if isinstance(callee, str):
            figures.callees[callee] += leaf.wall_ns
    for method, rest in unsampled.items():
        _share_unsampled(rest, list(methods[method].values()))
        lineless = methods[method].setdefault(None, LineFigures(method, None))
        lineless.wall_ns += rest.wall_ns
        lineless.cpu_ns = plus(lineless.cpu_ns, rest.cpu_ns)
        lineless.idle_ns += rest.idle_ns
    return [figures for lines in methods.values() for figures in lines.values() if figures.wall_ns]


def _share_unsampled(rest: LineFigures, known: list[LineFigures]) -> None:
    """Calls that no sample fell in are taken to be like those that one did."""
    on_cpu = share_out(rest.cpu_ns or 0, [each.cpu_ns or 0 for each in known])
    waits = [each.wall_ns - (each.cpu_ns or 0) for each in known]
    waited = share_out(rest.wall_ns - (rest.cpu_ns or 0), waits)
    for figures, cpu, wait in zip(known, on_cpu, waited, strict=True):
        figures.cpu_ns = figures.cpu_ns and figures.cpu_ns + cpu
        for callee, time in figures.callees.items():
            figures.callees[callee] += (cpu + wait) * time // figures.wall_ns
        figures.wall_ns += cpu + wait
    rest.cpu_ns = rest.cpu_ns and rest.cpu_ns - sum(on_cpu)
    rest.wall_ns -= sum(on_cpu) + sum(waited)


def _innermost_frames(profile: Analysis) -> list[int | None]:
    """For each stack, its innermost included frame."""
    frames = profile.data.frames
    found: list[int | None] = []
    for parent, frame in profile.data.stacks:
        is_included = frames[frame].method is not None
        found.append(frame if is_included else None if parent is None else found[parent])
    return found
