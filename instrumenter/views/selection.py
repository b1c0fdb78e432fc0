"""Applies a query to a view: filters, sorts and limits its rows, and finishes those kept."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import chosen_window, window_notes
from instrumenter.analysis.jvm_parts import chosen_jvms, each_jvm
from instrumenter.analysis.near_misses import nearest
from instrumenter.analysis.query import GROUPS, Query, Row, check_frames, searcher, unknown_choice
from instrumenter.analysis.routes.parts import chosen_work
from instrumenter.analysis.totals import ratio_to_median
from instrumenter.errors import WrenchError
from instrumenter.views.cells import printable
from instrumenter.views.view import Column, View, find_view, view_names

_RISING_KINDS = frozenset({"name", "text", "prose", "id", "moment", "stack", "data"})
_JVM = Column("jvm", "text", "JVM")
_VS_MEDIAN = Column("vs_median", "ratio", "vs median")


@dataclass
class Selection:
    """The rows that a query keeps. Iterating finishes one at a time, so exports can stream."""

    profile: Analysis
    view: View
    query: Query
    columns: tuple[Column, ...]
    kept: list[Row] = field(default_factory=list)
    total: int = 0  # rows before the limit
    why_empty: str | None = None
    sorted_by: str | None = None

    def __iter__(self) -> Iterator[Row]:
        return map(self.finish, self.kept)

    def finish(self, draft: Row) -> Row:
        """A row of `kept` with exactly the view's fields."""
        if self.view.complete:
            draft = dict(draft)
            self.view.complete(self.profile, draft)
        row = {}
        for column in self.columns:
            value = draft.get(column.field)
            if column.kind == "stack" and isinstance(value, int):
                value = self.profile.stack(value)
            row[column.field] = value
        if "estimated_fields" in row:
            marks = row["estimated_fields"] or ()
            marked = [name for name in row if name in marks and row[name] is not None]
            row["estimated_fields"], row["estimated"] = marked, bool(marked)
        return row

    def notes(self) -> list[str]:
        """What a reader of these rows should know."""
        own = self.view.notes(self.profile, self.query, self.kept) if self.view.notes else []
        return window_notes(self.profile, self.query) + own


def select(profile: Analysis, view: View | str, query: Query) -> Selection:
    """Raises WrenchError if the query does not suit the view."""
    view = find_view(view) if isinstance(view, str) else view
    check_query(view, query)
    profile = chosen_jvms(profile, query)
    if "window" in view.options:
        profile = chosen_window(profile, query)
    profile = chosen_work(profile, query)
    selection = Selection(profile, view, query, _columns(view, query))
    order = _order(selection)
    if view.arrange:
        parts = each_jvm(profile) if query.by_jvm else [profile]
        rows = []
        for part in parts:
            own = _rows_of(part, view, query)
            kept, total = view.arrange(part, query, own, order)
            rows += own
            selection.kept += kept
            selection.total += total
    else:
        rows = _rows_by_jvm(selection) if query.by_jvm else view.rows(profile, query)
        matching = rows
        if query.match is not None:
            matches = profile.matcher(query)
            matching = [row for row in rows if matches(row[view.name_field])]
        selection.total = len(matching)
        selection.kept = order(matching)[: query.limit or None]
    if not selection.kept:
        selection.why_empty = printable(_why_empty(selection, rows))
    return selection


def check_query(view: View, query: Query) -> None:
    if not view.per_jvm and (query.by_jvm or query.jvm is not None):
        raise WrenchError(f"The {view.name} view covers all JVMs. Leave out --jvm and --by-jvm.")
    used = {
        "thread": (query.thread, "--thread"),
        "group_by": (query.group_by, "--group-by"),
        "site": (query.site, "--site"),
        "frames": (query.frames, "--frames"),
        "source": (query.source or None, "--source"),
        "route": (query.route, "--route"),
        "request": (query.request, "--request"),
        "time": (query.to_ns if query.from_ns is None else query.from_ns, "--from or --to"),
    }
    for option, (value, flag) in used.items():
        if value is not None and not _takes(view, option):
            others = [name for name in view_names() if _takes(find_view(name), option)]
            raise WrenchError(
                f"The {view.name} view takes no {flag}. These views do: {', '.join(others)}."
            )
    if query.group_by is not None and query.group_by not in GROUPS:
        raise unknown_choice("--group-by", query.group_by, GROUPS)
    check_frames(query)
    if query.limit is not None and query.limit < 0:
        raise WrenchError("--limit cannot be negative. Use --limit 0 for every row.")
    if query.from_ns is not None and query.to_ns is not None and query.from_ns > query.to_ns:
        raise WrenchError("--from is later than --to. Swap them.")
    searcher(query.match, "--match")


def _takes(view: View, option: str) -> bool:
    """A view with `time` filters its own rows; one with `window` is given only those intervals.

    Either kind of totals can be narrowed to routes, and to a request unless it has `many_requests`.
    """
    if option == "request":
        return _takes(view, "route") and "many_requests" not in view.options
    return option in view.options or (option in ("time", "route") and "window" in view.options)


def _columns(view: View, query: Query) -> tuple[Column, ...]:
    columns = view.columns
    if query.group_by is not None:
        columns = tuple(
            column._replace(title=query.group_by) if column.field == view.name_field else column
            for column in columns
        )
        if query.group_by != view.name_field:
            columns += (Column(query.group_by, "name"),)
    if query.by_jvm and all(column.field != "jvm" for column in columns):
        columns = (_JVM, *columns, _VS_MEDIAN)
    return columns


def _rows_of(part: Analysis, view: View, query: Query) -> list[Row]:
    rows = view.rows(part, query)
    if query.by_jvm:
        for row in rows:
            row["jvm"] = part.jvm_label(part.jvms[0])
    return rows


def _rows_by_jvm(selection: Selection) -> list[Row]:
    profile, view, query = selection.profile, selection.view, selection.query
    if _JVM not in selection.columns:
        return view.rows(profile, query)
    rows = [row for part in each_jvm(profile) for row in _rows_of(part, view, query)]
    figures = {column.field for column in view.columns if column.kind in ("count", "time", "bytes")}
    for figure in (selection.sorted_by, *view.sort):
        if figure in figures and any(row.get(figure) for row in rows):
            alike = defaultdict(list)
            for row in rows:
                alike[row[view.name_field], row.get("site")].append(row)
            for group in alike.values():
                ratio_to_median(group, figure, "vs_median")
            break
    return rows


def sort_field(columns: tuple[Column, ...], given: str) -> str:
    """The field that `--sort` names: `self-wall` and `self_wall` are `self_wall_ns` too."""
    fields = [column.field for column in columns]
    wanted = given.lower().replace("-", "_").replace(" ", "_")
    for name in (wanted, f"{wanted}_ns", f"{wanted}_bytes"):
        if name in fields:
            return name
    raise unknown_choice("--sort field", given, fields)


def _order(selection: Selection) -> Callable[[list[Row]], list[Row]]:
    view, query = selection.view, selection.query
    fields = (sort_field(selection.columns, query.sort),) if query.sort else view.sort
    selection.sorted_by = fields[0] if fields else None
    kinds = {column.field: column.kind for column in selection.columns}

    def values_of(rows: list[Row], name: str) -> list[Any]:
        kind = kinds.get(name)
        if view.rank and not query.sort and name == fields[0]:
            name = view.rank
        if kind in ("stack", "data") or name == "estimated" or (rows and name not in rows[0]):
            rows = [selection.finish(row) for row in rows]
        values = [row.get(name) for row in rows]
        if kind == "threads":
            return [None if value is None else len(value) for value in values]
        return [repr(value) for value in values] if kind == "data" else values

    def order(rows: list[Row]) -> list[Row]:
        if not fields and query.reverse:
            return rows[::-1]
        # Sorting is stable, so the last pass decides and earlier ones break ties.
        for name in reversed(fields):
            values = values_of(rows, name)
            known = [index for index, value in enumerate(values) if value is not None]
            falling = kinds.get(name) not in _RISING_KINDS
            known.sort(key=values.__getitem__, reverse=falling != query.reverse)
            unknown = [row for row, value in zip(rows, values, strict=True) if value is None]
            rows = [rows[index] for index in known] + unknown
            if known:
                selection.sorted_by = name
        return rows

    return order


def _why_empty(selection: Selection, rows: list[Row]) -> str:
    profile, view, query = selection.profile, selection.view, selection.query
    if rows and query.match is not None:
        close = nearest(query.match, {row[view.name_field] or "" for row in rows})
        hint = f" The nearest: {', '.join(close)}." if close else ""
        return f"No name among the {len(rows):,} rows matches '{query.match}'.{hint}"
    if profile.routes is not None and view.rows(profile.whole, Query()):
        whose = "request" if profile.request else "route"
        return f"The work for this {whose} has no row here. Leave out --{whose} to see the rest."
    filters = query.thread, query.site, query.from_ns, query.to_ns
    if set(filters) == {None} or not view.rows(
        profile.whole if profile.window else profile, Query()
    ):
        return view.why_empty(profile.whole if profile.window else profile)
    if query.thread is not None and not profile.threads(query):
        names = sorted({profile.data.threads[index].name for index in profile.thread_indexes})
        more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
        return (
            f"No thread's name matches '{query.thread}'. There are: {', '.join(names[:8])}{more}."
        )
    if query.site is not None and query.thread is None:
        return f"There is no site {query.site}. Leave out --site to list them."
    if query.from_ns is not None or query.to_ns is not None:
        return "No row lies between --from and --to, which count from the start of the recording."
    return f"The threads that match '{query.thread}' have no row to show."
