"""A row for each distinct stack that made instances of a class."""

from collections.abc import Iterator
from functools import partial

from instrumenter.analysis.allocation_figures import AllocationFigures, by_site
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.reasons import why_no_allocation_stacks
from instrumenter.analysis.site_rows import SiteKey, Sites
from instrumenter.analysis.totals import add_up, count_by_thread
from instrumenter.analysis.view import ESTIMATE_COLUMNS, Column, Row, View
from instrumenter.analysis.views._steps import to_site
from instrumenter.analysis.views.allocations import real_allocation_notes
from instrumenter.model import UNSAMPLED, class_name


def _keyed_figures(profile: Analysis) -> Iterator[tuple[SiteKey, AllocationFigures]]:
    return (((part.class_ref, part.stack), part) for part in profile.once(by_site))


_SITES = Sites(_keyed_figures)


def _rows(profile: Analysis, query: Query) -> list[Row]:
    rows = []
    for number, (class_ref, stack), parts in _SITES.gather(profile, query):
        row = add_up(parts, ("count", "bytes"))
        row["site"], row["parts"] = number, parts
        row["class"] = class_name(profile.data.classes[class_ref].name)
        row["stack"] = [UNSAMPLED] if stack is None else stack
        rows.append(row)
    return rows


def _complete(profile: Analysis, row: Row) -> None:
    row["threads"] = count_by_thread(profile, row["parts"], "count")
    row["loader"] = profile.data.classes[row["parts"][0].class_ref].loader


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
    rows=_rows,
    why_empty=why_no_allocation_stacks,
    sort=("bytes", "count"),
    options=frozenset({"thread", "site"}),
    complete=_complete,
    notes=real_allocation_notes,
    next_step=partial(to_site, "allocation-sites"),
)
