"""Packs a view's rows for the page, a column at a time."""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from instrumenter.analysis.query import Row
from instrumenter.reports.html.catalog import Catalog
from instrumenter.views.calls.sites import is_sampled_site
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
    """The drafts as their view completes them, with the catalog's number for each stack."""
    stacks = [column.field for column in selection.columns if column.kind == "stack"]
    # Hidden from the view, which would spell out every frame of every row.
    hidden, complete = {"stack": None} | dict.fromkeys(stacks), selection.view.complete
    rows = [draft | hidden for draft in drafts]
    if complete:
        for row in rows:
            complete(selection.profile, row)
    is_sites = selection.view.name == "sites"
    for field in stacks:
        for row, draft in zip(rows, drafts, strict=True):
            profile, stack = draft.get("profile", selection.profile), draft.get(field)
            number = catalog.stack(profile, stack)
            if number is not None and is_sites and is_sampled_site(profile, stack):
                number = catalog.without_line(number)
            row[field] = number
    return rows


def packed(catalog: Catalog, columns: Sequence[Column], rows: Sequence[Row]) -> Json:
    """Leaves out the columns that say nothing. A row's `marks` is an index into `mark_sets`."""
    kept, values = [], {}
    for column in columns:
        field = column.field
        if column.title or column.kind in ("id", "stack"):
            cells = [row.get(field) for row in rows]
            if any(cells) if column.quiet else cells.count(None) < len(cells):
                kept.append(column._asdict())
                values[field] = _cells(catalog, column, cells, rows)
    sets: dict[tuple[frozenset[str], tuple[str, ...]], int] = {}
    marks = [
        sets.setdefault(
            (frozenset(row.get("estimated_fields") or ()), tuple(row.get("cautions") or ())),
            len(sets),
        )
        for row in rows
    ]
    mark_sets = [
        _marks(sorted(estimated & values.keys()), cautions) for estimated, cautions in sets
    ]
    return {"columns": kept, "values": values | {"marks": marks}, "mark_sets": mark_sets}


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
    pairs = threads.items() if isinstance(threads, dict) else zip(threads, repeat(None))
    cell: list[Any] = [len(threads)]
    for name, count in pairs:
        if len(cell) > _MOST_THREADS:
            break
        cell.append((printable(name), count))
    return cell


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
