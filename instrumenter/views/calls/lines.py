"""A row for each source line of an included method, with the library code that it calls."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import source_files
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_lines
from instrumenter.analysis.sources import Sources
from instrumenter.analysis.time.lines import line_figures
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.totals import percent
from instrumenter.views.calls._notes import summed_over_threads
from instrumenter.views.cautions import ENOUGH_SAMPLES
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_ESTIMATED = frozenset({"self_wall_ns", "self_cpu_ns", "idle_ns", "wall_percent"})


def _rows(profile: Analysis, query: Query) -> list[Row]:
    sources, files = Sources(query.source), profile.whole.once(source_files)
    threads = profile.threads(query)
    lines = line_figures(profile, threads)
    # The whole of the view `methods`, so that a method's lines add up to its share there.
    parts = (part for part in method_figures(profile) if part.thread in threads)
    busy = sum((part.self_wall_ns or 0) - part.idle_ns for part in parts)
    rows, is_sampled = [], profile.modes != {"exact"}
    for each in lines:
        method = profile.data.methods[each.method]
        file = files.get(method.class_name)
        callee, callee_ns = each.callees.most_common(1)[0] if each.callees else (None, 0)
        rows.append(
            {
                "method": profile.method_names[each.method],
                "file": file,
                "line": each.line,
                "self_wall_ns": each.wall_ns,
                "self_cpu_ns": each.cpu_ns,
                "idle_ns": each.idle_ns,
                "busy_ns": each.wall_ns - each.idle_ns,
                "wall_percent": percent(each.wall_ns - each.idle_ns, busy),
                "mostly_in": callee if 2 * callee_ns > each.wall_ns else None,
                "source": sources.line(method.class_name, file, each.line or 0),
                "samples": each.samples,
                "cautions": ["few-samples"] * (each.samples < ENOUGH_SAMPLES and is_sampled),
                "estimated_fields": _ESTIMATED,
                "loader": method.loader,
            }
        )
    return rows


def _notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    if profile.modes == {"exact"}:
        return [why_no_lines(profile), *summed_over_threads(profile, query)]
    notes = []
    if any(row["cautions"] for row in rows):
        notes.append(f"? under {ENOUGH_SAMPLES} samples. Record for longer.")
    if any(row["line"] is None for row in rows):
        notes.append("A row with no line had no sample, or its class was compiled without lines.")
    if query.source and not any(row["source"] is not None for row in rows):
        example = next((row["file"] for row in rows if row["file"]), "source file")
        notes.append(f"--source holds no {example} for these lines. Name the folder that does.")
    elif not query.source:
        notes.append("--source DIR_OR_JAR shows the code.")
    return notes + summed_over_threads(profile, query)


VIEW = View(
    name="lines",
    title="Lines",
    columns=(
        Column("method", "name", "method"),
        Column("line", "id", "line"),
        Column("self_wall_ns", "time", "self wall"),
        Column("idle_ns", "time", "idle", spare=1, quiet=True),
        Column("wall_percent", "percent", "wall %", spare=3),
        Column("self_cpu_ns", "time", "self cpu", spare=1),
        Column("mostly_in", "name", "mostly in", spare=2),
        Column("source", "text", "source"),
        *ESTIMATE_COLUMNS,
        Column("file", "text"),
        Column("loader", "text"),
        Column("samples", "count"),
        Column("cautions", "data"),
    ),
    name_field="method",
    rows=_rows,
    why_empty=why_no_lines,
    sort=("self_wall_ns",),
    rank="busy_ns",
    options=frozenset({"thread", "window", "source"}),
    notes=_notes,
)
