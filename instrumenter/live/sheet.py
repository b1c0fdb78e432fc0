"""The rows behind a table, formatted only as they come into sight."""

from collections.abc import Callable, Sequence
from typing import Any

from instrumenter.analysis.query import Row
from instrumenter.views.cells import FIGURE_KINDS, Cells
from instrumenter.views.selection import Selection
from instrumenter.views.view import Column

_SAMPLE_ROWS = 40


def _as_it_is(row: Row) -> Row:
    return row


class Sheet:
    """`key` names the fields that tell a row from the others across refreshes."""

    def __init__(
        self,
        columns: Sequence[Column],
        rows: list[Row],
        *,
        key: Sequence[str],
        why_empty: str = "",
        sort: Sequence[str] = (),
        readable: Callable[[str], str] = str,
        finish: Callable[[Row], Row] = _as_it_is,
    ) -> None:
        self.rows = rows
        self.why_empty = why_empty
        self.notes: list[str] = []
        self._key = key
        self._finish = finish
        self._finished: dict[int, Row] = {}
        sample = [self.finished(row) for row in rows[:_SAMPLE_ROWS]]
        self.cells = Cells(columns, sample, readable)
        self.columns = [
            column
            for column in columns
            if column in self.cells.columns
            or (column.title and any(row.get(column.field) for row in rows))
        ]
        shown = [column.field for column in self.columns]
        self.default_sort = next((field for field in sort if field in shown), None)
        self.sorted_by: str | None = None
        self.falling = False

    @classmethod
    def of(
        cls,
        selection: Selection,
        key: Sequence[str],
        *,
        columns: Sequence[Column] | None = None,
        sort: Sequence[str] = (),
    ) -> "Sheet":
        def finish(draft: Row) -> Row:
            row = selection.finish(draft)
            # The view knows only its own columns, and would drop the marks of added ones.
            added = [name for name in draft.get("estimated_fields") or () if name not in row]
            return draft | row | {"estimated_fields": [*row.get("estimated_fields", ()), *added]}

        return cls(
            columns or selection.columns,
            selection.kept,
            key=key,
            why_empty=selection.why_empty or "",
            sort=sort or selection.view.sort,
            readable=selection.profile.names.readable,
            finish=finish,
        )

    def finished(self, row: Row) -> Row:
        if id(row) not in self._finished:
            self._finished[id(row)] = self._finish(row)
        return self._finished[id(row)]

    def key_of(self, row: Row) -> tuple[object, ...]:
        return tuple(self._value(row, field) for field in self._key)

    def text_of(self, row: Row) -> str:
        """What a search looks through."""
        kinds = ("name", "text", "prose", "stack")
        values = (self._value(row, each.field) for each in self.columns if each.kind in kinds)
        names = [n for value in values for n in (value if isinstance(value, list) else [value])]
        return "\n".join(f"{name}\n{self.cells.readable(str(name))}" for name in names if name)

    def sort(self, field: str | None, reverse: bool) -> None:
        """Figures fall and text rises, unless `reverse`. Unknown values come last."""
        kinds = {column.field: column.kind for column in self.columns}
        field = field if field in kinds else self.default_sort
        if field is None:
            return
        kind = kinds[field]
        falling = (kind == "threads" or kind in FIGURE_KINDS - {"id", "moment"}) != reverse
        if (field, falling) == (self.sorted_by, self.falling):
            return
        pairs = [(self._value(row, field), row) for row in self.rows]
        known = [(len(v) if kind == "threads" else v, row) for v, row in pairs if v is not None]
        known.sort(key=lambda pair: pair[0], reverse=falling)
        self.rows = [row for _, row in known] + [row for value, row in pairs if value is None]
        self.sorted_by, self.falling = field, falling

    def _value(self, row: Row, field: str) -> Any:
        return row[field] if field in row and field != "stack" else self.finished(row).get(field)
