"""A table that draws only the rows in sight, so their number does not slow it."""

from typing import ClassVar

from rich.segment import Segment
from rich.style import Style as Paint
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from instrumenter.analysis.query import Row
from instrumenter.live.layout import GAP, Layout
from instrumenter.live.sheet import Sheet
from instrumenter.reports.style import Style, pad
from instrumenter.views.cells import FIGURE_KINDS, printable
from instrumenter.views.view import Column

_STRIP = {"█": "bar", "▒": "alarm"}


class RowTable(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        "heading",
        "sorted",
        "cursor",
        "bar",
        "found",
        "alarm",
        "idle",
    }
    DEFAULT_CSS = """
    RowTable {
        height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1;
        & > .heading { background: $panel; text-style: bold; }
        & > .sorted { color: $text-accent; }
        & > .cursor { background: $foreground 10%; }
        &:focus > .cursor { background: $primary 45%; }
        & > .bar { color: $text-success; }
        & > .found { color: $text-warning; }
        & > .idle { color: $text-muted; }
        & > .alarm { color: $text-error; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "page(-1000000)", show=False),
        Binding("end", "page(1000000)", show=False),
        Binding("left", "shift_sort(-1)", show=False),
        Binding("right", "shift_sort(1)", "sort", key_display="←→"),
        Binding("r", "reverse", show=False),
        Binding("enter", "choose", show=False),
    ]

    class Chosen(Message):
        pass

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet((), [], key=())
        self.cursor = 0
        self.sort_field: str | None = None
        self.reverse = False
        self.search = ""
        self._laid: Layout | None = None

    @property
    def row(self) -> Row | None:
        """The row under the cursor."""
        return self.sheet.finished(self.sheet.rows[self.cursor]) if self.sheet.rows else None

    def show(self, sheet: Sheet) -> None:
        """The cursor stays with its row, unless it is at the top."""
        followed = self.sheet.key_of(self.sheet.rows[self.cursor]) if self.cursor else None
        self.sheet = sheet
        sheet.sort(self.sort_field, self.reverse)
        self.virtual_size = Size(0, len(sheet.rows) + 1)
        place = self.cursor
        if followed is not None:
            found = (at for at, row in enumerate(sheet.rows) if sheet.key_of(row) == followed)
            place = next(found, place)
        self._go_to(place, reveal=place != self.cursor)

    def find(self, step: int, *, from_here: bool = False) -> bool:
        """Goes to the next row that holds the searched text, or with -1 to the previous one."""
        rows = self.sheet.rows
        for distance in range(not from_here, len(rows) + 1 if rows and self.search else 0):
            place = (self.cursor + step * distance) % len(rows)
            if self._is_found(rows[place]):
                self._go_to(place)
                return True
        self.refresh()
        return False

    def action_move(self, rows: int) -> None:
        self._go_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 2))

    def action_shift_sort(self, step: int) -> None:
        if fields := [column.field for column in self.sheet.columns]:
            at = fields.index(self.sheet.sorted_by) if self.sheet.sorted_by in fields else -1
            self._sort(fields[(at + step) % len(fields)], False)

    def action_reverse(self) -> None:
        self._sort(self.sheet.sorted_by, not self.reverse)

    def action_choose(self) -> None:
        if self.sheet.rows:
            self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        if event.y > 0:
            place = self.scroll_offset.y + event.y - 1
            if place == self.cursor:
                self.action_choose()
            self._go_to(place)
        elif column := self._layout().column_at(event.x):
            self._sort(column.field, column.field == self.sheet.sorted_by and not self.reverse)

    def render_line(self, y: int) -> Strip:
        width, place = self.scrollable_content_region.width, self.scroll_offset.y + y - 1
        paint, segments = self.rich_style, []
        if not self.sheet.rows:
            lines = ["", *Style(max(width - 2, 20)).wrap(printable(self.sheet.why_empty), "")]
            segments = [Segment(f" {line}") for line in lines[y : y + 1]]
        elif y == 0:
            paint += self.get_component_rich_style("heading")
            segments = self._headings()
        elif place < len(self.sheet.rows):
            if place == self.cursor:
                paint += self.get_component_rich_style("cursor")
            segments = self._cells(self.sheet.rows[place])
        return Strip(segments).apply_style(paint).adjust_cell_length(width, paint)

    def _layout(self) -> Layout:
        """Made anew for the rows in sight, whose figures decide how wide the columns are."""
        size, top = self.scrollable_content_region.size, self.scroll_offset.y
        if self._laid is None or self._laid.place != (top, size.height, size.width):
            self._laid = Layout(self.sheet, top, size.height, size.width)
        return self._laid

    def _headings(self) -> list[Segment]:
        segments = []
        for column, width in self._layout().columns:
            is_sorted = column.field == self.sheet.sorted_by
            arrow = ("▼" if self.sheet.falling else "▲") if is_sorted else ""
            title = pad(f"{column.title}{arrow}", width, right=column.kind in FIGURE_KINDS)
            segments.append(Segment(title + GAP, self._ink("sorted") if is_sorted else None))
        return segments

    def _cells(self, draft: Row) -> list[Segment]:
        layout, row = self._layout(), self.sheet.finished(draft)
        ink = self._ink("alarm") if row.get("alarm") else None
        if self.search and self._is_found(draft):
            ink = self._ink("found")
        segments = []
        for column, width in layout.columns:
            if bar := layout.bar(column, row):
                segments.append(Segment(bar, self._ink("bar")))
            text = self._fitted(column, row, width - len(bar)) + GAP
            if column.field == "strip":
                segments += [Segment(mark, self._ink(_STRIP.get(mark, "idle"))) for mark in text]
            else:
                segments.append(Segment(text, ink))
        return segments

    def _fitted(self, column: Column, row: Row, width: int) -> str:
        text = self._layout().text(column, row)
        if column.kind in ("stack", "prose") and len(text) > width:
            text = text[: width - 1] + "…"
        text = Style().cut(text, width)
        return pad(text, width, right=column.kind in FIGURE_KINDS)

    def _ink(self, name: str) -> Paint:
        return Paint(color=self.get_component_rich_style(name).color)

    def _is_found(self, row: Row) -> bool:
        return self.search.lower() in self.sheet.text_of(row).lower()

    def _sort(self, field: str | None, reverse: bool) -> None:
        self.sort_field, self.reverse = field, reverse
        self.sheet.sort(field, reverse)
        self._go_to(0)

    def _go_to(self, place: int, *, reveal: bool = True) -> None:
        self.cursor = max(0, min(place, len(self.sheet.rows) - 1))
        self._laid = None
        if reveal:
            self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())
