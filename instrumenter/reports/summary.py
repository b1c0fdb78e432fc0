"""What wrench prints after a run. It is on every run's path, so it imports nothing heavy."""

import os
import sys

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import findings_of, hot_lines
from instrumenter.analysis.findings import heap_remarks as heap
from instrumenter.analysis.findings.opening import (
    follow_of,
    headline_of,
    nothing_stands_out,
    opening,
)
from instrumenter.analysis.flight import is_flight
from instrumenter.analysis.query import Query
from instrumenter.analysis.routes.totals import route_names
from instrumenter.analysis.warnings import remarks_of, warnings_of
from instrumenter.model.units import counted
from instrumenter.reports.cost import cost_lines, cost_warning
from instrumenter.reports.pages import describe, report_command
from instrumenter.reports.style import UNBOUNDED, Style
from instrumenter.reports.terminal import note_lines, step_lines
from instrumenter.reports.terminal_table import TerminalTable
from instrumenter.views.cells import Cells, printable
from instrumenter.views.selection import Selection, select
from instrumenter.views.view import find_view

_PIPED_WIDTH = 120
_METHODS = 8
_CLASSES = 3
_FINDINGS = 5
_LONGEST_LIST = 8
_MARGIN = "   "
_SAMPLERS = {
    "async-profiler": "async-profiler",
    "jfr": "the flight recorder (jfr)",
    "safepoints": "stack traces at safepoints",
}
_NOTHING_LOST = ("abstract", "bridge")  # no call goes uncounted when these are skipped
_LEFT_TO_REPORT = frozenset({"cpu_ns", "cpu_percent", "p50_ns", "p99_ns", "max_ns", "threads"})
# Found on import, which `run` does while it waits for the application.
_VIEWS = {name: find_view(name) for name in ("routes", "methods", "allocations")}


def render_summary(
    profile: Analysis, path: str | os.PathLike[str], style: Style | None = None
) -> str:
    """The short account of a profile for standard error, without a closing newline."""
    style = style or Style.of(sys.stderr, _PIPED_WIDTH)
    methods = select(profile, _VIEWS["methods"], Query(limit=_METHODS))
    allocations = select(profile, _VIEWS["allocations"], Query(limit=_CLASSES))
    sections = [
        [style.bold(line) for line in style.wrap(f"wrench: {describe(profile)}")],
        _full_heap(profile, style),
        _opening(profile, path, style),
        _table(select(profile, _VIEWS["routes"], Query(limit=_METHODS)), style),
        _table(methods, style) or note_lines([methods.why_empty or ""], style),
        _table(allocations, style),
        note_lines([*_findings(profile), *_heap_remarks(profile)], style),
        note_lines([*coverage(profile), *cost_lines(profile), *remarks_of(profile)], style),
        _warning_lines([*warnings_of(profile), *cost_warning(profile)], style),
        _next_steps(methods, path, style),
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def render_warnings(profile: Analysis, style: Style | None = None) -> str:
    """All that `--quiet` leaves, without a closing newline. Empty if all went well."""
    return "\n".join(_warning_lines(warnings_of(profile), style or Style.of(sys.stderr)))


def _warning_lines(texts: list[str], style: Style) -> list[str]:
    warnings = [f"wrench: warning: {text}" for text in texts]
    return [style.warning(line) for line in note_lines(warnings, style._replace(width=UNBOUNDED))]


def _table(selection: Selection, style: Style) -> list[str]:
    if not selection.kept:
        return []
    left_out = _LEFT_TO_REPORT if selection.view.name != "routes" else ("max_ns", "sql_ns")
    columns = [column for column in selection.columns if column.field not in left_out]
    cells = Cells(columns, list(selection), selection.profile.names.readable)
    table = TerminalTable(cells, style)
    rest = selection.total - len(selection.kept)
    more = [style.dim(f"... {rest:,} more")] if rest else []
    return [
        *table.lines(),
        *more,
        *note_lines(cells.legend(table.shown) + selection.notes(), style),
    ]


def _full_heap(profile: Analysis, style: Style) -> list[str]:
    if not heap.ended_full(profile):
        return []
    survivors = select(profile, "survivors", Query(limit=_CLASSES))
    survivors.columns = tuple(c for c in survivors.columns if c.kind != "stack")
    survivors.view = survivors.view._replace(notes=None)
    died = heap.ran_out_of_memory(profile)
    title = "The heap ran out (OutOfMemoryError)." if died else "The heap is nearly full."
    table = _table(survivors, style) or note_lines([survivors.why_empty or ""], style)
    return [style.bold(f"{title} The survivors:"), *table]


def _heap_remarks(profile: Analysis) -> list[str]:
    return (heap.cannot_tell(profile) if heap.may_matter(profile) else []) + heap.pauses(profile)


def _opening(profile: Analysis, path: str | os.PathLike[str], style: Style) -> list[str]:
    lines: list[str] = []
    for number, finding in enumerate(profile.once(opening), 1):
        sentence = printable(f"{number}. {headline_of(profile, finding)}")
        lines += map(style.bold, style.wrap(sentence, _MARGIN))
        lines.append(_MARGIN + style.accent(style.spell(report_command(path, *follow_of(finding)))))
    return lines or note_lines([nothing_stands_out(profile)], style)


def _findings(profile: Analysis) -> list[str]:
    """The evidence and the cure. A hot line has no more to tell than the opening and the table."""
    found = [each for each in profile.once(findings_of) if each.kind != hot_lines.KIND]
    lines = [f"Finding, {each.kind}: {each.evidence} {each.cure}" for each in found[:_FINDINGS]]
    if rest := len(found[_FINDINGS:]):
        lines.append(f"{rest:,} more are in --view findings.")
    return lines


def coverage(profile: Analysis) -> list[str]:
    if profile.modes == {"off"}:
        return []
    rewritten = [method for method in profile.data.methods if method.status == "instrumented"]
    skipped = sum(
        method.status == "skipped" and not (method.reason or "").startswith(_NOTHING_LOST)
        for method in profile.data.methods
    )
    classes = counted(len({(m.class_name, m.loader) for m in rewritten}), "class", "classes")
    text = f"Instrumented {counted(len(rewritten), 'method')} in {classes}"
    if profile.modes == {"sample"}:
        hooked = any(
            r["config"].get(key) for r in profile.recordings for key in ("requests", "sql")
        )
        text = "No method has probes" if hooked else "No class was rewritten"
    lines = [
        text
        + (f"; could not instrument {skipped:,} (see --view instrumented)." if skipped else ".")
    ]
    sources = {(each["sampling"] or {}).get("source") for each in profile.recordings}
    if named := [name for source, name in _SAMPLERS.items() if source in sources]:
        lines[0] += f" Sampled by {' and '.join(named)}."
    return lines + _chosen_packages(profile)


def flight_remarks(profile: Analysis) -> list[str]:
    """No summary has told these of a flight recording, so each report on the file does."""
    if not (is_flight(profile) and (profile.path or "").endswith(".jfr")):
        return []
    return [*_chosen_packages(profile), *remarks_of(profile)]


def _chosen_packages(profile: Analysis) -> list[str]:
    configs = [recording["config"] for recording in profile.recordings]
    lines = []
    chosen = [
        p for each in configs if each.get("include_chosen") for p in each.get("include") or ()
    ]
    if patterns := list(dict.fromkeys(chosen)):
        names = list(dict.fromkeys(map(_package_name, patterns)))
        more = f" and {len(names) - _LONGEST_LIST:,} more" if len(names) > _LONGEST_LIST else ""
        lines.append(
            f"wrench chose the application's own packages: {', '.join(names[:_LONGEST_LIST])}{more}"
            " (--include chooses others)."
        )
    return lines


def _package_name(pattern: str) -> str:
    """One of the patterns that the agent chooses, for people."""
    if pattern == "[^.]+":
        return "the default package"
    return pattern.replace("\\.", ".").replace("..*", ".*")


def _next_steps(methods: Selection, path: str | os.PathLike[str], style: Style) -> list[str]:
    first = ("--view", "threads") if methods.profile.modes == {"off"} else ()
    if route_names(methods.profile):
        first = "--view", "requests"
    lines = step_lines("Next", report_command(path, *first), style)
    if len(methods.profile.jvms) > 1:
        lines += step_lines("Each JVM", report_command(path, "--view", "jvms"), style)
    next_step = methods.view.next_step
    for row in methods.kept:
        if next_step and (step := next_step(methods.query, row)):
            if step.arguments in map(follow_of, methods.profile.once(opening)):
                break
            return lines + step_lines(step.purpose, report_command(path, *step.arguments), style)
    return lines
