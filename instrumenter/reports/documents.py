"""The `markdown`, `rst` and `latex` formats. Names from the application never become markup."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from instrumenter.analysis.query import Row
from instrumenter.reports.pages import Page
from instrumenter.views.cells import FIGURE_KINDS, Cells, printable
from instrumenter.views.view import Column

_LATEX = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # they would continue the \\ of the row above
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "µ": r"$\mu$",
    "·": r"$\cdot$",
}


class _Markup(NamedTuple):
    table_format: str
    text: Callable[[str], str]
    code: Callable[[str], str]


def _markdown_text(text: str) -> str:
    return re.sub(r"^[-+]|[\\`*_\[\]<>|&#$@]|(?<=.)~", r"\\\g<0>", text)


def _markdown_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if "`" in text else ""
    return f"{fence}{space}{text}{space}{fence}"


def _rst_text(text: str) -> str:
    return re.sub(r"^[-+.:>](?!\d)|[\\`*_|]", r"\\\g<0>", text)


def _rst_code(text: str) -> str:
    return "``" + text.strip().replace("`", r"\x60") + "``"


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


MARKUPS = {
    "markdown": _Markup("pipe", _markdown_text, _markdown_code),
    "rst": _Markup("rst", _rst_text, _rst_code),
    "latex": _Markup("latex_raw", _latex_text, _latex_text),
}


def document(page: Page, format_name: str) -> str:
    """The page's table followed by its notes, as paragraphs."""
    markup = MARKUPS[format_name]
    cells = Cells(page.columns, page.rows, page.readable, unknown="n/a")
    blocks = [_table(cells, markup)] if page.rows else []
    blocks += [paragraph(note, format_name) for note in (*cells.legend(cells.columns), *page.notes)]
    return "\n\n".join(blocks) + "\n"


def paragraph(sentence: str, format_name: str, *, strong: bool = False) -> str:
    """A sentence of wrench's own, in which backticks mark code."""
    markup = MARKUPS[format_name]
    pieces = printable(sentence).split("`")
    text = "".join(
        markup.code(piece) if position % 2 and piece.strip() else markup.text(piece)
        for position, piece in enumerate(pieces)
    )
    if not strong:
        return text
    return f"\\textbf{{{text}}}" if format_name == "latex" else f"**{text}**"


def listing(lines: Sequence[str], format_name: str) -> str:
    """Lines that stay as they are, such as a stack."""
    if format_name == "latex":
        return "\\\\\n".join(_latex_text(printable(line)) for line in lines)
    return "::\n\n" * (format_name == "rst") + "\n".join(f"    {printable(line)}" for line in lines)


def _table(cells: Cells, markup: _Markup) -> str:
    from tabulate import tabulate

    def cell(column: Column, row: Row) -> str:
        text = cells.text(column, row)
        if column.kind in FIGURE_KINDS:
            text += cells.marks(column, row)
            return _latex_text(text) if markup.text is _latex_text else text
        if column.kind in ("flag", "prose") or not text.strip():
            return markup.text(text)
        code = markup.code(text)
        if markup.table_format == "pipe":
            code = code.replace("|", r"\|")
        return markup.text("· " * (row.get("depth") or 0) if column.kind == "name" else "") + code

    return tabulate(
        [[cell(column, row) for column in cells.columns] for row in cells.rows],
        headers=[markup.text(column.title or "") for column in cells.columns],
        tablefmt=markup.table_format,
        colalign=["right" if column.kind in FIGURE_KINDS else "left" for column in cells.columns],
        disable_numparse=True,
    )
