"""A row for each thread seen, ended ones too."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.analysis.threads.timeline import (
    Timeline,
    all_timelines,
    timelines,
    why_no_threads,
)
from instrumenter.analysis.totals import known_sum, percent
from instrumenter.analysis.windows import duration_of, share_within
from instrumenter.errors import WrenchError
from instrumenter.model.routes import VIRTUAL_POOL, PoolWork
from instrumenter.views.threads._columns import METER_COLUMNS
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View

_STATE_NAMES = {"running_ns": "RUNNABLE", "blocked_ns": "BLOCKED", "waiting_ns": "WAITING"}


def _rows(profile: Analysis, query: Query) -> list[Row]:
    if profile.routes is not None:
        return _pool_rows(profile, query)
    rows = [_row(profile, query, line) for line in timelines(profile, query)]
    everyone = timelines(profile, query._replace(thread=None))
    whole = known_sum(line.meters(query)["cpu_ns"] for line in everyone)
    for row in rows:
        row["cpu_percent"] = None if row["own"] else percent(row["cpu_ns"], whole)
    return rows + _virtual_rows(profile, query)


def _row(profile: Analysis, query: Query, line: Timeline) -> Row:
    thread = line.thread
    row: Row = thread._asdict() | line.meters(query) | {"timeline": line, "virtual": False}
    duration = duration_of(profile, thread.recording)
    row["core_percent"] = percent(row["cpu_ns"], round(duration * share_within(query, 0, duration)))
    if "cpu_ns" in row["estimated_fields"]:
        row["estimated_fields"] |= {"cpu_percent", "core_percent"}
    last_ns = duration if thread.ended_ns is None else thread.ended_ns
    if query.to_ns is not None and query.to_ns < last_ns:
        row["state"] = _state_at(line, query.to_ns)
    return row


def _pool_rows(profile: Analysis, query: Query) -> list[Row]:
    """What each pool's threads spent on the chosen routes."""
    if query.from_ns is not None or query.to_ns is not None:
        raise WrenchError("With --route, the threads view has no windows. Use --view routes.")
    keeps, work = searcher(query.thread, "--thread"), profile.table("route_threads", PoolWork)
    rows: list[Row] = []
    for alike in grouped(work, lambda each: each.pool):
        row: Row = {"name": alike[0].pool, "members": None, "own": False, "timeline": None}
        for meter in ("cpu_ns", "allocated_bytes"):
            row[meter] = known_sum(getattr(w, meter) for w in alike if w.cpu_ns or not w.unmetered)
        row["cpu_percent"] = percent(row["cpu_ns"], sum(each.cpu_ns for each in work))
        rows += [row | {"virtual": row["name"] == VIRTUAL_POOL}] * keeps(row["name"])
    return rows


def _state_at(line: Timeline, moment_ns: int) -> str | None:
    for span in line.states:
        if span.from_ns <= moment_ns <= span.to_ns:
            return _STATE_NAMES[max(_STATE_NAMES, key=span._asdict().__getitem__)]
    return None


def _virtual_rows(profile: Analysis, query: Query) -> list[Row]:
    """The JVM keeps no meters for these, so they are known only from their calls."""
    if not all_timelines(profile) or query.from_ns is not None or query.to_ns is not None:
        return []
    threads = (profile.data.threads[index] for index in sorted(profile.threads(query)))
    return [
        {"id": each.id, "name": each.name, "members": each.members, "virtual": True, "own": False}
        | dict.fromkeys(("cpu_ns", "timeline"))
        for each in threads
        if each.virtual
    ]


def _notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    if profile.routes is not None:
        return ["A row is a pool: the threads whose names differ only in their numbers."]
    notes = []
    if any(row["members"] > 1 for row in rows):
        notes.append("A name with # stands for many ended threads; `members` counts them.")
    if any(row["virtual"] for row in rows):
        notes.append("Virtual threads have no meters; their work counts under their carriers.")
    if profile.modes - {"off", "sample"}:
        notes.append("cpu and allocated include what the probes and rewriting took on the thread.")
    if query.thread is None and any(line.thread.own for line in all_timelines(profile)):
        notes.append("wrench's own threads are hidden; --thread wrench- shows them.")
    return notes


def _next_step(_: Query, row: Row) -> NextStep | None:
    return NextStep("Who waited for whom", ("--view", "blocks")) if row.get("blocked_ns") else None


VIEW = View(
    name="threads",
    title="Threads",
    columns=(
        Column("id", "id", "id", spare=7),
        Column("name", "text", "thread"),
        Column("state", "text", "state", spare=6),
        Column("cpu_ns", "time", "cpu"),
        Column("cpu_percent", "percent", "cpu %", spare=1),
        *METER_COLUMNS,
        Column("core_percent", "percent"),
        Column("started_ns", "moment"),
        Column("ended_ns", "moment"),
        Column("members", "count"),
        Column("virtual", "flag"),
        Column("own", "flag"),
        *ESTIMATE_COLUMNS,
    ),
    name_field="name",
    rows=_rows,
    why_empty=why_no_threads,
    sort=("cpu_ns",),
    options=frozenset({"thread", "time", "route"}),
    notes=_notes,
    next_step=_next_step,
)
