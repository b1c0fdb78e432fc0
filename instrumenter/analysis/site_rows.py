"""Gathers figures into numbered sites, for the views of calls and of allocations alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query

SiteKey = tuple[int, int | None]  # a method or class, and a stack
Keyed = Callable[[Analysis], Iterable[tuple[SiteKey, Any]]]


class Sites:
    """The sites of one view. A site keeps its number whatever is filtered out."""

    def __init__(self, keyed_figures: Keyed) -> None:
        self._keyed_figures = keyed_figures

    def gather(self, profile: Analysis, query: Query) -> Iterator[tuple[int, SiteKey, list[Any]]]:
        """Each site that the query keeps: its number, its key and its figures."""
        threads = profile.threads(query)
        sites: dict[SiteKey, list[Any]] = {}
        for key, figures in self._keyed_figures(profile):
            if figures.thread in threads:
                sites.setdefault(key, []).append(figures)
        unfiltered = len(threads) == len(profile.data.threads)
        numbers = None if unfiltered else profile.whole.once(self._numbers)
        for position, (key, parts) in enumerate(sites.items(), 1):
            number = position if numbers is None else numbers[key]
            if query.site is None or query.site == number:
                yield number, key, parts

    def _numbers(self, whole: Analysis) -> dict[SiteKey, int]:
        numbers: dict[SiteKey, int] = {}
        for key, _ in self._keyed_figures(whole):
            numbers.setdefault(key, len(numbers) + 1)
        return numbers
