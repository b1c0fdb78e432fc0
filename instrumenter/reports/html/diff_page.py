"""The page of a comparison."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.totals import known_sum, percent
from instrumenter.compare.diff import Comparison
from instrumenter.compare.figures import FIGURES
from instrumenter.errors import WrenchError
from instrumenter.reports.gate import GateLine
from instrumenter.reports.html import recordings
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.document import document
from instrumenter.reports.html.flames import diff_flame_sections
from instrumenter.reports.html.overview import is_rough, subject_of
from instrumenter.reports.html.tables import Json, finished, packed, view_table
from instrumenter.reports.pages import TOP_ROWS, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import page_lines
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection
from instrumenter.views.view import Kind

_THREADLESS = "survivors", "routes", "requests", "sql"
_BIGGEST = 8
_MOST_SITES = 20_000
_TOTALS: tuple[tuple[str, str, str, Kind], ...] = (
    ("CPU time", "methods", "self_cpu_ns", "time"),
    ("Wall time", "methods", "self_wall_ns", "time"),
    ("Calls", "methods", "calls", "count"),
    ("Objects made", "allocations", "count", "count"),
    ("Bytes made", "allocations", "bytes", "bytes"),
)


def render_diff(comparison: Comparison, gate: Sequence[GateLine] = ()) -> str:
    query = comparison.query
    if query != _narrowed(comparison)._replace(group_by=query.group_by):
        raise WrenchError(
            "An HTML comparison holds every row, and sorts them itself. Of the options that choose "
            "rows it takes --match, --thread and --jvm, and --group-by for the gate."
        )
    top = page_of(comparison.select("methods", _narrowed(comparison)._replace(limit=TOP_ROWS)))
    plain = [printable(line.text) for line in gate] + page_lines(top, Style())
    sections = diff_sections_of(comparison, gate)
    return document(sections["header"]["subject"], "diff", sections, plain)


def diff_sections_of(comparison: Comparison, gate: Sequence[GateLine] = ()) -> Json:
    catalog = Catalog(comparison.after)
    query = _narrowed(comparison)
    selections = {
        view: comparison.select(view, query._replace(thread=None) if view in _THREADLESS else query)
        for view in FIGURES
        if view != "tree"
    }
    if not any(selections[view].kept for view in ("routes", "sql")):
        del selections["routes"], selections["requests"], selections["sql"]
    filters = {"--match": query.match, "--thread": query.thread}
    sections = {
        "header": {
            "subject": f"{_file_of(comparison.before)} → {_file_of(comparison.after)}",
            "chips": [
                *recordings.chips(comparison.after),
                *["per request; the flame graph has totals"] * comparison.per_request,
                *(printable(f"{flag} {value}") for flag, value in filters.items() if value),
            ],
        },
        "summary": {
            "gate": [
                {
                    "text": printable(line.text),
                    "is_verdict": line.is_verdict,
                    "stack": list(map(printable, line.stack)),
                }
                for line in gate
            ],
            "warnings": list(map(printable, comparison.warnings())),
            "totals": [*_totals(selections), *_really_allocated(comparison)],
            "methods": _changes(catalog, selections["methods"], "Nothing changed."),
            "allocations": _changes(catalog, selections["allocations"], _same_classes(comparison)),
        },
        **{
            view: view_table(catalog, selection, _MOST_SITES if view.endswith("sites") else None)
            for view, selection in selections.items()
        },
        **diff_flame_sections(catalog, comparison),
    }
    return sections | catalog.sections()


def _narrowed(comparison: Comparison) -> Query:
    return Query(match=comparison.query.match, thread=comparison.query.thread)


def _file_of(profile: Analysis) -> str:
    return (
        printable(os.path.basename(os.path.normpath(profile.path)))
        if profile.path
        else subject_of(profile)
    )


def _totals(selections: dict[str, Selection]) -> Iterator[Json]:
    for label, view, field, kind in _TOTALS:
        rows = selections[view].kept
        before, after = (
            known_sum(row[f"{s}_{field}"] for row in rows) for s in ("before", "after")
        )
        if before is not None and after is not None:
            yield {
                "label": label,
                "kind": kind,
                "before": before,
                "after": after,
                "percent": percent(after - before, before),
                "estimated": is_rough(rows, f"delta_{field}"),
            }


def _really_allocated(comparison: Comparison) -> Iterator[Json]:
    if real := comparison.allocated:
        change = percent(real.after - real.before, real.before)
        yield {"label": "Really allocated", "kind": "bytes", "percent": change, **real._asdict()}


def _same_classes(comparison: Comparison) -> str:
    real = comparison.allocated
    if real and real.changed:
        return (
            f"No counted class changed, but the threads' real allocation went from {real}. Record "
            "both with --mode sample, and the table of sites shows where."
        )
    return "Nothing changed."


def _changes(catalog: Catalog, selection: Selection, if_same: str) -> Json:
    changed = [row for row in selection.kept if row["change"] != "same"]
    return {
        "counts": Counter(row["change"] for row in selection.kept),
        "table": packed(
            catalog, selection.columns, finished(catalog, selection, changed[:_BIGGEST])
        ),
        "why_empty": selection.why_empty or if_same,
    }
