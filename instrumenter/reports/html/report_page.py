"""The page of one profile."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.warnings import warnings_of
from instrumenter.reports.html import recordings
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.document import document
from instrumenter.reports.html.flames import flame_sections
from instrumenter.reports.html.histograms import histograms
from instrumenter.reports.html.neighbours import neighbours
from instrumenter.reports.html.overview import overview, subject_of
from instrumenter.reports.html.tables import Json, view_table
from instrumenter.reports.html.timelines import MOST_WAITS, timeline_sections
from instrumenter.reports.pages import TOP_ROWS, main_of, page_of
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import page_lines
from instrumenter.views.selection import Selection, select

_MOST_SLOW_CALLS = 10_000


def render(profile: Analysis) -> str:
    top = page_of(select(profile, "methods", Query(limit=TOP_ROWS)))
    plain = page_lines(top._replace(steps=(), notes=[*top.notes, *warnings_of(profile)]), Style())
    return document(subject_of(profile), "report", sections_of(profile), plain)


def sections_of(profile: Analysis) -> Json:
    catalog = Catalog(profile)
    methods, allocations = (select(profile, view, Query()) for view in ("methods", "allocations"))

    def table(view: str, group_by: str | None = None, most: int | None = None) -> Json:
        return view_table(catalog, select(profile, view, Query(group_by=group_by)), most)

    def watched(view: str, most: int | None = None) -> Json:
        selection = select(profile, view, Query(by_jvm=len(profile.jvms) > 1))
        selection.columns = tuple(c for c in selection.columns if c.field != "vs_median")
        return view_table(catalog, selection, most)

    starts = [each["started_ms"] for each in profile.recordings if each["started_ms"]]
    sections = {
        "header": {
            "subject": subject_of(profile),
            "chips": recordings.chips(profile),
            "started_ms": min(starts, default=None),
        },
        "overview": overview(catalog, methods, allocations),
        "methods": view_table(catalog, methods),
        "method-classes": table("methods", "class"),
        "method-packages": table("methods", "package"),
        "histograms": histograms(catalog, methods),
        "neighbours": neighbours(catalog, profile),
        "sites": table("sites"),
        "calls": table("calls", most=_MOST_SLOW_CALLS),
        "allocations": view_table(catalog, allocations),
        "allocation-packages": table("allocations", "package"),
        "allocation-sites": table("allocation-sites"),
        "threads": watched("threads"),
        "locks": table("locks"),
        "blocks": watched("blocks", MOST_WAITS),
        "gc": watched("gc"),
        **timeline_sections(catalog, profile),
        "instrumented": table("instrumented"),
        "jvms": view_table(catalog, _jvms(profile)),
        "recordings": recordings.described(profile),
        **flame_sections(catalog, profile),
    }
    return sections | catalog.sections()


def _jvms(profile: Analysis) -> Selection:
    selection = select(profile, "jvms", Query())
    mains = {profile.jvm_label(j): main_of(profile.data.recordings[j]) for j in profile.jvms}
    selection.kept = [row | {"command": mains[row["jvm"]]} for row in selection.kept]
    return selection
