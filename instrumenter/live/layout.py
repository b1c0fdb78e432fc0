"""Which of a sheet's columns fit the screen, and how wide each is."""

import re

from instrumenter.analysis.query import Row
from instrumenter.live.sheet import Sheet
from instrumenter.reports.style import Style, text_width
from instrumenter.reports.terminal_table import shorten_all
from instrumenter.views.cells import FIGURE_KINDS
from instrumenter.views.view import Column

GAP = "  "

_BAR_CELLS = 6
_NARROWEST = {"name": 26, "stack": 36}
_NARROWEST_TEXT = 14
_PACKAGES = re.compile(r"(?<![\w$.])(?:[a-z_]\w*\.)+(?=[A-Z])")


class Layout:
    """For the rows from `top` on. The column that sorts them is never dropped."""

    def __init__(self, sheet: Sheet, top: int, height: int, width: int) -> None:
        self.place = top, height, width
        self._cells = sheet.cells
        self._names: dict[tuple[str, str], str] = {}
        self._has_bars = True
        rows = [sheet.finished(row) for row in sheet.rows[top : top + height]]
        wanted = {column: self._wanted(column, rows) for column in sheet.columns}
        widths = {column: _least(column, most) for column, most in wanted.items()}

        def room() -> int:
            return width + len(GAP) - sum(each + len(GAP) for each in widths.values())

        for column in sorted(widths, key=lambda each: each.spare)[::-1]:
            if room() < 0 and self._has_bars and column.kind in FIGURE_KINDS:
                self._has_bars = False  # they only repeat a figure, so they go before any does
                for each in (each for each in widths if each.kind == "percent"):
                    widths[each] = wanted[each] = self._wanted(each, rows)
            if room() < 0 and column.spare and column.field != sheet.sorted_by:
                del widths[column]
        while (spare := room()) and (
            open_ := [c for c in widths if _may_change(c, widths[c], wanted[c], spare > 0)]
        ):
            widths[(min if spare > 0 else max)(open_, key=widths.__getitem__)] += spare // abs(
                spare
            )
        for column, cells in widths.items():
            if column.kind == "name":
                names = [self._cells.text(column, row) for row in rows]
                short = shorten_all(names, [""] * len(names), cells, Style())
                self._names |= zip(((column.field, name) for name in names), short, strict=True)
        self.columns = list(widths.items())

    def text(self, column: Column, row: Row) -> str:
        text = self._cells.text(column, row)
        if column.kind == "name":
            return self._names.get((column.field, text), text)
        if column.kind == "stack":
            return _PACKAGES.sub("", text)
        return text + self._cells.marks(column, row)

    def bar(self, column: Column, row: Row) -> str:
        if column.kind != "percent" or not self._has_bars:
            return ""
        return Style().bar(row[column.field] or 0, _BAR_CELLS) + " "

    def column_at(self, x: int) -> Column | None:
        for column, width in self.columns:
            x -= width + len(GAP)
            if x < 0:
                return column
        return None

    def _wanted(self, column: Column, rows: list[Row]) -> int:
        cells = (text_width(self.bar(column, row) + self.text(column, row)) for row in rows)
        return max(len(column.title or "") + 1, *cells, 0)


def _least(column: Column, wanted: int) -> int:
    if column.kind in FIGURE_KINDS:
        return wanted
    return min(wanted, _NARROWEST.get(column.kind, _NARROWEST_TEXT))


def _may_change(column: Column, width: int, wanted: int, growing: bool) -> bool:
    if column.kind in FIGURE_KINDS:
        return False
    return width < wanted if growing else width > len(column.title or "") + 1
