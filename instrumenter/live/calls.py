"""The CPU and Memory tabs: rows, their sites and lines, a site's stack, and their threads."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import add_up, known_sum, percent
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Level, stack_level
from instrumenter.live.sheet import Sheet
from instrumenter.reports.cost import cost_lines, cost_warning
from instrumenter.views.selection import Selection, select
from instrumenter.views.view import Column

_SHARE = Column("share", "percent", "share", spare=1)
_GONE = "It has no figures since the data was cleared."

# On a tab about CPU, wall times give way first.
_SPARE = {"self_cpu_ns": 0, "cpu_percent": 0, "self_wall_ns": 1, "wall_percent": 4, "threads": 8}


class Subject(NamedTuple):
    """`figures` are those that add up over sites and threads, the most telling first."""

    tab: str
    title: str
    view: str
    site_view: str
    name: str
    figures: tuple[str, ...]
    site_figures: tuple[str, ...]


CPU = Subject(
    "cpu",
    "Methods",
    "methods",
    "sites",
    "method",
    ("self_cpu_ns", "self_wall_ns", "calls"),
    ("cpu_ns", "wall_ns", "calls"),
)
_MADE = ("bytes", "count")
MEMORY = Subject("memory", "Classes", "allocations", "allocation-sites", "class", _MADE, _MADE)


def selection_of(feed: Feed, tab: str, view: str) -> Selection | None:
    profile = feed.profile(tab)
    return None if profile is None else select(profile, view, Query())


def no_profile() -> Sheet:
    return Sheet((), [], key=(), why_empty="Waiting for the agent's first figures.")


def rows_level(subject: Subject) -> Level:
    key = subject.name, "loader", "under"

    def sheet(feed: Feed) -> Sheet:
        selection = selection_of(feed, subject.tab, subject.view)
        if selection is None:
            return no_profile()
        columns = [c._replace(spare=_SPARE.get(c.field, c.spare)) for c in selection.columns]
        shares = [column.field for column in columns if column.kind == "percent"]
        if not any(row[field] for row in selection.kept for field in shares):
            columns.insert(2, _add_share(selection.kept, subject.figures))
        made = Sheet.of(selection, key, columns=columns, sort=subject.figures)
        profile = selection.profile
        if subject is MEMORY:
            made.notes = selection.notes()[-1:]
        else:
            made.notes = cost_lines(profile) + cost_warning(profile)
        return made

    def threads(row: Row) -> Level:
        return _threads_level(subject, subject.view, subject.figures, key, row)

    level = Level(subject.title, sheet, lambda row: _sites_level(subject, row), threads, "⏎ sites")
    return level._replace(lines=_lines_level) if subject is CPU else level


def _lines_level(method: Row) -> Level:
    def sheet(feed: Feed) -> Sheet:
        selection = selection_of(feed, CPU.tab, "lines")
        if selection is None:
            return no_profile()
        rows = _alike(selection, ("method", "loader"), method)
        why = selection.why_empty or "Only an included method with time of its own has lines."
        columns = [c for c in selection.columns if c.field not in ("method", "source")]
        return Sheet.of(replace(selection, kept=rows, why_empty=why), ["line"], columns=columns)

    return Level(f"lines of {_short(method['method'])}", sheet)


def _sites_level(subject: Subject, parent: Row) -> Level:
    key = subject.name, "loader", "under", "stack"

    def sheet(feed: Feed) -> Sheet:
        selection = selection_of(feed, subject.tab, subject.site_view)
        if selection is None:
            return no_profile()
        rows = _alike(selection, key[:-1], parent)
        why = selection.why_empty or "No stack that reaches it has been seen."
        columns = [
            column._replace(spare=_SPARE.get(column.field, column.spare))
            for column in selection.columns
            if column.field not in (subject.name, "site")
        ]
        columns.insert(0, _add_share(rows, subject.site_figures))
        own = replace(selection, kept=rows, why_empty=why)
        return Sheet.of(own, key, columns=columns, sort=subject.site_figures)

    def threads(row: Row) -> Level:
        return _threads_level(subject, subject.site_view, subject.site_figures, key, row)

    def stack(row: Row) -> Level:
        return stack_level("stack", row["stack"])._replace(threads=lambda _: threads(row))

    return Level(f"sites of {_short(parent[subject.name])}", sheet, stack, threads, "⏎ stack")


def _threads_level(
    subject: Subject, view: str, figures: tuple[str, ...], key: Sequence[str], parent: Row
) -> Level:
    def sheet(feed: Feed) -> Sheet:
        selection = selection_of(feed, subject.tab, view)
        if selection is None:
            return no_profile()
        by_name = defaultdict(list)
        for row in _alike(selection, key, parent):
            for part in row["parts"]:
                by_name[selection.profile.data.threads[part.thread].name].append(part)
        rows = [add_up(parts, figures) | {"thread": name} for name, parts in by_name.items()]
        columns = [Column("thread", "text", "thread"), _add_share(rows, figures)]
        columns += [column for column in selection.columns if column.field in figures]
        return Sheet(columns, rows, key=["thread"], sort=figures, why_empty=_GONE)

    whose = "the site" if "stack" in key else _short(parent[subject.name])
    return Level(f"threads of {whose}", sheet)


def _alike(selection: Selection, key: Sequence[str], wanted: Row) -> list[Row]:
    """The rows that agree with `wanted` in the fields of `key`, of which the first is the name."""
    named = (row for row in selection.kept if row[key[0]] == wanted[key[0]])
    finished = ((row, selection.finish(row)) for row in named)
    return [row for row, whole in finished if all(whole.get(f) == wanted.get(f) for f in key[1:])]


def _add_share(rows: list[Row], figures: Sequence[str]) -> Column:
    """Gives each row its share of the first figure that is known."""
    figure = next((name for name in figures if any(row[name] for row in rows)), figures[-1])
    whole = known_sum(row[figure] for row in rows)
    estimated = any(figure in row["estimated_fields"] for row in rows)
    for row in rows:
        row["share"] = percent(row[figure], whole)
        row["estimated_fields"] = {*row["estimated_fields"], *(["share"] if estimated else [])}
    return _SHARE._replace(title=figure.removesuffix("_ns").replace("_", " ") + " %")


def _short(name: str) -> str:
    owner, member, _ = split_name(name)
    return ".".join(filter(None, [owner.rpartition(".")[2], member]))
