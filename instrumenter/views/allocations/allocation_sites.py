"""A row for each distinct stack that made instances of a class."""

from functools import partial

from instrumenter.analysis.allocations.figures import by_site
from instrumenter.analysis.reasons import why_no_allocation_stacks
from instrumenter.views.allocations.allocations import real_allocation_notes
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

VIEW = View(
    name="allocation-sites",
    title="Allocation sites",
    columns=(
        Column("site", "id", "site"),
        Column("class", "name", "class"),
        Column("count", "count", "count"),
        Column("bytes", "bytes", "bytes"),
        *ESTIMATE_COLUMNS,
        Column("stack", "stack", "made at"),
        Column("threads", "threads", "threads"),
        Column("loader", "text"),
    ),
    name_field="class",
    rows=_SITES.rows,
    why_empty=why_no_allocation_stacks,
    sort=("bytes", "count"),
    options=frozenset({"thread", "site", "window"}),
    complete=_SITES.complete,
    notes=real_allocation_notes,
    next_step=partial(to_site, "allocation-sites"),
)
