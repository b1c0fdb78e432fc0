"""A row for each distinct stack that reached a method."""

from functools import partial

from instrumenter.analysis.reasons import why_no_stacks
from instrumenter.analysis.site_rows import Sites
from instrumenter.analysis.view import ESTIMATE_COLUMNS, Column, View
from instrumenter.analysis.views._steps import to_site

_SITES = Sites(
    name_field="method",
    fields=("calls", "wall_ns", "cpu_ns"),
    figures=lambda profile: (
        (profile.same_method[site.method], site) for site in profile.attribution.sites
    ),
    names=lambda profile: profile.method_names,
    subjects=lambda profile: profile.data.methods,
)

VIEW = View(
    name="sites",
    title="Sites",
    columns=(
        Column("site", "id", "site"),
        Column("method", "name", "method"),
        Column("calls", "count", "calls"),
        Column("wall_ns", "time", "wall"),
        Column("cpu_ns", "time", "cpu", spare=1),
        *ESTIMATE_COLUMNS,
        Column("stack", "stack", "called from"),
        Column("threads", "threads", "threads"),
        Column("loader", "text"),
    ),
    name_field="method",
    rows=_SITES.rows,
    why_empty=why_no_stacks,
    sort=("wall_ns", "calls"),
    options=frozenset({"thread", "site"}),
    complete=_SITES.complete,
    next_step=partial(to_site, "sites"),
)
