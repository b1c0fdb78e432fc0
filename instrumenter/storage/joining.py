"""Joins the two runs of `run --twice`: the counts of one, and all else from the other."""

import dataclasses
from collections import defaultdict

from instrumenter.model import CHANGES, ProfileData, Site, Tally, Thread
from instrumenter.model.columns import Table
from instrumenter.model.routes import OF_A_REQUEST, OF_A_ROUTE
from instrumenter.storage.merger import Merger

_NOTE = (
    "Counts are from a first run, and times from a second with no probes (--twice), so there are "
    "no percentiles, slowest calls or windows of time."
)


def join_runs(counted: ProfileData, sampled: ProfileData, warnings: list[str]) -> ProfileData:
    """Consumes both. The result has one recording."""
    _name_alike(counted, sampled)
    other = {
        name: table
        for name, table in sampled.other.items()
        if not name.endswith(CHANGES) and not _is_of_requests(name)
    }
    merger = Merger()
    merger.add(dataclasses.replace(sampled, intervals=[], other=other), [0])
    merger.add(_without_times(counted), [0])
    data = merger.data
    own = len(sampled.threads)
    data.threads, moved = _matched(data.threads[:own], data.threads[own:])
    for name in ("tallies", "sites", "allocations", "allocation_sites", "arrays", "array_sites"):
        rows = getattr(data, name)
        rows[:] = [row._replace(thread=moved[row.thread - own]) for row in rows]
    for name in filter(_is_of_requests, data.other):
        table = data.other[name]
        data.other[name] = Table(table.columns, [[0, *row[1:]] for row in table.rows])
    second, first = data.recordings
    notes = first["notes"] + [note for note in second["notes"] if note not in first["notes"]]
    notes.append({"kind": "twice", "message": _NOTE})
    notes += [{"kind": "runs-differ", "message": text, "warning": True} for text in warnings]
    second["config"] = first["config"] | {"mode": "adaptive", "twice": True}
    second["notes"], second["errors"] = notes, first["errors"] + second["errors"]
    second["state"] = second["state"] if first["state"] == "final" else first["state"]
    second["cost"], second["counts_arrays"] = {}, first["counts_arrays"]
    data.recordings = [second]
    return data


def _name_alike(counted: ProfileData, sampled: ProfileData) -> None:
    """So that a method or a frame of both runs becomes one row."""
    instrumented = {method[:4]: method for method in counted.methods}
    sampled.methods = [instrumented.get(method[:4], method) for method in sampled.methods]
    files = {row.class_name: row.file for row in sampled.frames + counted.frames if row.file}
    for data in (counted, sampled):
        data.frames = [row._replace(file=files.get(row.class_name)) for row in data.frames]


def _without_times(counted: ProfileData) -> ProfileData:
    """A measured call stays as a walk that stands for itself."""
    return dataclasses.replace(
        counted,
        threads=[thread._replace(cpu_ns=None, wall_ns=None) for thread in counted.threads],
        tallies=[Tally(*tally[:4]) for tally in counted.tallies],
        sites=[
            Site(*site[:3], walks=site.walks + site.measured, weight=site.weight + site.measured)
            for site in counted.sites
        ],
        samples=[],
        latencies=[],
        slow_calls=[],
        allocation_samples=[],
        thread_starts=[],
        intervals=[],
        other={
            name: table
            for name, table in counted.other.items()
            if _is_of_requests(name) and not name.endswith(CHANGES)
        },
    )


def _is_of_requests(table: str) -> bool:
    """These come from the run that counted."""
    return table == "requests" or table.startswith((OF_A_ROUTE, OF_A_REQUEST))


def _matched(sampled: list[Thread], counted: list[Thread]) -> tuple[list[Thread], list[int]]:
    """All threads, and where each counted one is among them. Namesakes pair up by age."""
    waiting = defaultdict(list)
    for index in sorted(range(len(sampled)), key=lambda index: -(sampled[index].id or 0)):
        waiting[sampled[index].name].append(index)
    threads, moved = list(sampled), [0] * len(counted)
    for index in sorted(range(len(counted)), key=lambda index: counted[index].id or 0):
        if namesakes := waiting[counted[index].name]:
            moved[index] = namesakes.pop()
        else:
            moved[index] = len(threads)
            threads.append(counted[index]._replace(recording=0, id=None))
    return threads, moved
