"""A row for each wait of a thread for a lock."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.locks.waits import blocks, coverage_notes, taker, why_no_waits
from instrumenter.analysis.query import Query, Row
from instrumenter.model import UNSAMPLED, class_name
from instrumenter.model.monitors import LockWatch
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    return [
        block._asdict()
        | {
            "thread": block.thread_name,
            "lock": class_name(block.lock),
            "owner": block.owner_name,
            "deadlocked": block.deadlock is not None,
            "gravity": (block.deadlock is not None, block.wait_ns),
            "waiter": taker(profile, block)[1],
            "stack": [UNSAMPLED] if block.stack is None else block.stack,
            "estimated_fields": () if block.timed else ("time_ns", "wait_ns"),
        }
        for block in blocks(profile, query)
    ]


def _notes(profile: Analysis, _: Query, __: list[Row]) -> list[str]:
    notes = coverage_notes(profile)
    if left_out := sum(watch.left_out for watch in profile.table("lock_watch", LockWatch)):
        notes.append(f"{left_out:,} shorter waits were not kept; --view locks counts them.")
    return notes


VIEW = View(
    name="blocks",
    title="Waits for locks",
    columns=(
        Column("time_ns", "moment", "at", spare=3),
        Column("thread", "text", "thread"),
        Column("thread_id", "id"),
        Column("lock", "name", "lock"),
        Column("owner", "text", "owner", spare=1),
        Column("owner_id", "id"),
        Column("wait_ns", "time", "wait"),
        Column("deadlocked", "flag", "deadlock", quiet=True),
        Column("ongoing", "flag", "ongoing", spare=2, quiet=True),
        Column("kind", "text"),
        Column("lock_id", "id"),
        Column("waiter", "name"),
        Column("stack", "stack", "stack"),
        *ESTIMATE_COLUMNS,
    ),
    name_field="lock",
    rows=_rows,
    why_empty=why_no_waits,
    sort=("gravity",),
    options=frozenset({"thread", "time", "route"}),
    notes=_notes,
    next_step=lambda *_: NextStep("Totals for each lock", ("--view", "locks")),
)
