"""The page of one profile."""

import dataclasses
import os

from instrumenter.analysis import reasons
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.intervals import chosen_window
from instrumenter.analysis.query import Query
from instrumenter.analysis.warnings import warnings_of
from instrumenter.errors import WrenchError
from instrumenter.reports.html import recordings
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.document import document, packed_section
from instrumenter.reports.html.heap import heap_sections
from instrumenter.reports.html.held_windows import held_windows
from instrumenter.reports.html.locks import lock_totals
from instrumenter.reports.html.overview import subject_of, whole_run
from instrumenter.reports.html.served import served_sections
from instrumenter.reports.html.strip import edges_of, lanes_of, strip_parts
from instrumenter.reports.html.tables import Json, view_table
from instrumenter.reports.html.timelines import MOST_WAITS, timeline_sections
from instrumenter.reports.html.window_sections import WindowSections, by_jvm
from instrumenter.reports.pages import TOP_ROWS, main_of, page_of, report_command
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import page_lines
from instrumenter.views.selection import Selection, select

_MOST_SLOW_CALLS = 10_000
_MS = 1_000_000


def render(profile: Analysis, query: Query | None = None) -> str:
    """Of `query`, the page takes the window and the sources. `--jvm` has been applied."""
    query = query or Query()
    asked = Query(from_ns=query.from_ns, to_ns=query.to_ns)
    if query.route is not None or query.request is not None:
        raise WrenchError(
            "A page holds every route and request, in its Routes tab. Leave out --route and "
            "--request, or export a flame graph of them with -f speedscope."
        )
    shown = chosen_window(profile, asked)
    if shown.window and shown.window[0] == shown.window[1]:
        raise WrenchError("--from is after the end of the recording. Name an earlier moment.")
    catalog = Catalog(profile)
    windows = WindowSections(catalog, profile, query.source)
    sections, methods = windows.of(shown, asked)
    top = page_of(dataclasses.replace(methods, kept=methods.kept[:TOP_ROWS]))
    plain = page_lines(top._replace(steps=(), notes=[*top.notes, *warnings_of(profile)]), Style())
    sections |= _window_sections(profile, shown, query, windows)
    sections |= _whole_run_sections(catalog, profile) | served_sections(catalog, profile)
    sections |= windows.flames.sections(reasons.why_no_stacks(profile)) | catalog.sections()
    return document(subject_of(profile), "report", sections, plain)


def _window_sections(
    profile: Analysis, shown: Analysis, query: Query, windows: WindowSections
) -> Json:
    """The strip, and a section `window-N` for each window that can be chosen on it."""
    parts = strip_parts(shown)
    edges = edges_of(parts)
    lanes = lanes_of(profile, edges)
    sections: Json = {}
    held: list[Json] = []
    for first, end in held_windows(shown, parts, lanes):
        # Rounded inwards, these choose the same intervals on the command line.
        to_ms = edges[end] // _MS + (end == len(parts) and shown.window is None)
        asked = Query(from_ns=-(-edges[first] // _MS) * _MS, to_ns=to_ms * _MS)
        window = chosen_window(profile, asked)
        sections[f"window-{len(held)}"] = packed_section(windows.of(window, asked)[0])
        held.append({"first": first, "end": end, **_described(window, asked)})
    jvm = ("--jvm", query.jvm) if query.jvm else ()
    sections["strip"] = {
        "edges": edges,
        "lanes": {name: rates and [round(r, 5) for r in rates] for name, rates in lanes.items()},
        "windows": held,
        "own": shown.window and _described(shown, query),
        "command": report_command(profile.path and os.path.basename(profile.path), *jvm),
    }
    return sections


def _described(window: Analysis, asked: Query) -> Json:
    start, end = window.window or (0, 0)
    return {
        "from_ns": asked.from_ns or 0,
        "to_ns": end if asked.to_ns is None else asked.to_ns,
        "ends": (start, end),
    }


def _whole_run_sections(catalog: Catalog, profile: Analysis) -> Json:
    def table(view: str, most: int | None = None) -> Json:
        return view_table(catalog, select(profile, view, Query()), most)

    locks = select(profile, "locks", Query())
    totals = lock_totals(locks.kept)
    starts = [each["started_ms"] for each in profile.recordings if each["started_ms"]]
    return {
        "header": {
            "subject": subject_of(profile),
            "chips": recordings.chips(profile),
            "started_ms": min(starts, default=None),
        },
        "whole-run": whole_run(catalog, profile),
        "calls": table("calls", _MOST_SLOW_CALLS),
        "locks": view_table(catalog, locks)
        | {"totals": {catalog.name(n): t for n, t in totals.items()}},
        "blocks": view_table(catalog, by_jvm(profile, "blocks", Query()), MOST_WAITS),
        "gc": view_table(catalog, by_jvm(profile, "gc", Query())),
        **heap_sections(catalog, profile),
        **timeline_sections(catalog, profile),
        "instrumented": table("instrumented"),
        "jvms": view_table(catalog, _jvms(profile)),
        "recordings": recordings.described(profile),
    }


def _jvms(profile: Analysis) -> Selection:
    selection = select(profile, "jvms", Query())
    mains = {profile.jvm_label(j): main_of(profile.data.recordings[j]) for j in profile.jvms}
    selection.kept = [row | {"command": mains[row["jvm"]]} for row in selection.kept]
    return selection
