"""A profile's weighted stacks as paths of function names, thread by thread."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import METRICS, Query
from instrumenter.analysis.time.weighted_stacks import (
    rootless_names,
    stacks_for,
    weighted_stacks,
)

Label = Callable[[str], int]


class FlameStacks:
    """Two profiles that are given one `paths` get the same number for the same stack."""

    def __init__(
        self, profile: Analysis, paths: PathTable[int], label: Label, query: Query
    ) -> None:
        self.profile = profile
        # Brackets let a name be read as a method's, although its parameters are unknown.
        labels = [
            label(name if name.endswith((")", "]")) else f"{name}(…)")
            for name in profile.whole.once(function_names)
        ]
        self.included = {
            name
            for name, frame in zip(labels, profile.data.frames, strict=True)
            if frame.method is not None
        }
        path_of_stack = paths.of_stacks(stacks_for(profile, query), labels)
        self._values: dict[str, dict[int, Counter[int]]] = {}
        self._estimates: dict[str, dict[int, Counter[int]]] = {}
        for metric in METRICS:
            values = self._values[metric] = defaultdict(Counter)
            estimates = self._estimates[metric] = defaultdict(Counter)
            for each in weighted_stacks(profile, metric, query):
                path = 0 if each.stack is None else path_of_stack[each.stack]
                for name in (*rootless_names(each), *filter(None, [each.leaf])):
                    path = paths.child(path, label(name))
                if each.leaf:
                    self.included.add(label(each.leaf))
                values[each.thread][path] += each.value
                if each.estimated:
                    estimates[each.thread][path] += each.value

    def totals(self, metric: str) -> dict[int, int]:
        """For each thread that has any."""
        return {thread: values.total() for thread, values in self._values[metric].items()}

    def values(self, metric: str, threads: Iterable[int]) -> Counter[int]:
        return _merged(self._values[metric], threads)

    def estimates(self, metric: str, threads: Iterable[int]) -> Counter[int]:
        """The part of `values` that rests on samples."""
        return _merged(self._estimates[metric], threads)


def _merged(by_thread: dict[int, Counter[int]], threads: Iterable[int]) -> Counter[int]:
    merged: Counter[int] = Counter()
    for thread in threads:
        merged.update(by_thread.get(thread))
    return merged
