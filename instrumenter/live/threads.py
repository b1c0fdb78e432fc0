"""The Threads tab."""

from collections import defaultdict
from typing import ClassVar

from textual.binding import Binding, BindingType

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.locks.waits import blocks
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.threads.timeline import Timeline, all_timelines, why_no_threads
from instrumenter.analysis.totals import known_sum
from instrumenter.live.calls import no_profile, selection_of
from instrumenter.live.clock import interval_of, starts_of
from instrumenter.live.feed import Feed
from instrumenter.live.locks import waits_level
from instrumenter.live.pane import Level, TablePane, stack_level
from instrumenter.live.sheet import Sheet
from instrumenter.model.monitors import CONTENDED_KINDS, METERS
from instrumenter.model.units import counted, format_time
from instrumenter.reports.drawings.threads import strip
from instrumenter.reports.style import Style
from instrumenter.views.view import Column

_METERS = (
    Column("cpu_ns", "time", "cpu"),
    Column("blocked_ns", "time", "blocked", spare=1),
    Column("allocated_bytes", "bytes", "allocated", spare=2),
    Column("waited_ns", "time", "waited", spare=3),
    Column("blocked_count", "count", "blocks", spare=4),
    Column("waited_count", "count", "waits", spare=5),
)
_STATES = {"RUNNABLE": "running", "TIMED_WAITING": "waiting", "TERMINATED": "ended"}
_RECENT_INTERVALS = 8


class ThreadsPane(TablePane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("b", "blocked", "blocked"),
        Binding("o", "own", "own"),
        Binding("s", "starts", "starts"),
    ]

    def __init__(self) -> None:
        super().__init__(Level("Threads", self._sheet, _waits_of, hint="⏎ its waits for locks"))
        self._shows_own = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("blocked", "own", "starts"):
            return len(self.levels) == 1
        return super().check_action(action, parameters)

    async def action_blocked(self) -> None:
        def is_blocked(wait: Row) -> bool:
            return wait["ongoing"] and (wait["deadlocked"] or wait["kind"] in CONTENDED_KINDS)

        why = "No thread is seen waiting for a lock. It shows only while locks are watched."
        await self.open(waits_level("threads", "blocked now", is_blocked, why))

    async def action_starts(self) -> None:
        await self.open(Level("starts", _starts, lambda row: stack_level("stack", row["stack"])))

    def action_own(self) -> None:
        self._shows_own = not self._shows_own
        self.post_message(self.Stale())

    def _sheet(self, feed: Feed) -> Sheet:
        profile = feed.profile("threads")
        if profile is None:
            return no_profile()
        return _sheet(profile, self._shows_own, max(12, self.app.size.width // 6))


def _starts(feed: Feed) -> Sheet:
    selection = selection_of(feed, "threads", "thread-starts")
    return no_profile() if selection is None else Sheet.of(selection, ("class", "stack"))


def _waits_of(thread: Row) -> Level:
    def is_its(wait: Row) -> bool:
        return bool(wait["thread_id"] == thread["id"])

    title = f"waits of {thread['name']}"
    return waits_level("threads", title, is_its, "It was not seen waiting for a lock.")


def _sheet(profile: Analysis, with_own: bool, cells: int) -> Sheet:
    by_thread: defaultdict[object, list[Timeline]] = defaultdict(list)
    for line in all_timelines(profile):
        if with_own or not line.thread.own:
            by_thread[line.thread.name if line.thread.id is None else line.thread.id].append(line)
    starts, interval = starts_of(profile), interval_of(profile, "threads")
    now = starts[-1] + (profile.recordings[-1]["duration_ns"] or 0)
    window = now - cells * interval, now
    latest = _latest_interval(profile, interval)
    stuck = {block.thread_id for block in blocks(profile) if block.deadlock is not None}
    rows = []
    for lines in by_thread.values():
        row = _row(lines, latest if lines[-1].thread.recording == len(starts) - 1 else None)
        row["strip"] = strip(_on_one_axis(lines, starts, window[0]), window, cells, Style())
        rows.append(row | {"state": "deadlock", "alarm": True} if row["id"] in stuck else row)
    columns = [Column("name", "text", "thread"), Column("state", "text", "state")]
    columns.append(Column("strip", "id", f"last {cells * interval / 1e9:g} s"))
    for meter in _METERS:
        columns += [meter, meter._replace(field=f"last_{meter.field}", title="last")]
    sheet = Sheet(
        columns, rows, key=["id", "name"], sort=["cpu_ns"], why_empty=why_no_threads(profile)
    )
    span = f" last: the latest {format_time(latest[1] - latest[0])}." if latest else ""
    sheet.notes = [f"█ running  ▒ blocked  · waiting. {span}"]
    if stuck:
        sheet.notes.append(f"Deadlock of {counted(len(stuck), 'thread')}: b shows their stacks.")
    return sheet


def _row(lines: list[Timeline], latest: tuple[int, int] | None) -> Row:
    """One thread, from its part in each recording. Without `latest`, its present is unknown."""
    thread = lines[-1].thread
    row: Row = {name: known_sum(getattr(each.thread, name) for each in lines) for name in METERS}
    marks = set(METERS) if any(each.thread.partial for each in lines) else set()
    recent: Row = {"estimated_fields": ()}
    if latest:
        tail = lines[-1]._replace(intervals=lines[-1].intervals[-_RECENT_INTERVALS:])
        recent = tail.meters(Query(from_ns=latest[0], to_ns=latest[1]))
    row |= {f"last_{name}": recent.get(name) for name in METERS}
    marks |= {f"last_{name}" for name in recent["estimated_fields"]}
    state = thread.state if latest or thread.ended_ns is not None else None
    state = state and _STATES.get(state, state.lower())
    return row | {"id": thread.id, "name": thread.name, "state": state, "estimated_fields": marks}


def _latest_interval(profile: Analysis, interval: int) -> tuple[int, int] | None:
    """A snapshot may cut the last one short; then it counts with the one before."""
    last = len(profile.recordings) - 1
    lines = [line for line in all_timelines(profile) if line.thread.recording == last]
    if not lines:
        return None
    recent = [each for line in lines for each in line.intervals[-2:]]
    end = max((each.to_ns for each in recent), default=0)
    return max((i.from_ns for i in recent if end - i.from_ns > interval // 2), default=0), end


def _on_one_axis(lines: list[Timeline], starts: list[int], since: int) -> Timeline:
    spans = [
        span._replace(from_ns=start + span.from_ns, to_ns=start + span.to_ns)
        for line in lines
        for start in [starts[line.thread.recording]]
        for span in line.states
        if start + span.to_ns > since
    ]
    return lines[-1]._replace(states=spans)
