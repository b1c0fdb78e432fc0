"""The text of a table's cells, the same in a terminal, a document and a notebook."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Row
from instrumenter.model.units import format_bytes, format_time
from instrumenter.views.cautions import CAUTIONS
from instrumenter.views.view import Column

FIGURE_KINDS = frozenset({"id", "count", "time", "moment", "bytes", "percent", "ratio"})

_FORMATS: dict[str, Callable[[Any], str]] = {
    "count": "{:,}".format,
    "time": format_time,
    "moment": lambda nanoseconds: f"{nanoseconds / 1e9:.3f} s",
    "bytes": format_bytes,
    "percent": "{:,.1f}%".format,
    "ratio": "{:,.1f}x".format,
    "flag": lambda value: "yes" if value else "",
}


def printable(text: str) -> str:
    """Text from the application with escape codes and other invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() else char.encode("unicode_escape").decode() for char in text
    )


def threads_text(threads: Any, limit: int | None = 2) -> str:
    """`main (90), worker-1 (8) and 3 more`; a lone thread needs no count."""
    counts = threads if isinstance(threads, dict) and len(threads) > 1 else {}
    names = list(threads)
    shown = [
        f"{name} ({counts[name]:,})" if counts.get(name) is not None else str(name)
        for name in names[:limit]
    ]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more


def callers(row: Row, stack: list[str]) -> list[str]:
    """A row's stack without the innermost frame, if that only repeats the row's method."""
    owner, member, _ = split_name(row.get("method") or "")
    return stack[1:] if stack and stack[0].startswith(f"{owner}.{member}(") else stack


def _is_estimate(column: Column, row: Row) -> bool:
    return column.field in (row.get("estimated_fields") or ())


class Cells:
    """Formats the finished rows of one table."""

    def __init__(
        self,
        columns: Sequence[Column],
        rows: Sequence[Row],
        readable: Callable[[str], str],
        unknown: str = "-",
    ) -> None:
        self.rows = rows
        self.readable = readable
        self._unknown = unknown
        self.columns = [column for column in columns if column.title and self._tells(column)]
        self._name_field = next((c.field for c in columns if c.kind == "name"), None)
        self._loaders: defaultdict[object, set[object]] = defaultdict(set)
        for row in rows:
            if loader := row.get("loader"):  # a sample does not name one
                self._loaders[row.get(self._name_field or "")].add(loader)

    def text(self, column: Column, row: Row) -> str:
        """The value alone, with `~` before an estimate."""
        value = row[column.field]
        if value is None:
            return self._unknown if column.kind in FIGURE_KINDS else ""
        if column.kind in _FORMATS:
            sign = "+" if column.signed and value > 0 else ""
            mark = "~" if _is_estimate(column, row) and not column.signed else ""
            return mark + sign + _FORMATS[column.kind](value)
        if column.kind == "threads":
            return printable(threads_text(value))
        if column.kind == "stack":
            frames = [self.readable(frame) for frame in callers(row, value)]
            return printable(" < ".join(frames[:3]) + (" < ..." if len(frames) > 3 else ""))
        if column.kind != "name":
            return printable(str(value))
        twins = column.field == self._name_field and len(self._loaders[value]) > 1
        return printable(
            self.readable(value) + (f" [{row['loader']}]" if twins and row["loader"] else "")
        )

    def marks(self, column: Column, row: Row) -> str:
        """The marks that go after a doubtful figure. So does a change's `~`, away from its sign."""
        if row[column.field] is None:
            return ""
        cautions = (CAUTIONS[name] for name in row.get("cautions") or ())
        marks = "".join(caution.mark for caution in cautions if column.field in caution.fields)
        return "~" * (column.signed and _is_estimate(column, row)) + marks

    def legend(self, columns: Sequence[Column]) -> list[str]:
        """What `~` means, if one of `columns` shows it."""
        marked = {name for row in self.rows for name in row.get("estimated_fields") or ()}
        marked &= {column.field for column in columns}
        bound = "; a ~ max is a lower bound" if "max_ns" in marked else ""
        return [f"~ estimated, not measured on every call{bound}."] if marked else []

    def _tells(self, column: Column) -> bool:
        values = (row[column.field] for row in self.rows)
        return any(values) if column.quiet else any(value is not None for value in values)
