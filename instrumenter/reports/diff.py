"""Renders a comparison in the format that was asked for."""

from collections import Counter

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.compare.diff import Comparison
from instrumenter.errors import WrenchError
from instrumenter.model.units import format_time
from instrumenter.reports import data_formats, documents
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.formats import TABLE_FORMATS, for_format
from instrumenter.reports.gate import GateLine, allocation_sentence
from instrumenter.reports.pages import Page, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import page_lines
from instrumenter.views.selection import Selection

_CHANGES = ("grew", "shrank", "appeared", "vanished", "same")


def render(
    comparison: Comparison, view: str, format_name: str, gate: list[GateLine], style: Style
) -> Rendered:
    if format_name == "html":
        from instrumenter.reports.html import render_diff

        return Rendered(encoded([render_diff(comparison, gate)]))
    if format_name not in TABLE_FORMATS:
        raise WrenchError(f"diff cannot write {format_name}. Use html, {', '.join(TABLE_FORMATS)}.")
    if comparison.query.metric is not None:
        raise WrenchError("--metric is for exports of stacks. Use --sort, or --view allocations.")
    selection = comparison.select(view, for_format(comparison.query, format_name))
    if format_name in data_formats.FORMATS:
        chunks = data_formats.data_chunks(selection.columns, selection, format_name)
        remarks = [selection.why_empty] if selection.why_empty else []
        if comparison.allocated and comparison.allocated.changed:
            remarks.append(allocation_sentence(comparison))
        return Rendered(encoded(chunks), remarks)
    page = _page(comparison, view, selection)
    if format_name == "table":
        return Rendered(encoded(f"{line}\n" for line in page_lines(page, style)))
    page = page._replace(notes=[*page.notes, *(f"Warning: {w}" for w in comparison.warnings())])
    blocks = [documents.paragraph(page.title, format_name)]
    for line in gate:
        blocks.append(documents.paragraph(line.text, format_name, strong=line.is_verdict))
        blocks += [documents.listing(line.stack, format_name)] if line.stack else []
    return Rendered(encoded(["\n\n".join([*blocks, documents.document(page, format_name)])]))


def _side(profile: Analysis) -> str:
    window = " to ".join(map(format_time, profile.window or ()))
    return f"{profile.path} ({window})" if window else str(profile.path)


def _page(comparison: Comparison, view: str, selection: Selection) -> Page:
    query = selection.query
    everything = Query(
        match=query.match, thread=query.thread, group_by=query.group_by, frames=query.frames
    )
    changes = Counter(row["change"] for row in comparison.select(view, everything).kept)
    tally = ", ".join(f"{changes[change]:,} {change}" for change in _CHANGES if changes[change])
    title = selection.view.title + ", per request," * comparison.per_request
    subject = f"{title} from {_side(comparison.before)} to {_side(comparison.after)}"
    page = page_of(selection)
    notes = [allocation_sentence(comparison)] if comparison.allocated else []
    return page._replace(title=f"{subject}: {tally or 'none'}", notes=[*notes, *page.notes])
