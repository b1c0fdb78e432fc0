"""Chooses a format and renders a profile in it."""

import importlib
import pkgutil
from pathlib import Path
from types import ModuleType

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import chosen_window, window_notes
from instrumenter.analysis.jvm_parts import chosen_jvms
from instrumenter.analysis.query import Query, unknown_choice
from instrumenter.analysis.routes.parts import chosen_work
from instrumenter.errors import WrenchError
from instrumenter.reports import data_formats, documents, exports
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.pages import TOP_ROWS, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import selection_lines
from instrumenter.views.selection import select

TABLE_FORMATS = ("table", *documents.MARKUPS, *data_formats.FORMATS)

_EXTENSIONS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".rst": "rst",
    ".tex": "latex",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
}
# A text table under one of these names would only look like a damaged file.
_INSTEAD = {
    **dict.fromkeys((".svg", ".png", ".pdf"), "For a flame graph or a page, end it in .html."),
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "For a spreadsheet, end it in .csv."),
    **dict.fromkeys((".jfr", ".hprof"), "For other tools, end it in .pprof or .collapsed."),
}


def export_names() -> list[str]:
    return [each.name for each in pkgutil.iter_modules(exports.__path__) if each.name[0] != "_"]


def exporter(name: str) -> ModuleType:
    return importlib.import_module(f"{exports.__name__}.{name}")


def choose_format(given: str | None, output: Path | None) -> str:
    """The format that was asked for, else that of the output's extension, else `table`."""
    if given is not None:
        name = _EXTENSIONS.get(f".{given.lower()}", given.lower())
        if name not in TABLE_FORMATS and name not in export_names():
            raise unknown_choice("format", given, [*TABLE_FORMATS, *export_names()])
        return name
    if output is None:
        return "table"
    for name in export_names():
        if output.name.lower().endswith(exporter(name).EXTENSIONS):
            return name
    if instead := _INSTEAD.get(output.suffix.lower()):
        raise WrenchError(f"-o {output}: wrench writes no {output.suffix} files. {instead}")
    return _EXTENSIONS.get(output.suffix.lower(), "table")


def for_format(query: Query, format_name: str) -> Query:
    """Tables for people show the top rows unless `--limit` says otherwise."""
    if format_name != "table" and format_name not in documents.MARKUPS:
        return query
    return query._replace(for_people=True, limit=TOP_ROWS if query.limit is None else query.limit)


def render(profile: Analysis, view: str, format_name: str, query: Query, style: Style) -> Rendered:
    if format_name == "html":
        page: Rendered = exporter(format_name).export(chosen_jvms(profile, query), query)
        return page
    if format_name not in TABLE_FORMATS:
        if query.metric is None and view.startswith("allocation"):
            query = query._replace(metric="allocations")
        profile = chosen_work(chosen_window(chosen_jvms(profile, query), query), query)
        exported: Rendered = exporter(format_name).export(profile, query)
        return exported._replace(remarks=[*window_notes(profile, query), *exported.remarks])
    if query.metric is not None:
        raise WrenchError(
            "--metric chooses what an export of stacks weighs, as with --format collapsed. "
            "To order a table, use --sort."
        )
    selection = select(profile, view, for_format(query, format_name))
    if format_name in data_formats.FORMATS:
        chunks = data_formats.data_chunks(selection.columns, selection, format_name)
        remarks = window_notes(selection.profile, query)
        return Rendered(encoded(chunks), [selection.why_empty] if selection.why_empty else remarks)
    if format_name == "table":
        return Rendered(encoded(f"{line}\n" for line in selection_lines(selection, style)))
    return Rendered(encoded([documents.document(page_of(selection), format_name)]))
