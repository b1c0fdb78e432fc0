"""Packs a view's rows for the page, a column at a time."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

from instrumenter.analysis.query import Row
from instrumenter.reports.html.catalog import Catalog
from instrumenter.views.cautions import CAUTIONS
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection
from instrumenter.views.view import Column

MOST_ROWS = 100_000
_MOST_THREADS = 20

Json = dict[str, Any]


def view_table(catalog: Catalog, selection: Selection, most: int | None = None) -> Json:
    """The rows of a selection, with its notes. `left_out` counts those pruned for each name."""
    name_field = selection.view.name_field
    drafts, dropped = _pruned(selection.kept, name_field, most or MOST_ROWS)
    rows = finished(catalog, selection, drafts)
    table = packed(catalog, selection.columns, rows)
    left_out = Counter(catalog.name(row[name_field] or "", row.get("loader")) for row in dropped)
    notes = selection.notes() if rows else []
    if dropped:
        notes.insert(
            0,
            f"{len(dropped):,} of {selection.total:,} rows are left out of this page, from the end "
            "of the longest lists. `--format csv` holds them all.",
        )
    return table | {
        "name_field": name_field,
        "sorted_by": selection.sorted_by,
        "left_out": left_out,
        "notes": list(map(printable, notes)),
        "why_empty": selection.why_empty or "",
    }


def finished(catalog: Catalog, selection: Selection, drafts: Sequence[Row]) -> list[Row]:
    """As `Selection.finish` makes them, but with the catalog's number for each stack."""
    stacks = [column.field for column in selection.columns if column.kind == "stack"]
    rows = []
    for draft in drafts:
        # Hidden from `finish`, which would spell out every frame of every row.
        recorded = {field: draft[field] for field in stacks if isinstance(draft.get(field), int)}
        row = selection.finish(draft | dict.fromkeys(recorded))
        profile = draft.get("profile", selection.profile)
        for field in stacks:
            row[field] = catalog.stack(profile, recorded.get(field, row[field]))
        rows.append(row)
    return rows


def packed(catalog: Catalog, columns: Sequence[Column], rows: Sequence[Row]) -> Json:
    """Leaves out the columns that say nothing. A row's `marks` is an index into `mark_sets`."""
    kept, values = [], {}
    for column in columns:
        cells = [row[column.field] for row in rows] if column.kind != "data" else []
        tells = any(cells) if column.quiet else any(cell is not None for cell in cells)
        if tells and column.field != "estimated":
            kept.append(column._asdict())
            values[column.field] = _cells(catalog, column, cells, rows)
    mark_sets: dict[tuple[tuple[str, ...], tuple[str, ...]], int] = {}
    marks = (
        (tuple(sorted(row.get("estimated_fields") or ())), tuple(row.get("cautions") or ()))
        for row in rows
    )
    values["marks"] = [mark_sets.setdefault(each, len(mark_sets)) for each in marks]
    return {"columns": kept, "values": values, "mark_sets": [_marks(*each) for each in mark_sets]}


def _cells(catalog: Catalog, column: Column, cells: list[Any], rows: Sequence[Row]) -> list[Any]:
    if column.kind == "name":
        return [
            None if name is None else catalog.name(name, row.get("loader"))
            for name, row in zip(cells, rows, strict=True)
        ]
    if column.kind == "threads":
        return [_threads(threads or ()) for threads in cells]
    if column.kind in ("text", "prose"):
        return [None if text is None else printable(str(text)) for text in cells]
    if column.kind in ("percent", "ratio"):
        return [None if value is None else round(value, 4) for value in cells]
    return cells


def _threads(threads: Any) -> list[Any]:
    """How many there are, then the name and count of the busiest."""
    counts = threads if isinstance(threads, dict) else {}
    return [
        len(threads),
        *([printable(name), counts.get(name)] for name in islice(threads, _MOST_THREADS)),
    ]


def _marks(estimated: Sequence[str], cautions: Sequence[str]) -> Json:
    suffixes: dict[str, str] = {}
    for caution in (CAUTIONS[name] for name in cautions):
        for field in sorted(caution.fields):
            suffixes[field] = suffixes.get(field, "") + caution.mark
    return {"estimated": estimated, "cautions": suffixes}


def _pruned(rows: list[Row], name_field: str, most: int) -> tuple[list[Row], list[Row]]:
    """Keeps each name's first row, then each one's second, so that a small method keeps a site."""
    if len(rows) <= most:
        return rows, []
    seen: Counter[str] = Counter()
    ranks = []
    for row in rows:
        seen[row[name_field]] += 1
        ranks.append(seen[row[name_field]])
    order = sorted(range(len(rows)), key=ranks.__getitem__)
    return [rows[index] for index in sorted(order[:most])], [rows[i] for i in order[most:]]
