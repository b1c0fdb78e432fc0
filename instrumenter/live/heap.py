"""The Memory tab's survivors: the heap after each collection, above a table or a flame graph."""

from collections import Counter
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import heap_remarks as remarks
from instrumenter.analysis.findings.finding import short
from instrumenter.analysis.heap.censuses import floor_by_cell, floor_sentence, floors_of
from instrumenter.analysis.heap.flame import survivor_path
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.windows import duration_of
from instrumenter.live import calls
from instrumenter.live.collectors import MARGIN, Plot, draw_plot
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Level, TablePane, stack_level
from instrumenter.live.sheet import Sheet
from instrumenter.model.units import format_bytes
from instrumenter.reports.style import Style, pad
from instrumenter.views.cells import printable
from instrumenter.views.selection import select

_PLOT = Plot("", lambda _: 0, format_bytes, "green")
_PLOT_LINES = 4
_OTHER_LINES = 9  # the tabs, the trail, the plot's title, the details and the keys
_WARM, _COOL = ("#fdb072", "#f4913f"), ("#c7d6e8", "#9fb8d6")

_Path = list[tuple[str, bool]]
_Box = tuple[float, list[tuple[_Path, int]]]  # its left edge, and the rest of the paths through it


class MemoryPane(TablePane):
    DEFAULT_CSS = "MemoryPane > .drawing { height: auto; display: none; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h", "heap", "survivors"),
        Binding("f", "flame", "flame graph"),
    ]

    def __init__(self) -> None:
        super().__init__(calls.rows_level(calls.MEMORY))
        self._drawing = Static(classes="drawing")
        self._shows_flame = False

    def compose(self) -> ComposeResult:
        yield self._drawing
        yield from super().compose()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "heap":
            return len(self.levels) == 1
        if action == "flame":
            return self.levels[-1][0] is SURVIVORS
        return super().check_action(action, parameters)

    async def action_heap(self) -> None:
        await self.open(SURVIVORS)

    def action_flame(self) -> None:
        self._shows_flame = not self._shows_flame
        self.post_message(self.Stale())

    def gather(self, feed: Feed) -> Callable[[], None]:
        show_table, drawn = super().gather(feed), None
        if self.levels[-1][0] is SURVIVORS and feed.current:
            width, height = self.app.size
            drawn = _floor(feed.current, width)
            if self._shows_flame:
                drawn += flame(feed.current, width, height - _PLOT_LINES - _OTHER_LINES)
            drawn.rstrip()

        def show() -> None:
            self._drawing.display = bool(drawn)
            self._drawing.update(drawn or "")
            show_table()

        return show


def _sheet(feed: Feed) -> Sheet:
    """An earlier recording stopped following its objects, so only the current one knows."""
    if feed.current is None:
        return calls.no_profile()
    selection = select(feed.current, "survivors", Query())
    sheet = Sheet.of(selection, ("class", "stack", "route"))
    sheet.notes = (remarks.pauses(feed.current) + remarks.scope(feed.current))[:1]
    return sheet


def _stack(row: Row) -> Level:
    return stack_level(f"held by {row['holder']}" if row["holder"] else "stack", row["stack"])


SURVIVORS = Level("Survivors", _sheet, _stack, hint="⏎ stack")


def _floor(profile: Analysis, width: int) -> Text:
    text = Text(no_wrap=True, overflow="ellipsis")
    for jvm, points in profile.once(floors_of).items():
        end = max(duration_of(profile, jvm), points[-1].time_ns)
        text.append(f"{floor_sentence(profile, jvm)}\n", "bold")
        sizes = floor_by_cell(points, end, max(width - MARGIN - 1, 1))
        draw_plot(text, _PLOT, list(sizes), _PLOT_LINES)
    return text


def flame(profile: Analysis, width: int, most_lines: int) -> Text:
    """The survivors by stack, from the root down. A frame is as wide as its share of them."""
    rows = select(profile, "survivors", Query()).kept
    stacks = [(survivor_path(profile, row["stack"], row["class"]), row["bytes"]) for row in rows]
    cells_a_byte = width / max(sum(size for _, size in stacks), 1)
    boxes: list[_Box] = [(0, stacks)]
    lines: list[Text] = []
    while boxes:
        line = Text()
        below: list[_Box] = []
        for left, within in boxes:
            sizes: Counter[tuple[str, bool]] = Counter()
            for path, size in within:
                sizes.update(dict.fromkeys(path[:1], size))
            for frame, size in sizes.most_common():
                start, end = round(left), round(left + size * cells_a_byte)
                if end > start:
                    label = Style().cut(_label(profile, frame[0], size), end - start)
                    shade = (_WARM if frame[1] else _COOL)[len(below) % 2]
                    line.append(" " * (start - line.cell_len))
                    line.append(pad(label, end - start), f"black on {shade}")
                    below.append((left, [(p[1:], n) for p, n in within if p[:1] == [frame]]))
                left += size * cells_a_byte
        lines += [line] if below else []
        boxes = below
    # The innermost frames tell the most.
    return Text("\n").join(lines[-max(most_lines, 1) :])


def _label(profile: Analysis, name: str, size: int) -> str:
    shown = f"new {short(profile, name[4:])}" if name.startswith("new ") else short(profile, name)
    return printable(f"{shown} ~{format_bytes(size)}")
