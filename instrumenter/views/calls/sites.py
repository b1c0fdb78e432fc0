"""A row for each distinct stack that reached a method."""

import re
from functools import partial

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_stacks
from instrumenter.analysis.time.sites import site_figures
from instrumenter.model import UNSAMPLED
from instrumenter.views.calls._notes import summed_over_threads
from instrumenter.views.next_steps import to_site
from instrumenter.views.site_rows import Sites
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_SITES = Sites(
    name_field="method",
    fields=("calls", "wall_ns", "cpu_ns"),
    figures=lambda profile: (
        (profile.same_method[site.method], site) for site in site_figures(profile)
    ),
    names=lambda profile: profile.method_names,
    subjects=lambda profile: profile.data.methods,
)


def _complete(profile: Analysis, row: Row) -> None:
    _SITES.complete(profile, row)
    if is_sampled_site(profile, row["stack"]):
        first, *callers = profile.stack(row["stack"])
        row["stack"] = [re.sub(r":\d+\)$", ")", first), *callers]


def is_sampled_site(profile: Analysis, stack: object) -> bool:
    """Whether one sample stands for the site, so that its innermost line is only one of many."""
    return isinstance(stack, int) and stack not in profile.whole.once(_walked)


def _walked(profile: Analysis) -> set[int]:
    return {site.stack for site in profile.data.sites}


def _notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    notes = summed_over_threads(profile, query)
    for row in rows if "adaptive" in profile.modes else ():
        if row["calls"] is None or row["stack"] == [UNSAMPLED]:
            owner = re.escape(split_name(row["method"])[0])
            return [
                *notes,
                "Some calls have no known stack, or stacks no known count. The usual cause is "
                f"many hot methods; then narrow the filter: `include: '{owner}'`",
            ]
    return notes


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
    options=frozenset({"thread", "site", "window"}),
    complete=_complete,
    notes=_notes,
    next_step=partial(to_site, "sites"),
)
