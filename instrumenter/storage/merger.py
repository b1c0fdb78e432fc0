"""Joins profiles. Each JVM keeps its own observations; names and stacks are stored once."""

import sys
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from instrumenter.model import ROW_TYPES, ProfileData
from instrumenter.model.columns import Table, referenced_table

# In this order, each table refers only to itself and to those before it.
_SHARED = ("methods", "classes", "frames", "stacks")
_OF_A_JVM = ("threads", "intervals")

_Moves = dict[str, list[int | None]]  # for each table, where each row of an input went


class Merger:
    """Adds profiles to `data` one at a time, holding nothing else of them."""

    def __init__(self) -> None:
        self.data = ProfileData()
        self._indexes: dict[str, dict[Any, int]] = {name: {} for name in _SHARED}

    def add(self, source: ProfileData, recordings: Collection[int]) -> None:
        """Adds what the recordings with these indexes observed."""
        moves: _Moves = {
            "recordings": [None] * len(source.recordings),
        }
        for index in sorted(recordings):
            moves["recordings"][index] = len(self.data.recordings)
            recording = source.recordings[index].copy()
            recording["loaded_classes"] = list(map(sys.intern, recording["loaded_classes"]))
            self.data.recordings.append(recording)
        for name in _OF_A_JVM:
            moves[name], merged = [], getattr(self.data, name)
            for row in getattr(source, name):
                jvm = moves["recordings"][row.recording]
                moves[name].append(None if jvm is None else len(merged))
                if jvm is not None:
                    merged.append(row._replace(recording=jvm))
        tables = source.tables()
        for name in _SHARED:
            self._share(name, tables[name], moves)
        for name, table in tables.items():
            if name in _SHARED or name in _OF_A_JVM or not table.rows:
                continue
            moved = _moved(name, table, moves)
            if name in ROW_TYPES:
                getattr(self.data, name).extend(map(ROW_TYPES[name]._make, moved))
            else:
                self._append_other(name, Table(table.columns, moved))

    def _share(self, name: str, table: Table, moves: _Moves) -> None:
        indexes, rows = self._indexes[name], getattr(self.data, name)
        make = partial(tuple.__new__, ROW_TYPES[name])
        own = moves[name] = []
        references = _references(name, table, moves)
        taken = set()
        for original in table.rows:
            values = list(original)
            for position, targets in references:
                if values[position] is not None:
                    values[position] = targets[values[position]]
            row = make(values)
            index = indexes.setdefault(row, len(rows))
            if index in taken:  # rows that an input kept apart stay apart
                index = len(rows)
            if index == len(rows):
                rows.append(row)
            taken.add(index)
            own.append(index)

    def _append_other(self, name: str, table: Table) -> None:
        merged = self.data.other.get(name, Table([], []))
        columns = merged.columns + [each for each in table.columns if each not in merged.columns]
        rows: Any = merged.rows if columns == merged.columns else _with_columns(merged, columns)
        rows += table.rows if columns == table.columns else _with_columns(table, columns)
        self.data.other[name] = Table(columns, rows)


def _references(name: str, table: Table, moves: _Moves) -> list[tuple[int, list[int | None]]]:
    targets = ((i, referenced_table(name, column)) for i, column in enumerate(table.columns))
    return [(position, moves[target]) for position, target in targets if target is not None]


def _moved(name: str, table: Table, moves: _Moves) -> list[Sequence[Any]]:
    """The rows with their new indexes, without those of recordings that are left out."""
    references = _references(name, table, moves)
    rows: list[Sequence[Any]] = []
    for original in table.rows:
        values = list(original)
        for position, targets in references:
            if values[position] is not None:
                values[position] = targets[values[position]]
                if values[position] is None:
                    break
        else:
            rows.append(values)
    return rows


def _with_columns(table: Table, columns: list[str]) -> list[Sequence[Any]]:
    return list(map(list, zip(*map(table.column, columns), strict=True)))
