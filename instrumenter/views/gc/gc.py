"""A row for each collector in each interval."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.gc.series import gc_series, longest_is_estimate
from instrumenter.analysis.locks.waits import why_unwatched
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import percent
from instrumenter.model.monitors import GcInterval
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    intervals = (each for series in gc_series(profile, query) for each in series.intervals)
    # A terminal has its drawing for the quiet stretches.
    rows = list(map(_row, intervals))
    return (query.for_people and [row for row in rows if row["collections"]]) or rows


def _row(interval: GcInterval) -> Row:
    length = interval.to_ns - interval.from_ns
    return interval._asdict() | {
        "time_ns": interval.from_ns,
        "earliness": -interval.from_ns,
        "interval_ns": length,
        "kind": "concurrent" if interval.concurrent else "pause",
        "per_second": round(interval.collections * 1e9 / length) if length > 0 else None,
        "pause_ns": 0 if interval.concurrent else interval.gc_ns,
        "pause_percent": None if interval.concurrent else percent(interval.gc_ns, length),
        "max_pause_ns": None if interval.concurrent else interval.longest_ns,
        "estimated_fields": ("max_pause_ns",) * longest_is_estimate(interval),
    }


def _why_empty(profile: Analysis) -> str:
    if all(recording["config"].get("gc") is False for recording in profile.recordings):
        return "Garbage collection was not watched. Record with `gc: true`."
    return why_unwatched(profile, "Collections")


VIEW = View(
    name="gc",
    title="Garbage collection",
    columns=(
        Column("time_ns", "moment", "from"),
        Column("interval_ns", "time", "for", spare=4),
        Column("collector", "text", "collector"),
        Column("kind", "text", "kind", spare=5),
        Column("collections", "count", "collections"),
        Column("per_second", "count", "a second", spare=3),
        Column("gc_ns", "time", "time"),
        Column("pause_ns", "time"),
        Column("pause_percent", "percent", "paused", spare=6),
        Column("max_pause_ns", "time", "longest", spare=2),
        Column("heap_used_bytes", "bytes", "heap", spare=1),
        Column("heap_after_bytes", "bytes"),
        *ESTIMATE_COLUMNS,
    ),
    name_field="collector",
    rows=_rows,
    why_empty=_why_empty,
    sort=("earliness",),
    options=frozenset({"time"}),
)
