"""The Locks tab: each lock, the waits for it, and a wait's stack."""

from collections.abc import Callable
from dataclasses import replace

from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Row
from instrumenter.live.calls import no_profile, selection_of
from instrumenter.live.clock import starts_of
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Level, stack_level
from instrumenter.live.sheet import Sheet
from instrumenter.views.view import Column

_SPARE = {"stack": 4, "ongoing": 3, "time_ns": 5}


def waits_level(tab: str, title: str, keeps: Callable[[Row], bool], why_empty: str) -> Level:
    def sheet(feed: Feed) -> Sheet:
        selection = selection_of(feed, tab, "blocks")
        if selection is None:
            return no_profile()
        starts = starts_of(selection.profile)
        rows = [
            row
            | {"time_ns": starts[row["recording"]] + row["time_ns"], "alarm": row["deadlocked"]}
            | {"ongoing": row["ongoing"] and row["recording"] == len(starts) - 1}
            for row in selection.kept
        ]
        columns = [c._replace(spare=_SPARE.get(c.field, c.spare)) for c in selection.columns]
        kept = replace(selection, kept=list(filter(keeps, rows)), why_empty=why_empty)
        return Sheet.of(kept, ("thread_id", "time_ns"), columns=columns, sort=["wait_ns"])

    def stack(row: Row) -> Level:
        held = f", held by {row['owner']}" if row["owner"] else ""
        return stack_level(f"{row['thread']} waits for {row['lock']}{held}", row["stack"])

    return Level(title, sheet, stack, hint="⏎ stack")


def _locks(feed: Feed) -> Sheet:
    selection = selection_of(feed, "locks", "locks")
    if selection is None:
        return no_profile()
    return Sheet.of(selection, ("lock", "method"))


def _waits_for(lock: Row) -> Level:
    def keeps(wait: Row) -> bool:
        same_method = split_name(wait["waiter"])[:2] == split_name(lock["method"])[:2]
        return wait["lock"] == lock["lock"] and same_method

    return waits_level("locks", "waits", keeps, "No single wait for it was kept.")


def _threads_of(lock: Row) -> Level:
    def sheet(feed: Feed) -> Sheet:
        now = _locks(feed)
        rows = [
            {"thread": name, "count": count, "estimated_fields": marks}
            for row in now.rows
            if (row["lock"], row["method"]) == (lock["lock"], lock["method"])
            for marks in [["count"] if row["acquired"] is None else []]
            for name, count in row["threads"].items()
        ]
        counted = "contended" if lock["acquired"] is None else "acquired"
        columns = Column("thread", "text", "thread"), Column("count", "count", counted)
        return Sheet(columns, rows, key=["thread"], sort=["count"], why_empty=now.why_empty)

    return Level("threads", sheet)


LOCKS = Level("Locks", _locks, _waits_for, _threads_of, "⏎ waits")
