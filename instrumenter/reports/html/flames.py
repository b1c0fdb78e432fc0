"""The weighted stacks that the page folds into flame graphs: those that the exports write."""

from collections.abc import Callable, Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names
from instrumenter.analysis.names import stable_name
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import FRAMES, METRICS, Query
from instrumenter.analysis.time.tree import self_times
from instrumenter.analysis.time.weighted_stacks import (
    WeightedStack,
    rootless_names,
    stacks_for,
    weighted_stacks,
)
from instrumenter.compare.diff import Comparison
from instrumenter.compare.figures import measures
from instrumenter.compare.noise import NOISE_NS, NOISE_PERCENT, STANDARD_ERRORS, sample_ns
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.tables import Json
from instrumenter.views.cells import printable

_MEASURED_AS = {
    "cpu": ("sites", "cpu_ns"),
    "wall": ("sites", "wall_ns"),
    "calls": ("sites", "calls"),
    "allocations": ("allocation-sites", "count"),
    "bytes": ("allocation-sites", "bytes"),
}


class Flames:
    """One table of paths and one of threads, for all the windows or both the sides of a page."""

    def __init__(self, label: Callable[[str], int], profiles: Sequence[Analysis]) -> None:
        self._label, self._profiles = label, profiles
        self._paths: PathTable[int] = PathTable(-1)
        self._included: set[int] = set()
        self._path_of = [self._paths_of_stacks(profile) for profile in profiles]

    def stacks(self, sides: Sequence[Analysis], metrics: Sequence[str], query: Query) -> Json:
        """A section for each choice of frames. A side is one of the profiles, or a window of it."""
        return {
            f"flame-{frames}": {
                metric: columns
                for metric in metrics
                if (columns := self._columns(sides, metric, query._replace(frames=frames)))["path"]
            }
            for frames in FRAMES
        }

    def sections(self, why_empty: str) -> Json:
        """To be called last."""
        parents, names = zip(*self._paths.steps, strict=True)
        threads = [
            {
                "side": side,
                "name": printable(thread.name) or "(unnamed)",
                "jvm": printable(profile.jvm_label(thread.recording))
                if len(self._profiles) == 1 and len(profile.jvms) > 1
                else None,
            }
            for side, profile in enumerate(self._profiles)
            for thread in profile.data.threads
        ]
        flames = {"parents": parents, "names": names, "included": sorted(self._included)}
        noise = None
        if len(self._profiles) > 1:
            noise = {"ns": NOISE_NS, "percent": NOISE_PERCENT, "errors": STANDARD_ERRORS}
            noise["sample_ns"] = max(map(sample_ns, self._profiles))
        return {"flames": flames | {"threads": threads, "noise": noise, "why_empty": why_empty}}

    def _paths_of_stacks(self, profile: Analysis) -> dict[str, list[int]]:
        names = profile.whole.once(function_names)
        # Brackets let a name be read as a method's, although its parameters are unknown.
        numbers = {
            name: self._label(name if name.endswith((")", "]")) else f"{name}(…)")
            for name in dict.fromkeys(names)
        }
        labels = list(map(numbers.__getitem__, names))
        self._included.update(
            label
            for label, frame in zip(labels, profile.data.frames, strict=True)
            if frame.method is not None
        )
        return {
            frames: self._paths.of_stacks(stacks_for(profile, Query(frames=frames)), labels)
            for frames in FRAMES
        }

    def _columns(self, sides: Sequence[Analysis], metric: str, query: Query) -> Json:
        columns: Json = {"thread": [], "path": [], "value": [], "estimated": []}
        first_thread = 0
        for profile, paths in zip(sides, self._path_of, strict=True):
            stacks, path_of = weighted_stacks(profile, metric, query), paths[query.frames or ""]
            columns["thread"] += [first_thread + each.thread for each in stacks]
            columns["path"] += [
                self._path(each, path_of)
                if each.stack is None or each.leaf
                else path_of[each.stack]
                for each in stacks
            ]
            columns["value"] += [each.value for each in stacks]
            columns["estimated"] += [1 if each.estimated else 0 for each in stacks]
            first_thread += len(profile.data.threads)
        return columns

    def _path(self, weighted: WeightedStack, path_of: list[int]) -> int:
        path = 0 if weighted.stack is None else path_of[weighted.stack]
        for name in rootless_names(weighted):
            path = self._paths.child(path, self._label(name))
        if weighted.leaf:
            leaf = self._label(weighted.leaf)
            self._included.add(leaf)
            path = self._paths.child(path, leaf)
        return path


def diff_flame_sections(catalog: Catalog, comparison: Comparison) -> Json:
    profiles = comparison.before, comparison.after
    query = Query(match=comparison.query.match, thread=comparison.query.thread)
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
    flames = Flames(lambda name: catalog.name(stable_name(name)), profiles)
    return flames.stacks(profiles, metrics, query) | flames.sections(why_empty)


def _lacks_cpu_clock(profile: Analysis) -> bool:
    times = self_times(profile)
    return bool(times) and all(time.cpu_ns is None for time in times)
