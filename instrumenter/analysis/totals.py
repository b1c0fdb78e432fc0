"""Adds figures up without turning an unknown into a zero or losing an estimate's mark."""

from collections.abc import Iterable, Sequence
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Row


def add_up(parts: Sequence[Any], fields: Sequence[str]) -> Row:
    """The sums of `fields` over `parts`, with `estimated_fields`.

    A sum is None if no part knows it. If only some do, it is too low, and so is marked.
    """
    if len(parts) == 1:
        row = {name: getattr(parts[0], name) for name in fields}
        row["estimated_fields"] = parts[0].estimated
        return row
    row = {}
    marks: set[str] = set().union(*(part.estimated for part in parts))
    for name in fields:
        known = [value for part in parts if (value := getattr(part, name)) is not None]
        row[name] = sum(known) if known else None
        if 0 < len(known) < len(parts):
            marks.add(name)
    row["estimated_fields"] = marks
    return row


def plus(left: int | None, right: int | None) -> int | None:
    """The sum of what is known."""
    return right if left is None else left if right is None else left + right


def known_sum(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def percent(part: int | None, whole: int | None) -> float | None:
    return None if part is None or not whole else 100 * part / whole


def count_by_thread(profile: Analysis, parts: Iterable[Any], field: str) -> dict[str, int | None]:
    """A row's `threads`: each name with its count, the busiest first."""
    counts: dict[str, int | None] = {}
    for part in parts:
        name = profile.data.threads[part.thread].name
        counts[name] = plus(counts.get(name), getattr(part, field))
    return dict(sorted(counts.items(), key=lambda item: (-(item[1] or 0), item[0])))


def ratio_to_median(rows: list[Row], figure: str, into: str) -> None:
    """Sets each row's `into` to its `figure` as a multiple of the rows' lower median."""
    known = sorted(row[figure] for row in rows if row.get(figure) is not None)
    median = known[(len(known) - 1) // 2] if len(known) > 1 else 0
    marked = any(figure in row.get("estimated_fields", ()) for row in rows)
    for row in rows:
        row[into] = row[figure] / median if median > 0 and row.get(figure) is not None else None
        if marked:
            row["estimated_fields"] = {*row.get("estimated_fields", ()), into}


def group_name(class_name: str, group_by: str) -> str:
    """The class or package that `--group-by` files a class under."""
    if group_by == "class":
        return class_name
    return class_name.rpartition(".")[0] or "[default package]"
