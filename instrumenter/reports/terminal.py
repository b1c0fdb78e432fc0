"""The `table` format."""

import importlib
from types import ModuleType

from instrumenter.reports.pages import Page, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal_table import TerminalTable
from instrumenter.views.cells import Cells, printable
from instrumenter.views.selection import Selection


def selection_lines(selection: Selection, style: Style) -> list[str]:
    """A view with its title, its drawing if it has one, and its footer."""
    page = page_of(selection)
    if request := selection.profile.request:
        from instrumenter.reports.drawings._request import timeline_lines

        return page_lines(page, style, timeline_lines(selection.profile, request, style))
    drawing = _drawing(selection.view.name) if page.rows else None
    if selection.profile.routes is not None and selection.view.name == "threads":
        drawing = None
    if drawing is None:
        return page_lines(page, style)
    if getattr(drawing, "REPLACES_TABLE", False):
        return page_lines(page._replace(rows=()), style, drawing.draw(selection, style))
    return page_lines(page, style, [*drawing.draw(selection, style), ""])


def page_lines(page: Page, style: Style, drawn: list[str] | None = None) -> list[str]:
    lines = [*map(style.bold, style.wrap(printable(page.title))), "", *(drawn or ())]
    notes = list(page.notes)
    if page.rows:
        cells = Cells(page.columns, page.rows, page.readable)
        table = TerminalTable(cells, style, page.sorted_by, page.frames)
        lines += table.lines()
        notes = cells.legend(table.shown) + notes
        if table.hidden:
            titles = ", ".join(column.title or "" for column in table.hidden)
            notes.append(f"No room for {titles}; --format markdown has them.")
    if lines[-1] and (notes or page.steps):
        lines.append("")
    lines += note_lines(notes, style)
    return lines + [line for step in page.steps for line in step_lines(*step, style)]


def note_lines(notes: list[str], style: Style) -> list[str]:
    return [
        style.warning(line) if note.startswith("Warning") else line
        for note in notes
        for line in style.wrap(printable(note))
    ]


def step_lines(purpose: str, command: str, style: Style) -> list[str]:
    """A command is never broken, so that it can be pasted."""
    if len(purpose) + 2 + len(command) <= style.width:
        return [f"{purpose}: {style.accent(command)}"]
    return [f"{purpose}:", f"  {style.accent(command)}"]


def _drawing(view: str) -> ModuleType | None:
    name = f"instrumenter.reports.drawings.{view.replace('-', '_')}"
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return None
