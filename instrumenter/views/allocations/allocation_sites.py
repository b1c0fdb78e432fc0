"""A row for each distinct stack that made instances of a class."""

from functools import partial

from instrumenter.analysis.allocations.figures import by_site
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_allocation_stacks
from instrumenter.views.allocations.allocations import UNDER, real_allocation_notes
from instrumenter.views.next_steps import to_site
from instrumenter.views.site_rows import Sites
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_SITES = Sites(
    name_field="class",
    fields=("count", "bytes"),
    figures=lambda profile: ((part.class_ref, part) for part in profile.once(by_site)),
    names=lambda profile: profile.class_names,
    subjects=lambda profile: profile.data.classes,
)


def _rows(profile: Analysis, query: Query) -> list[Row]:
    rows = _SITES.rows(profile, query)
    for row in rows:
        under = row["parts"][0].under
        row["under"] = None if under is None else profile.method_names[under]
    return rows


VIEW = View(
    name="allocation-sites",
    title="Allocation sites",
    columns=(
        Column("site", "id", "site"),
        Column("class", "name", "class"),
        Column("count", "count", "count"),
        Column("bytes", "bytes", "bytes"),
        UNDER._replace(spare=1),
        *ESTIMATE_COLUMNS,
        Column("stack", "stack", "made at"),
        Column("threads", "threads", "threads"),
        Column("loader", "text"),
    ),
    name_field="class",
    rows=_rows,
    why_empty=why_no_allocation_stacks,
    sort=("bytes", "count"),
    options=frozenset({"thread", "site", "window"}),
    complete=_SITES.complete,
    notes=real_allocation_notes,
    next_step=partial(to_site, "allocation-sites"),
)
