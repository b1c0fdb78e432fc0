"""A row for each distinct stack that reached a method."""

from collections.abc import Iterator
from functools import partial

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.figures import SiteFigures
from instrumenter.analysis.query import Query
from instrumenter.analysis.reasons import why_no_stacks
from instrumenter.analysis.site_rows import SiteKey, Sites
from instrumenter.analysis.totals import add_up, count_by_thread
from instrumenter.analysis.view import ESTIMATE_COLUMNS, Column, Row, View
from instrumenter.analysis.views._steps import to_site
from instrumenter.model import UNSAMPLED


def _keyed_figures(profile: Analysis) -> Iterator[tuple[SiteKey, SiteFigures]]:
    same = profile.same_method
    return (((same[site.method], site.stack), site) for site in profile.attribution.sites)


_SITES = Sites(_keyed_figures)


def _rows(profile: Analysis, query: Query) -> list[Row]:
    rows = []
    names = profile.method_names
    for number, (method, stack), parts in _SITES.gather(profile, query):
        row = add_up(parts, ("calls", "wall_ns", "cpu_ns"))
        row["site"], row["method"], row["parts"] = number, names[method], parts
        row["stack"] = [UNSAMPLED] if stack is None else stack
        rows.append(row)
    return rows


def _complete(profile: Analysis, row: Row) -> None:
    row["threads"] = count_by_thread(profile, row["parts"], "calls")
    row["loader"] = profile.data.methods[row["parts"][0].method].loader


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
    rows=_rows,
    why_empty=why_no_stacks,
    sort=("wall_ns", "calls"),
    options=frozenset({"thread", "site"}),
    complete=_complete,
    next_step=partial(to_site, "sites"),
)
