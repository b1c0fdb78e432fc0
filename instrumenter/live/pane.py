"""What the tabs share: tables that open one from another, with a search."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input, Static

from instrumenter.analysis.query import Row
from instrumenter.live.feed import Feed
from instrumenter.live.sheet import Sheet
from instrumenter.live.table import RowTable
from instrumenter.views.cells import printable
from instrumenter.views.view import Column


class Pane(Vertical):
    """A tab. The app calls `gather` on its worker thread, and what that returns on its own."""

    class Stale(Message):
        """It wants `gather` called although the data is the same."""

    def gather(self, feed: Feed) -> Callable[[], None]:
        raise NotImplementedError

    def enter(self) -> None:
        """It has come to the front."""
        raise NotImplementedError


class Level(NamedTuple):
    """One table of a tab. Its functions of a row give the tables that the row opens."""

    title: str
    sheet: Callable[[Feed], Sheet]
    choose: "Callable[[Row], Level | None] | None" = None
    threads: "Callable[[Row], Level] | None" = None
    hint: str = ""
    statements: "Callable[[Row], Level] | None" = None
    lines: "Callable[[Row], Level] | None" = None


def stack_level(title: str, stack: list[str], readable: Callable[[str], str] = str) -> Level:
    def sheet(_: Feed) -> Sheet:
        rows = [{"depth": depth, "frame": frame} for depth, frame in enumerate(stack)]
        columns = Column("depth", "id", "depth"), Column("frame", "name", "frame, innermost first")
        why = "The JVM gave no stack for it."
        return Sheet(columns, rows, key=["depth"], sort=["depth"], why_empty=why, readable=readable)

    return Level(title, sheet)


class TablePane(Pane):
    DEFAULT_CSS = """
    TablePane > .trail { height: 1; color: $text-muted; text-wrap: nowrap; }
    TablePane > .detail { height: 2; background: $panel; color: $text-muted; }
    TablePane > Input { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,backspace", "back", "back"),
        Binding("t", "open('threads')", "threads"),
        Binding("s", "open('statements')", "statements"),
        Binding("l", "open('lines')", "lines"),
        # At once, or the first letters of a quick typist would be taken for commands.
        Binding("slash", "search", "find", priority=True),
        Binding("n", "find(1)", show=False),
        Binding("N", "find(-1)", show=False),
    ]

    def __init__(self, first: Level, **options: Any) -> None:
        super().__init__(**options)
        self.levels = [(first, RowTable())]
        self._trail = Static(classes="trail", markup=False)
        self._detail = Static(classes="detail", markup=False)
        self._search = Input(placeholder="Find; then n for the next, N for the one before")
        self._search.compact = True

    @property
    def table(self) -> RowTable:
        return self.levels[-1][1]

    def compose(self) -> ComposeResult:
        yield from (self._trail, self.table, self._detail, self._search)

    def enter(self) -> None:
        self.table.focus()

    def gather(self, feed: Feed) -> Callable[[], None]:
        level, table = self.levels[-1]
        sheet = level.sheet(feed)
        sheet.sort(table.sort_field, table.reverse)
        return lambda: table.show(sheet)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return len(self.levels) > 1 or self._search.display
        return action != "open" or getattr(self.levels[-1][0], str(parameters[0])) is not None

    async def open(self, level: Level | None) -> None:
        if level is not None:
            self.table.display = False
            self.levels.append((level, RowTable()))
            await self.mount(self.table, before=self._detail)
            self._changed_level()

    async def on_row_table_chosen(self) -> None:
        choose, row = self.levels[-1][0].choose, self.table.row
        if choose and row:
            await self.open(choose(row))

    def on_row_table_moved(self) -> None:
        sheet, row, (level, _) = self.table.sheet, self.table.row, self.levels[-1]
        place = f"{self.table.cursor + 1:,} of {len(sheet.rows):,}" if row else ""
        marked = "~ estimated" if row and sheet.cells.legend(sheet.columns) else ""
        facts = " · ".join(filter(None, [place, marked, level.hint if row else ""]))
        titles = [each.title for each, _ in self.levels]
        self._trail.update(printable(" › ".join(titles[-2:])) + (f"  ({facts})" if facts else ""))
        long = (c for c in sheet.columns if c.kind in ("name", "prose", "stack"))
        whole = [sheet.cells.text(column, row) for column in long] if row else []
        self._detail.update("\n".join([" ".join(whole), *map(printable, sheet.notes)]).strip())

    async def action_open(self, kind: str) -> None:
        opens, row = getattr(self.levels[-1][0], kind), self.table.row
        if opens and row:
            await self.open(opens(row))

    async def action_back(self) -> None:
        if self._search.display:
            self._close_search()
        else:
            await self.levels.pop()[1].remove()
            self.table.display = True
            self._changed_level()

    def action_search(self) -> None:
        self._search.display = True
        self.screen.set_focus(self._search)

    def action_find(self, step: int, from_here: bool = False) -> None:
        if not self.table.find(step, from_here=from_here) and self.table.search:
            self.notify(f"No row holds {self.table.search!r}.", markup=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.table.search = event.value
        self._close_search()
        self.action_find(1, from_here=True)

    def _close_search(self) -> None:
        self.table.focus()
        self._search.display = False

    def _changed_level(self) -> None:
        self.table.focus()
        self.on_row_table_moved()
        self.refresh_bindings()
        self.post_message(self.Stale())
