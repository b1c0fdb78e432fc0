"""Profiles for Python programs and notebooks: `instrumenter.load("app.wrench").rows()`."""

import os
from collections.abc import Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import chosen_window
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.warnings import warnings_of
from instrumenter.storage import profile_file
from instrumenter.views.cells import FIGURE_KINDS, Cells
from instrumenter.views.selection import select
from instrumenter.views.view import Column

_NOTEBOOK_ROWS = 20


class Rows(list[Row]):
    """A view's rows: a plain list of dicts that a notebook shows as a table."""

    columns: Sequence[Column] = ()
    why_empty: str | None = None

    def _repr_html_(self) -> str:
        return _html_table(self.columns, self[:_NOTEBOOK_ROWS], len(self), self.why_empty)


class Profile(Analysis):
    """What wrench recorded of one JVM, or of several that were merged."""

    def rows(
        self,
        view: str = "methods",
        *,
        match: str | None = None,
        thread: str | None = None,
        sort: str | None = None,
        reverse: bool = False,
        limit: int | None = None,
        group_by: str | None = None,
        from_ns: int | None = None,
        to_ns: int | None = None,
        site: int | None = None,
        jvm: str | None = None,
        by_jvm: bool = False,
        frames: str | None = None,
        source: str | os.PathLike[str] | list[str | os.PathLike[str]] | tuple[()] = (),
        route: str | None = None,
        request: str | int | None = None,
    ) -> Rows:
        """The rows that `wrench report --view VIEW --format json` prints, as dicts.

        Times are whole nanoseconds, None is unknown, and `estimated_fields` names the figures that
        rest on samples. If there is no row, the result's `why_empty` says why.

        Args:
            view: methods, sites, tree, calls, allocations, allocation-sites, instrumented, ...
            match: a regex to search for in each row's name.
            thread: a regex; only threads whose names hold a match are counted.
            sort: the field to order by, figures falling and text rising. `reverse` turns it round.
            limit: keep this many rows.
            group_by: "class" or "package", to total the rows.
            from_ns, to_ns: a window of the recording, which is widened to whole intervals.
            site: keep the site with this number.
            jvm: a regex for the host:pid or command of the JVMs to keep.
            by_jvm: give each JVM its own rows.
            frames: "included", "all" or "folded", for methods and tree.
            source: a folder or jar of sources, or a list of them, for lines.
            route: a regex; only the work done for routes that hold a match is counted.
            request: the same for one request, by its id in the view requests.

        Raises:
            WrenchError: the view, the field or a regex is wrong.
        """
        query = Query(
            match=match,
            thread=thread,
            sort=sort,
            reverse=reverse,
            limit=limit,
            group_by=group_by,
            from_ns=from_ns,
            to_ns=to_ns,
            site=site,
            jvm=jvm,
            by_jvm=by_jvm,
            frames=frames,
            route=route,
            request=None if request is None else str(request),
            source=tuple(map(str, source if isinstance(source, list | tuple) else [source])),
        )
        with profile_file.paused_gc():
            selection = select(self, view, query)
            rows = Rows(selection)
        rows.columns, rows.why_empty = selection.columns, selection.why_empty
        return rows

    def between(self, from_ns: int | None = None, to_ns: int | None = None) -> "Profile":
        """The whole intervals that cover a window, as a profile; its `window` has their ends."""
        return chosen_window(self, Query(from_ns=from_ns, to_ns=to_ns))

    @property
    def warnings(self) -> list[str]:
        """What went wrong while recording or merging, such as a pattern that matched nothing."""
        return warnings_of(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the profile as a `.wrench` file."""
        profile_file.write(self.data, path)

    def __repr__(self) -> str:
        subject = self.recordings[0]["command"] if len(self.jvms) == 1 else f"{len(self.jvms)} JVMs"
        return f"<Profile of {subject!r}" + (f" in {self.path!r}>" if self.path else ">")

    def _repr_html_(self) -> str:
        top = select(self, "methods", Query(limit=_NOTEBOOK_ROWS))
        return _html_table(top.columns, list(top), top.total, top.why_empty)


def load(
    path: str | os.PathLike[str],
    *,
    skip_damaged: bool = False,
    read: profile_file.Read = profile_file.read,
) -> Profile:
    """A file, or a folder merged. `instrumenter.load` gives a `read` for flight recordings too."""
    if not os.path.isdir(path):
        return Profile(read(path), os.fspath(path))
    from instrumenter.storage.merging import merge_files

    return Profile(merge_files([path], skip_damaged=skip_damaged, read=read), os.fspath(path))


def _html_table(columns: Sequence[Column], rows: list[Row], total: int, why: str | None) -> str:
    from html import escape

    if not rows:
        return f"<p>{escape(why or 'No rows.')}</p>"
    cells = Cells(columns, rows, readable=str)

    def cell(tag: str, column: Column, text: str) -> str:
        side = "right" if column.kind in FIGURE_KINDS else "left"
        # A notebook would read the text between two dollar signs as mathematics.
        text = escape(text).replace("$", "<span>$</span>")
        return f'<{tag} style="text-align:{side};white-space:pre">{text}</{tag}>'

    def text_of(column: Column, row: Row) -> str:
        indent = "  " * row.get("depth", 0) if column.kind == "name" else ""
        return indent + cells.text(column, row)

    lines = ["".join(cell("th", column, column.title or "") for column in cells.columns)]
    lines += ["".join(cell("td", c, text_of(c, row)) for c in cells.columns) for row in rows]
    notes = cells.legend(cells.columns)
    if total > len(rows):
        notes.append(f"{total - len(rows):,} more rows are not shown.")
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table>{body}</table>" + "".join(f"<p>{escape(note)}</p>" for note in notes)
