"""A row for each JVM of a merged profile, set against the median of them all."""

from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.totals import add_up, known_sum, ratio_to_median
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View

_OUTLIER_RATIO = 2
_JITTER_NS = 100_000_000  # a smaller gap in CPU time may be warm-up alone
_RATIOS = {"calls": "calls_vs_median", "self_cpu_ns": "cpu_vs_median"}


def _rows(profile: Analysis, query: Query) -> list[Row]:
    threads, figures = profile.threads(query), defaultdict(list)
    for part in method_figures(profile):
        if part.thread in threads:
            figures[profile.data.threads[part.thread].recording].append(part)
    rows = []
    for jvm, recording in zip(profile.jvms, profile.recordings, strict=True):
        counts = recording["config"].get("mode") not in ("sample", "off")
        row = add_up(figures[jvm], ("self_wall_ns", "self_cpu_ns"))
        row.update(recording)
        row["calls"] = known_sum(part.calls for part in figures[jvm]) or (0 if counts else None)
        row["estimated_fields"] = set(row["estimated_fields"]) - {"calls"}
        if recording["allocated_bytes_estimated"]:
            row["estimated_fields"].add("allocated_bytes")
        row["jvm"] = profile.jvm_label(jvm)
        rows.append(row)
    for figure, ratio in _RATIOS.items():
        ratio_to_median(rows, figure, ratio)
    for row in rows:
        row["outlier"] = len(rows) > 2 and _is_outlier(row)
    return rows


def _is_outlier(row: Row) -> bool:
    for figure, field in _RATIOS.items():
        ratio = row[field]
        if ratio is None or 1 / _OUTLIER_RATIO < ratio < _OUTLIER_RATIO:
            continue
        if figure == "calls" or not ratio or abs(row[figure] * (1 - 1 / ratio)) > _JITTER_NS:
            return True
    return False


def _notes(profile: Analysis, _: Query, rows: list[Row]) -> list[str]:
    if not any(row["outlier"] for row in rows):
        return []
    return ["An outlier has at least twice, or at most half, the median JVM's calls or CPU time."]


VIEW = View(
    name="jvms",
    title="JVMs",
    columns=(
        Column("jvm", "text", "JVM"),
        Column("host", "text"),
        Column("pid", "id"),
        Column("command", "text", "command", spare=2),
        Column("state", "text", "state", spare=6),
        Column("duration_ns", "time", "duration", spare=3),
        Column("calls", "count", "calls"),
        Column("calls_vs_median", "ratio", "vs median", spare=1),
        Column("self_cpu_ns", "time", "cpu"),
        Column("cpu_vs_median", "ratio", "vs median", spare=1),
        Column("self_wall_ns", "time", "wall", spare=5),
        Column("allocated_bytes", "bytes", "allocated", spare=4),
        Column("outlier", "flag", "outlier", quiet=True),
        *ESTIMATE_COLUMNS,
    ),
    name_field="jvm",
    rows=_rows,
    why_empty=lambda _: "The profile holds no recording.",
    sort=("outlier", "self_cpu_ns", "calls"),
    notes=_notes,
    next_step=lambda *_: NextStep("One JVM's methods", ()),
)
