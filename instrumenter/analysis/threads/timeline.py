"""Each watched thread with its intervals and its states over time."""

from collections import defaultdict
from typing import NamedTuple

from instrumenter.analysis import flight
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.analysis.totals import known_sum
from instrumenter.analysis.windows import share_within, spread
from instrumenter.model.monitors import METERS, StateSpan, ThreadInterval, WatchedThread

STATES = ("running", "blocked", "waiting")


class Timeline(NamedTuple):
    """One thread's totals and history, both in order of time."""

    thread: WatchedThread
    intervals: list[ThreadInterval]
    states: list[StateSpan]

    def shares(self, window: tuple[int, int], cells: int) -> list[tuple[float, ...]]:
        """For each of equal cells, the time spent in each of `STATES`; all 0 where not alive."""
        by_state = (
            spread(
                ((s.from_ns, s.to_ns, getattr(s, f"{state}_ns")) for s in self.states),
                window,
                cells,
            )
            for state in STATES
        )
        return list(zip(*by_state, strict=True))

    def strip(self, window: tuple[int, int], cells: int) -> list[str | None]:
        """Each cell's main state, or None where the thread was not alive."""
        return [
            STATES[cell.index(max(cell))] if any(cell) else None
            for cell in self.shares(window, cells)
        ]

    def meters(self, query: Query) -> Row:
        """The meters in the query's window. An interval that it cuts counts in proportion."""
        row: Row = {name: getattr(self.thread, name) for name in METERS}
        marks = set(METERS) if self.thread.partial else set()
        if query.from_ns is not None or query.to_ns is not None:
            parts = [(share_within(query, i.from_ns, i.to_ns), i) for i in self.intervals]
            for name in (name for name in METERS if row[name] is not None):
                amounts = [(share, getattr(part, name) or 0) for share, part in parts]
                row[name] = round(sum(share * amount for share, amount in amounts))
                if any(0 < share < 1 and amount for share, amount in amounts):
                    marks.add(name)
        return row | {"estimated_fields": marks}


def all_timelines(profile: Analysis) -> list[Timeline]:
    """Every watched thread, wrench's own too."""
    return profile.once(_join)


def timelines(profile: Analysis, query: Query) -> list[Timeline]:
    """The threads that lived in the window. wrench's own come only if `--thread` names them."""
    keeps = searcher(query.thread, "--thread")
    return [
        line
        for line in all_timelines(profile)
        if keeps(line.thread.name)
        and (query.thread is not None or not line.thread.own)
        and query.covers(line.thread.started_ns, _last_moment(profile, line.thread))
    ]


# Their idle waiting would swamp the application's in every run.
_JVM_SERVICES = frozenset(
    {
        "Reference Handler",
        "Finalizer",
        "Signal Dispatcher",
        "Notification Thread",
        "Common-Cleaner",
        "Attach Listener",
    }
)


def time_split(profile: Analysis) -> Row:
    """The application threads' `cpu_ns`, and their sampled time in each of `STATES`."""
    lines = [line for line in timelines(profile, Query()) if line.thread.name not in _JVM_SERVICES]
    split: Row = {"cpu_ns": known_sum(line.thread.cpu_ns for line in lines)}
    for field in (f"{state}_ns" for state in STATES):
        split[field] = known_sum(getattr(span, field) for line in lines for span in line.states)
    return split


def why_no_threads(profile: Analysis) -> str:
    if flight.is_flight(profile):
        return flight.NO_THREADS
    if all(recording["config"].get("threads") is False for recording in profile.recordings):
        return "Threads were not watched. Record with `threads: true`."
    return "No thread was watched: the recording had not begun."


def _last_moment(profile: Analysis, thread: WatchedThread) -> int | None:
    if thread.ended_ns is not None:
        return thread.ended_ns
    return profile.data.recordings[thread.recording]["duration_ns"]


def _join(profile: Analysis) -> list[Timeline]:
    intervals, states = defaultdict(list), defaultdict(list)
    for interval in profile.table("thread_intervals", ThreadInterval):
        intervals[interval.recording, interval.key].append(interval)
    for span in profile.table("thread_states", StateSpan):
        states[span.recording, span.key].append(span)
    return [
        Timeline(each, intervals[each.recording, each.key], states[each.recording, each.key])
        for each in profile.table("watched_threads", WatchedThread)
    ]
