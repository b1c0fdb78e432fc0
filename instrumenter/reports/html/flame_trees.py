"""The frames of one flame graph, from the root down or from the leaves up, the widest first."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from instrumenter.reports.html.tables import Json

Steps = list[tuple[int, int]]  # of a PathTable: each path's parent and last name


class Weights(NamedTuple):
    """Figures by path. `totals` add up towards the root, and their `value` is a frame's width."""

    totals: Mapping[str, Counter[int]]
    own: Mapping[str, Counter[int]]  # such as calls, which belong to a path's last frame alone


class _Frame(NamedTuple):
    name: int
    value: int
    paths: list[int]


def top_down(steps: Steps, weights: Weights, most: int) -> Json:
    """Callers above callees, in at most `most` frames."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    reached = {0}
    for path in weights.totals["value"]:
        while path not in reached:
            reached.add(path)
            children[steps[path][0]].append(path)
            path = steps[path][0]
    inner_first = sorted(reached, reverse=True)[:-1]
    sums = {}
    for column, values in weights.totals.items():
        sums[column] = total = dict.fromkeys(reached, 0) | values
        for path in inner_first if values else ():
            total[steps[path][0]] += total[path]
    widths = sums["value"]

    def below(frame: _Frame) -> Iterable[_Frame]:
        return (_Frame(steps[path][1], widths[path], [path]) for path in children[frame.paths[0]])

    graph, frames = _grow(_Frame(-1, widths[0], [0]), below, most)
    for column, figures in {**sums, **weights.own}.items():
        graph[column] = [figures[frame.paths[0]] for frame in frames]
    return graph


def bottom_up(steps: Steps, weights: Weights, most: int) -> Json:
    """Each leaf above its callers. A frame's `own` figures are those of its leaf, through it."""
    widths = weights.totals["value"]
    leaves = {steps[path][1] for path in widths}
    paths = {path for own in (widths, *weights.own.values()) for path in own}
    climbed = {path: path for path in sorted(paths) if steps[path][1] in leaves}

    def below(frame: _Frame) -> Iterable[_Frame]:
        groups = defaultdict(list)
        for path in frame.paths:
            if reached := climbed[path]:
                climbed[path], name = steps[reached]
                groups[name].append(path)
        return (_Frame(name, _sum(widths, group), group) for name, group in groups.items())

    graph, frames = _grow(_Frame(-1, widths.total(), list(climbed)), below, most)
    for column, values in {**weights.totals, **weights.own}.items():
        graph[column] = [_sum(values, frame.paths) for frame in frames]
    for column in weights.own:
        graph[column][0] = 0
    return graph


def _sum(values: Counter[int], paths: list[int]) -> int:
    if len(paths) == 1:
        return values.get(paths[0], 0)
    return sum(filter(None, map(values.get, paths))) if values else 0


def _grow(
    root: _Frame, below: Callable[[_Frame], Iterable[_Frame]], most: int
) -> tuple[Json, list[_Frame]]:
    """The widest frames, depth first. `floor` is the width of the widest that was left out."""
    found = [root]
    waiting = [(-root.value, 0, -1)]
    kept: defaultdict[int, list[int]] = defaultdict(list)
    for _ in range(most):
        if not waiting:
            break
        _, index, parent = heapq.heappop(waiting)
        kept[parent].append(index)
        for frame in below(found[index]):
            if frame.value:
                heapq.heappush(waiting, (-frame.value, len(found), index))
                found.append(frame)
    depths, frames, pending = [], [], [(0, 0)]
    while pending:
        depth, index = pending.pop()
        depths.append(depth)
        frames.append(found[index])
        pending += [(depth + 1, child) for child in reversed(kept[index])]
    floor = -waiting[0][0] if waiting else 0
    return {"depth": depths, "name": [frame.name for frame in frames], "floor": floor}, frames
