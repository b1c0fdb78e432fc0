"""The sections of a page that differ from one window of time to another."""

from functools import cache

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import METRICS, Query
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.flames import Flames
from instrumenter.reports.html.histograms import histograms
from instrumenter.reports.html.neighbours import neighbours
from instrumenter.reports.html.overview import overview
from instrumenter.reports.html.tables import Json, view_table
from instrumenter.views.selection import Selection, select
from instrumenter.views.view import find_view

_TABLES = {
    "methods": ("methods", None),
    "method-classes": ("methods", "class"),
    "method-packages": ("methods", "package"),
    "sites": ("sites", None),
    "allocations": ("allocations", None),
    "allocation-packages": ("allocations", "package"),
    "allocation-sites": ("allocation-sites", None),
    "thread-starts": ("thread-starts", None),
}


class WindowSections:
    """Every figure is a view's, so a window reads as it does with `--from` and `--to`."""

    def __init__(self, catalog: Catalog, profile: Analysis, source: tuple[str, ...]) -> None:
        self._catalog, self._profile, self._source = catalog, profile, source
        self._code: dict[tuple[str, int | None], str | None] | None = None
        self._has_rows = cache(lambda view: bool(find_view(view).rows(profile, Query())))
        self.flames = Flames(catalog.name, [profile])

    def of(self, window: Analysis, query: Query) -> tuple[Json, Selection]:
        """Also its methods. `query` chose the window. The widest one must come first."""
        catalog = self._catalog
        selections = {
            name: self._select(window, view, Query(group_by=group_by))
            for name, (view, group_by) in _TABLES.items()
        }
        selections["lines"] = self._lines(window)
        selections["threads"] = by_jvm(self._profile, "threads", query)
        methods = selections["methods"]
        sections = {
            "overview": overview(catalog, methods, selections["allocations"]),
            **{name: view_table(catalog, selection) for name, selection in selections.items()},
            "histograms": histograms(catalog, methods),
            "neighbours": neighbours(catalog, window),
            **self.flames.stacks([window], METRICS, Query()),
        }
        return sections, methods

    def _select(self, window: Analysis, view: str, query: Query) -> Selection:
        selection = select(window, view, query)
        if window.window and not selection.kept and self._has_rows(view):
            selection.why_empty = "This window has none. Choose a wider one."
        return selection

    def _lines(self, window: Analysis) -> Selection:
        """The sources are searched once, since the first window has the lines of the others."""
        if self._code is None:
            lines = self._select(window, "lines", Query(source=self._source))
            self._code = {(row["method"], row["line"]): row["source"] for row in lines.kept}
            return lines
        lines = self._select(window, "lines", Query())
        lines.query = Query(source=self._source)
        for row in lines.kept:
            row["source"] = self._code.get((row["method"], row["line"]))
        return lines


def by_jvm(profile: Analysis, view: str, query: Query) -> Selection:
    """A monitor's view, which names each row's JVM if there are several."""
    selection = select(profile, view, query._replace(by_jvm=len(profile.jvms) > 1))
    selection.columns = tuple(c for c in selection.columns if c.field != "vs_median")
    return selection
