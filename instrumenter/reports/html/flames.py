"""Every flame graph that a page offers: each metric, thread filter and direction."""

from collections import Counter
from collections.abc import Callable, Sequence

from instrumenter.analysis import reasons
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.names import stable_name
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import METRICS, Query
from instrumenter.analysis.time.tree import self_times
from instrumenter.compare.diff import NOISE_NS, NOISE_PERCENT, Comparison, measures
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.flame_scopes import scopes_of
from instrumenter.reports.html.flame_stacks import FlameStacks
from instrumenter.reports.html.flame_trees import Weights, bottom_up, top_down
from instrumenter.reports.html.tables import Json

MOST_FRAMES = 12_000  # in a graph of all threads; a metric's filtered graphs share as many
_FEWEST_FRAMES = 1_500
_MEASURED_AS = {
    "cpu": ("sites", "cpu_ns"),
    "wall": ("sites", "wall_ns"),
    "calls": ("sites", "calls"),
    "allocations": ("allocation-sites", "count"),
    "bytes": ("allocation-sites", "bytes"),
}

_Weigh = Callable[[Sequence[FlameStacks], str, list[list[int]]], Weights]


def flame_sections(catalog: Catalog, profile: Analysis) -> Json:
    paths: PathTable[int] = PathTable(-1)
    sides = [FlameStacks(profile, paths, catalog.name, Query())]
    return _sections(paths, sides, METRICS, _weights, reasons.why_no_stacks(profile))


def diff_flame_sections(catalog: Catalog, comparison: Comparison) -> Json:
    paths: PathTable[int] = PathTable(-1)
    profiles = comparison.before, comparison.after
    query = Query(match=comparison.query.match, thread=comparison.query.thread)
    sides = [
        FlameStacks(profile, paths, lambda name: catalog.name(stable_name(name)), query)
        for profile in profiles
    ]
    # What one side did not record must not look as if it had vanished.
    metrics = [
        metric
        for metric in METRICS
        if all(measures(profile, *_MEASURED_AS[metric]) for profile in profiles)
        and not (metric == "cpu" and any(map(_lacks_cpu_clock, profiles)))
    ]
    why_empty = "No stack was recorded on both sides. Record both with --mode adaptive."
    if metrics and query != Query():
        why_empty = "--match or --thread leaves no stack."
    sections = _sections(paths, sides, metrics, _diff_weights, why_empty)
    for metric in sections["flames"]["metrics"]:
        for scope in metric["scopes"]:
            for name in scope["graphs"]:
                _add_changes(sections[name], is_time=metric["id"] in ("cpu", "wall"))
            scope["change"] = sections[scope["graphs"][0]]["delta"][0]
    return sections


def _sections(
    paths: PathTable[int],
    sides: Sequence[FlameStacks],
    metrics: Sequence[str],
    weigh: _Weigh,
    why_empty: str,
) -> Json:
    sections: Json = {}
    offered = []
    for metric in metrics:
        scopes, left_out = scopes_of(sides, metric)
        if not scopes:
            continue
        share = min(MOST_FRAMES, max(_FEWEST_FRAMES, MOST_FRAMES // len(scopes)))
        drawn: dict[object, Json] = {}
        choices = []
        for label, kind, members in scopes:
            if members not in drawn:
                threads = [[t for s, t in sorted(members) if s == n] for n in range(len(sides))]
                weights = weigh(sides, metric, threads)
                names = [f"flame-{metric}-{len(drawn)}-{way}" for way in ("down", "up")]
                for name, grow in zip(names, (top_down, bottom_up), strict=True):
                    sections[name] = grow(paths.steps, weights, share if drawn else MOST_FRAMES)
                root = sections[names[0]]
                totals = {"value": root["value"][0], "estimated": bool(root["estimated"][0])}
                drawn[members] = totals | {"graphs": names}
            choices.append({"label": label, "kind": kind, **drawn[members]})
        offered.append({"id": metric, "scopes": choices, "left_out": left_out})
    included = sorted(set().union(*(side.included for side in sides)))
    return sections | {"flames": {"metrics": offered, "included": included, "why_empty": why_empty}}


def _weights(sides: Sequence[FlameStacks], metric: str, threads: list[list[int]]) -> Weights:
    stacks, own = sides[0], threads[0]
    values = stacks.values(metric, own)
    return Weights(
        {"value": values, "estimated": stacks.estimates(metric, own)},
        {
            "self": values,
            "calls": stacks.values("calls", own),
            "calls_estimated": stacks.estimates("calls", own),
        },
    )


def _diff_weights(sides: Sequence[FlameStacks], metric: str, threads: list[list[int]]) -> Weights:
    pairs = list(zip(sides, threads, strict=True))
    before, after = (stacks.values(metric, own) for stacks, own in pairs)
    calls_before, calls_after = (stacks.values("calls", own) for stacks, own in pairs)

    def estimates(of: str) -> Counter[int]:
        return sum((stacks.estimates(of, own) for stacks, own in pairs), Counter())

    # The larger side of each stack gives the width, so what vanished is seen beside what appeared.
    return Weights(
        {"value": before | after, "before": before, "after": after, "estimated": estimates(metric)},
        {"calls_before": calls_before, "calls": calls_after, "calls_estimated": estimates("calls")},
    )


def _add_changes(graph: Json, is_time: bool) -> None:
    """`heat` runs from -100, vanished, to 100, appeared, and is 0 within a clock's noise."""
    graph["delta"], graph["heat"] = [], []
    for before, after in zip(graph["before"], graph["after"], strict=True):
        delta = after - before
        noise = max(NOISE_NS, before * NOISE_PERCENT / 100) if is_time else 0
        heat = max(1, abs(delta) * 100 // max(before, after)) if abs(delta) > noise else 0
        graph["delta"].append(delta)
        graph["heat"].append(heat if delta > 0 else -heat)


def _lacks_cpu_clock(profile: Analysis) -> bool:
    times = self_times(profile)
    return bool(times) and all(time.cpu_ns is None for time in times)
