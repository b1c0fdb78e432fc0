"""A row for each matched method: instrumented, or skipped and why."""

from collections import Counter
from math import inf

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_methods
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, _: Query) -> list[Row]:
    rows = [
        {"method": name, "status": row.status, "reason": row.reason, "loader": row.loader}
        for name, row in zip(profile.method_names, profile.data.methods, strict=True)
        if row.status != "sampled"
    ]
    # The rare reasons are the ones to read; hundreds of abstract methods would bury them.
    reasons = Counter(row["reason"] for row in rows if row["reason"])
    return sorted(
        rows,
        key=lambda row: (row["status"] != "skipped", reasons[row["reason"]] or inf, row["method"]),
    )


VIEW = View(
    name="instrumented",
    title="Matched methods, the skipped ones first",
    columns=(
        Column("method", "name", "method"),
        Column("status", "text", "status"),
        Column("reason", "prose", "reason"),
        Column("loader", "text"),
    ),
    name_field="method",
    rows=_rows,
    why_empty=why_no_methods,
    options=frozenset(),
    per_jvm=False,
)
