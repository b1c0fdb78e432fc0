"""A row for each thread in each interval."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.threads.timeline import timelines, why_no_threads
from instrumenter.analysis.totals import percent
from instrumenter.analysis.windows import share_within
from instrumenter.views.threads._columns import METER_COLUMNS
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    return [
        interval._asdict()
        | {
            "time_ns": interval.from_ns,
            "interval_ns": interval.to_ns - interval.from_ns,
            "earliness": -interval.from_ns,
            "id": line.thread.id,
            "name": line.thread.name,
            "core_percent": percent(interval.cpu_ns, interval.to_ns - interval.from_ns),
        }
        for line in timelines(profile, query)
        for interval in line.intervals
        if share_within(query, interval.from_ns, interval.to_ns)
    ]


VIEW = View(
    name="thread-intervals",
    title="Threads in each interval",
    columns=(
        Column("time_ns", "moment", "from"),
        Column("interval_ns", "time", "for", spare=1),
        Column("id", "id", "id", spare=7),
        Column("name", "text", "thread"),
        Column("cpu_ns", "time", "cpu"),
        Column("core_percent", "percent", "of a core", spare=6),
        *METER_COLUMNS,
    ),
    name_field="name",
    rows=_rows,
    why_empty=why_no_threads,
    sort=("earliness", "cpu_ns"),
    options=frozenset({"thread", "time"}),
)
