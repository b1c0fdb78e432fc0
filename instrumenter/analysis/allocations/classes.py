"""Allocations added up for each class or package."""

from collections import defaultdict

from instrumenter.analysis.allocations.figures import AllocationFigures, by_class
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import add_up, group_name, known_sum, percent


def class_rows(profile: Analysis, query: Query) -> list[Row]:
    threads = profile.threads(query)
    groups: defaultdict[tuple[str, str | None, int | None], list[AllocationFigures]] = defaultdict(
        list
    )
    for part in profile.once(by_class):
        if part.thread in threads:
            made = profile.data.classes[part.class_ref]
            name = group_name(profile.class_names[part.class_ref], query.group_by or "class")
            groups[name, None if query.group_by else made.loader, part.under].append(part)
    rows: list[Row] = [
        add_up(parts, ("count", "bytes"))
        | {"class": name, "package": name, "loader": loader, "parts": parts}
        | {"under": None if under is None else profile.method_names[under]}
        for (name, loader, under), parts in groups.items()
    ]
    # Samples of library code take no share, so that the shares of exact figures stay exact.
    own = [row for row in rows if row["under"] is None]
    whole = known_sum(row["bytes"] for row in own)
    sampled = any("bytes" in row["estimated_fields"] for row in own)
    for row in own:
        row["bytes_percent"] = percent(row["bytes"], whole)
        if sampled:
            row["estimated_fields"] = {*row["estimated_fields"], "bytes_percent"}
    return rows
