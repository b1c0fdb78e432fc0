"""The part of a profile that lies in a window of time: the sums of its totals' changes there."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.windows import duration_of
from instrumenter.errors import WrenchError
from instrumenter.model import CHANGES, ROW_TYPES, THREAD_TOTALS, ProfileData, Site
from instrumenter.model.columns import MalformedError, Table, check_values, referenced_table
from instrumenter.model.routes import OF_A_ROUTE
from instrumenter.model.units import format_time

AnalysisT = TypeVar("AnalysisT", bound=Analysis)
_Sums = dict[tuple[Any, ...], list[int]]

_CLOCKS = "thread"
_GRAZE = 20  # an interval ends a little late, so a window may overlap this part of one unmeant


class Part(NamedTuple):
    """An interval of one JVM. The first has no index: it is what the others leave of the totals."""

    jvm: int
    row: int | None
    start_ns: int
    end_ns: int


def parts_of(profile: Analysis) -> list[Part]:
    kept = defaultdict(list)
    for row, (jvm, start, end) in enumerate(profile.data.intervals):
        kept[jvm].append(Part(jvm, row, start, end))
    parts = []
    for jvm in profile.jvms:
        end = kept[jvm][0].start_ns if kept[jvm] else duration_of(profile, jvm)
        if end or not kept[jvm]:
            parts.append(Part(jvm, None, 0, end))
        parts += kept[jvm]
    return parts


def chosen_window(profile: AnalysisT, query: Query) -> AnalysisT:
    """The whole intervals that `--from` and `--to` touch."""
    if query.from_ns is None and query.to_ns is None:
        return profile
    if profile.window is not None:
        raise WrenchError("This is a window already. Ask the whole profile for another.")
    if query.from_ns is not None and query.to_ns is not None and query.from_ns > query.to_ns:
        raise WrenchError("--from is later than --to. Swap them.")
    start, end = query.from_ns or 0, 2**63 if query.to_ns is None else query.to_ns
    touched = [part for part in parts_of(profile) if start < part.end_ns and part.start_ns <= end]
    parts = [
        part
        for part in touched
        if _GRAZE * (min(end, part.end_ns) - max(start, part.start_ns))
        > min(part.end_ns - part.start_ns, end - start)
    ]
    return window_of_parts(profile, parts or touched, start)


def window_of_parts(profile: AnalysisT, parts: Sequence[Part], start: int = 0) -> AnalysisT:
    data = profile.data
    try:
        windowed = _Window(data, parts, profile.whole.once(_changes_by_interval)).data()
    except MalformedError as error:
        raise WrenchError(
            f"{profile.path or 'The profile'} is corrupt: {error}. Record it again."
        ) from None
    part = type(profile)(windowed, profile.path)
    part.whole, part.jvms, part.thread_indexes = profile.whole, profile.jvms, profile.thread_indexes
    part.window = (
        min((part.start_ns for part in parts), default=start),
        max((part.end_ns for part in parts), default=start),
    )
    return part


def window_notes(profile: Analysis, query: Query) -> list[str]:
    if profile.window is None or profile.window[0] == profile.window[1]:
        return []
    start, end = profile.window
    note = f"The window is the whole intervals from {format_time(start)} to {format_time(end)}."
    if not profile.data.intervals:
        return [f"{note} This profile has only one; `interval` in the config sets their length."]
    is_snapshot = any(recording["state"] == "snapshot" for recording in profile.recordings)
    if is_snapshot and start == 0 and query.from_ns:
        return [f"{note} A snapshot has only the latest ones apart; the final profile has more."]
    return [note]


def _changes_by_interval(whole: Analysis) -> dict[str, dict[int, list[Sequence[Any]]]]:
    found: dict[str, dict[int, list[Sequence[Any]]]] = {}
    for name, table in whole.data.other.items():
        if name.endswith(CHANGES) and table.columns[:1] == ["interval"]:
            rows = found[name.removesuffix(CHANGES)] = defaultdict(list)
            for row in table.rows:
                rows[row[0]].append(row)
    return found


class _Window:
    def __init__(
        self,
        whole: ProfileData,
        parts: Sequence[Part],
        changes: dict[str, dict[int, list[Sequence[Any]]]],
    ) -> None:
        self._whole, self._changes = whole, changes
        self._jvms = {part.jvm for part in parts}
        self._from_start = {part.jvm for part in parts if part.row is None}
        chosen = {part.row for part in parts}
        # A window that holds the first interval is the totals less what lies after it.
        self._signs = {
            row: -1 if jvm in self._from_start else 1
            for row, (jvm, _, _) in enumerate(whole.intervals)
            if jvm in self._jvms and (row in chosen) != (jvm in self._from_start)
        }

    def data(self) -> ProfileData:
        whole, tables = self._whole, self._whole.tables()
        known: dict[str, Any] = {
            name: list(map(ROW_TYPES[name]._make, self._rows(name, tables[name])))
            for name in THREAD_TOTALS
        }
        known["sites"] = list(map(settled, known["sites"]))
        other = {
            name: Table(table.columns, self._rows(name, table))
            if name in self._changes or name.startswith(OF_A_ROUTE)
            else table
            for name, table in whole.other.items()
            if not name.endswith(CHANGES)
        }
        clocks = [(index, row.cpu_ns, row.wall_ns) for index, row in enumerate(whole.threads)]
        ran = {row[0]: row for row in self._rows(_CLOCKS, Table(_CLOCK_COLUMNS, clocks))}
        threads = []
        for index, thread in enumerate(whole.threads):
            _, cpu, wall = ran.get(index, (index, thread.cpu_ns and 0, thread.wall_ns and 0))
            if _CLOCKS not in self._changes and self._signs:
                cpu = wall = None
            threads.append(thread._replace(cpu_ns=cpu, wall_ns=wall))
        # These are known only for the whole recording.
        recordings: Any = [each | {"allocated_bytes": None} for each in whole.recordings]
        return dataclasses.replace(
            whole, recordings=recordings, threads=threads, latencies=[], other=other, **known
        )

    def _rows(self, name: str, totals: Table) -> list[list[Any]]:
        """The rows of a table that changed in the window. An unknown stays one."""
        if not totals.rows:
            return []
        keys = _key_count(name, totals)
        changes = self._sums(name, totals.columns, keys)
        rows = []
        for row, jvm in zip(totals.rows, self._jvms_of(totals), strict=True):
            change = changes.pop(tuple(row[:keys]), None)
            if jvm in self._from_start:
                change = change or [0] * (len(row) - keys)
                change = [
                    (total or 0) + more for total, more in zip(row[keys:], change, strict=True)
                ]
            if change and any(change):
                figures = zip(row[keys:], change, strict=True)
                rows.append([*row[:keys], *(None if a is None else b for a, b in figures)])
        # A reading that raced with its thread is made good by the next.
        for row in rows if name not in ("sites", "route_sites") else ():
            row[keys:] = [figure and max(figure, 0) for figure in row[keys:]]
        return rows

    def _sums(self, name: str, columns: list[str], keys: int) -> _Sums:
        if name not in self._changes:
            return {}
        by_interval, given = self._changes[name], self._whole.other.get(name + CHANGES)
        sums: _Sums = {}
        for interval, sign in self._signs.items() if given else ():
            table = Table(given.columns if given else [], by_interval.get(interval, []))
            values = [table.column(column) for column in columns]
            for column, figures in zip(columns[keys:], values[keys:], strict=True):
                check_values(f"{name}{CHANGES}.{column}", figures, int | None)
            for column, parts in zip(columns[:keys], values, strict=False):
                check_values(f"{name}{CHANGES}.{column}", parts, int | str | None)
            for row in zip(*values, strict=True):
                total = sums.setdefault(row[:keys], [0] * (len(row) - keys))
                for position, change in enumerate(row[keys:]):
                    if change:
                        total[position] += sign * change
        return sums

    def _jvms_of(self, table: Table) -> Iterable[int]:
        if "recording" in table.columns:
            return table.column("recording")
        threads = self._whole.threads
        return (
            0 if index is None else threads[index].recording for index in table.column("thread")
        )


_CLOCK_COLUMNS = ["thread", "cpu_ns", "wall_ns"]


def _key_count(name: str, totals: Table) -> int:
    """A row is named by its columns up to the last that is a reference or text."""
    return 1 + max(
        (
            position
            for position, column in enumerate(totals.columns)
            if referenced_table(name, column)
            or (name not in ROW_TYPES and any(isinstance(v, str) for v in totals.column(column)))
        ),
        default=-1,
    )


def settled(site: Site) -> Site:
    """Time that looked like a running call's own is shared once an untimed call follows."""
    figures: list[Any] = list(site)
    for own in (6, 7):
        if figures[own] is not None and figures[own] < 0:
            figures[own], figures[own + 2] = 0, figures[own + 2] + figures[own]
    return Site(*figures[:3], *(figure and max(figure, 0) for figure in figures[3:]))
