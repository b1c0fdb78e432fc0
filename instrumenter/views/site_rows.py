"""Gathers figures into numbered sites, for the views of calls and of allocations alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import add_up, count_by_thread
from instrumenter.model import UNSAMPLED, Class, Method

_Key = tuple[int, int | None]  # a subject and a stack


@dataclass(frozen=True)
class Sites:
    """The sites of one view, whose subjects are methods or classes.

    A site keeps its number whatever is filtered out.
    """

    name_field: str
    fields: tuple[str, ...]  # the first is the count that `threads` divides
    figures: Callable[[Analysis], Iterable[tuple[int, Any]]]  # each after its subject's index
    names: Callable[[Analysis], Sequence[str]]
    subjects: Callable[[Analysis], Sequence[Method | Class]]

    def rows(self, profile: Analysis, query: Query) -> list[Row]:
        threads, names = profile.threads(query), self.names(profile)
        sites: dict[_Key, list[Any]] = {}
        for subject, part in self.figures(profile):
            if part.thread in threads:
                sites.setdefault((subject, part.stack), []).append(part)
        unfiltered = profile is profile.whole and len(threads) == len(profile.data.threads)
        numbers = None if unfiltered else profile.whole.once(self._numbers)
        rows = []
        for position, ((subject, stack), parts) in enumerate(sites.items(), 1):
            number = (
                position
                if numbers is None
                else numbers.setdefault((subject, stack), len(numbers) + 1)
            )
            if query.site is None or query.site == number:
                row = add_up(parts, self.fields)
                row["site"], row["subject"], row["parts"] = number, subject, parts
                row[self.name_field] = names[subject]
                row["stack"] = [UNSAMPLED] if stack is None else stack
                rows.append(row)
        return rows

    def complete(self, profile: Analysis, row: Row) -> None:
        row["threads"] = count_by_thread(profile, row["parts"], self.fields[0])
        row["loader"] = self.subjects(profile)[row["subject"]].loader

    def _numbers(self, whole: Analysis) -> dict[_Key, int]:
        numbers: dict[_Key, int] = {}
        for subject, part in self.figures(whole):
            numbers.setdefault((subject, part.stack), len(numbers) + 1)
        return numbers
