"""The list from which `wrench attach` lets a user pick a JVM."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from instrumenter.analysis.query import Row
from instrumenter.live.sheet import Sheet
from instrumenter.live.table import RowTable
from instrumenter.live.terminal_app import TerminalApp
from instrumenter.recording.attach.processes import running_jvms
from instrumenter.views.view import Column

_COLUMNS = (
    Column("pid", "id", "pid"),
    Column("user", "text", "user"),
    Column("version", "text", "version"),
    Column("command", "text", "main"),
)


class Chooser(TerminalApp[int]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,escape,ctrl+c", "quit")]

    def compose(self) -> ComposeResult:
        yield Static("[b]Attach to which JVM?[/]  Enter attaches, q quits.")
        yield RowTable()

    async def on_mount(self) -> None:
        await self._look()
        self.set_interval(1, self._look)

    def on_row_table_chosen(self) -> None:
        if row := self.query_one(RowTable).row:
            self.exit(row["pid"])

    async def _look(self) -> None:
        rows = await asyncio.to_thread(_rows)
        why = "No JVM is running. One that starts will appear here."
        for table in self.query(RowTable):
            table.show(Sheet(_COLUMNS, rows, key=["pid"], sort=["pid"], why_empty=why))


def _rows() -> list[Row]:
    return [
        {"pid": jvm.pid, "user": jvm.user, "version": jvm.version, "command": " ".join(jvm.command)}
        for jvm in running_jvms()
    ]
