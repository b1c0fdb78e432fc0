"""Renders a comparison, and the verdicts of its gate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from instrumenter.analysis.query import Query
from instrumenter.compare.diff import Comparison
from instrumenter.compare.gate import Verdict, stacks_that_grew
from instrumenter.errors import WrenchError
from instrumenter.model.units import counted, format_bytes, format_time
from instrumenter.reports import data_formats, documents
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.formats import TABLE_FORMATS, for_format
from instrumenter.reports.pages import Page, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import page_lines
from instrumenter.views.cells import callers, printable
from instrumenter.views.selection import Selection

_EXCESSES_SHOWN = 10
_FRAMES_SHOWN = 8
_CHANGES = ("grew", "shrank", "appeared", "vanished", "same")
_AMOUNTS: dict[str, Callable[[int], str]] = {
    "cpu": format_time,
    "wall": format_time,
    "bytes": format_bytes,
}


class GateLine(NamedTuple):
    """A sentence of the gate's report, in which backticks mark names, and the stack it is about."""

    text: str
    is_verdict: bool = False
    stack: Sequence[str] = ()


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
        return Rendered(encoded(chunks), [selection.why_empty] if selection.why_empty else [])
    page = _page(comparison, view, selection)
    if format_name == "table":
        return Rendered(encoded(f"{line}\n" for line in page_lines(page, style)))
    page = page._replace(notes=[*page.notes, *(f"Warning: {w}" for w in comparison.warnings())])
    blocks = [documents.paragraph(page.title, format_name)]
    for line in gate:
        blocks.append(documents.paragraph(line.text, format_name, strong=line.is_verdict))
        blocks += [documents.listing(line.stack, format_name)] if line.stack else []
    return Rendered(encoded(["\n\n".join([*blocks, documents.document(page, format_name)])]))


def gate_lines(comparison: Comparison, verdicts: Sequence[Verdict]) -> list[GateLine]:
    return [line for verdict in verdicts for line in _verdict_lines(comparison, verdict)]


def gate_text(gate: list[GateLine]) -> str:
    """The gate's report for standard error."""
    lines = []
    for line in gate:
        lines.append(("wrench: " if line.is_verdict else "  ") + line.text.replace("`", ""))
        lines += [f"      {frame}" for frame in line.stack]
    return "\n".join(map(printable, lines))


def _page(comparison: Comparison, view: str, selection: Selection) -> Page:
    query = selection.query
    everything = Query(match=query.match, thread=query.thread, group_by=query.group_by)
    changes = Counter(row["change"] for row in comparison.select(view, everything).kept)
    tally = ", ".join(f"{changes[change]:,} {change}" for change in _CHANGES if changes[change])
    subject = f"{selection.view.title} from {comparison.before.path} to {comparison.after.path}"
    return page_of(selection)._replace(title=f"{subject}: {tally or 'none'}")


def _verdict_lines(comparison: Comparison, verdict: Verdict) -> Iterator[GateLine]:
    limit, judged, unknown, old_total, old_total_estimated, excesses = verdict
    if not excesses:
        yield GateLine(f"Passed: {limit} holds for {counted(judged, 'row')}.", is_verdict=True)
        if unknown:
            yield GateLine(f"Not judged: {counted(unknown, 'row')} with that figure unknown.")
        return
    verb = "exceeds" if len(excesses) == 1 else "exceed"
    yield GateLine(f"Failed: {counted(len(excesses), 'row')} {verb} {limit}.", is_verdict=True)
    amount, readable = _AMOUNTS.get(limit.metric, "{:,}".format), comparison.after.names.readable
    shown = excesses[:_EXCESSES_SHOWN]
    sites = stacks_that_grew(comparison, verdict._replace(excesses=shown))
    for name, before, after, estimated in shown:
        mark = "~" * estimated
        if before is None:
            growth = f"is new: {limit.metric} {mark}{amount(after)}, of an old total of "
            growth += "~" * old_total_estimated + amount(old_total)
        else:
            growth = f"grew: {limit.metric} {mark}{amount(before)} to {mark}{amount(after)} "
            growth += f"(+{100 * (after - before) / before:,.1f}%)"
        site = sites.get(name)
        frames = [f"at {readable(frame)}" for frame in callers(site, site["stack"])] if site else []
        if len(frames) > _FRAMES_SHOWN:
            frames[_FRAMES_SHOWN:] = [f"... {len(frames) - _FRAMES_SHOWN:,} more"]
        if site and frames:
            growth += f", {'~' * site['estimated']}{amount(site['delta'])} more at this stack"
        yield GateLine(f"`{readable(name)}` {growth}{':' if frames else '.'}", stack=frames)
    if len(excesses) > len(shown):
        yield GateLine(f"{len(excesses) - len(shown):,} more are left out; --match narrows them.")
