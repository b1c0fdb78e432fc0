"""Folds the tree of time by function, library and native ones too."""

import dataclasses
from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import is_plumbing, shown_stacks
from instrumenter.analysis.time.figures import MethodFigures, Subject
from instrumenter.analysis.time.idle import idle_ns
from instrumenter.analysis.time.methods import SELF_TIMES, TIMES, method_figures
from instrumenter.analysis.time.stack_index import repeating
from instrumenter.analysis.time.tree import shown_times
from instrumenter.analysis.totals import plus
from instrumenter.model import OUTSIDE


def function_figures(profile: Analysis, frames: str) -> list[MethodFigures]:
    """An included method keeps its calls and totals. Only samples can tell what is its very own."""
    paths, path_of = shown_stacks(profile, frames).paths
    found: dict[tuple[int, Subject], MethodFigures] = {}
    for figures in method_figures(profile):
        method = figures.method
        if isinstance(method, int) and not (
            frames == "folded" and is_plumbing(profile.data.methods[method].class_name)
        ):
            found[figures.thread, profile.same_method[method]] = dataclasses.replace(
                figures,
                self_wall_ns=figures.self_wall_ns and 0,
                self_cpu_ns=figures.self_cpu_ns and 0,
                estimated=figures.estimated | SELF_TIMES,
                samples=0,
                idle_ns=0,
            )

    def of(thread: int, subject: Subject) -> MethodFigures:
        if (thread, subject) not in found:
            found[thread, subject] = MethodFigures(thread, subject, self_wall_ns=0, estimated=TIMES)
        return found[thread, subject]

    below: defaultdict[int, dict[int, tuple[int, int | None]]] = defaultdict(dict)
    for leaf in shown_times(profile, frames):
        path = 0 if leaf.stack is None else path_of[leaf.stack]
        if leaf.marker or not path:
            path = paths.child(path, leaf.marker or OUTSIDE)
        figures = of(leaf.thread, paths.steps[path][1])
        figures.self_wall_ns = (figures.self_wall_ns or 0) + leaf.wall_ns
        figures.self_cpu_ns = plus(figures.self_cpu_ns, leaf.cpu_ns)
        figures.samples += leaf.samples
        figures.idle_ns += idle_ns(profile, leaf)
        sums, level = below[leaf.thread], path
        while level and level not in sums:
            sums[level], level = (0, None), paths.steps[level][0]
        sums[path] = sums[path][0] + leaf.wall_ns, plus(sums[path][1], leaf.cpu_ns)
    inner_calls = repeating(paths)
    for thread, sums in below.items():
        for path in sorted(sums, reverse=True):
            (parent, subject), (wall, cpu) = paths.steps[path], sums[path]
            if parent:
                sums[parent] = sums[parent][0] + wall, plus(sums[parent][1], cpu)
            if isinstance(subject, str) and path not in inner_calls:
                figures = of(thread, subject)
                figures.wall_ns = (figures.wall_ns or 0) + wall
                figures.cpu_ns = plus(figures.cpu_ns, cpu)
                figures.self_cpu_ns = plus(figures.self_cpu_ns, cpu and 0)
    return list(found.values())
