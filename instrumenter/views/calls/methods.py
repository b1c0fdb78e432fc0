"""A row for each method or constructor that ran, or for each class or package."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_calls
from instrumenter.analysis.time import latency
from instrumenter.analysis.time.call_tree import Node, call_tree, outermost
from instrumenter.analysis.time.figures import MethodFigures, Subject
from instrumenter.analysis.time.functions import function_figures
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.time.tree import self_times
from instrumenter.analysis.totals import add_up, count_by_thread, group_name, known_sum, percent
from instrumenter.model import OVERFLOW, TRUNCATED, UNSAMPLED, Latency
from instrumenter.views.calls._notes import time_notes
from instrumenter.views.cautions import cautions_of, explain
from instrumenter.views.next_steps import to_sites
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_FIGURES = ("calls", "thrown", "wall_ns", "self_wall_ns", "cpu_ns", "self_cpu_ns")
_SAMPLING_SLACK_NS = 50_000_000
_SHARES = {"wall_percent": "busy_ns", "cpu_percent": "self_cpu_ns"}


class _Timing(NamedTuple):
    """How one JVM timed one method."""

    histograms: list[Latency]
    threads: set[int]
    untimed_threads: set[int]


def _rows(profile: Analysis, query: Query) -> list[Row]:
    threads, methods = profile.threads(query), profile.data.methods

    frames = query.frames or "included"

    def key_of(subject: Subject) -> Subject:
        if query.group_by is not None:
            return _group_of(profile, query.group_by, subject)
        return profile.same_method[subject] if isinstance(subject, int) else subject

    groups: defaultdict[Subject, list[MethodFigures]] = defaultdict(list)
    is_plain = frames == "included"
    for part in method_figures(profile) if is_plain else function_figures(profile, frames):
        if part.thread in threads and (part.calls != 0 or part.wall_ns or part.self_wall_ns):
            groups[key_of(part.method)].append(part)
    rows, has_sampled_jvm = [], "sample" in profile.modes
    for key, parts in groups.items():
        row = add_up(parts, _FIGURES)
        row["estimated_fields"] = set(row["estimated_fields"])
        row["samples"] = sum(part.samples for part in parts)
        row["probe_ns"] = sum(part.probe_ns for part in parts)
        row["idle_ns"] = sum(part.idle_ns for part in parts)
        row["busy_ns"] = row["self_wall_ns"] and row["self_wall_ns"] - row["idle_ns"]
        if row["idle_ns"]:
            row["estimated_fields"].update(("idle_ns", "busy_ns"))
        row["method"] = key if isinstance(key, str) else profile.method_names[key]
        row["loader"] = None if isinstance(key, str) else methods[key].loader
        row["parts"] = parts
        row["cautions"] = cautions_of(row, parts)
        if has_sampled_jvm:
            # In a merge, a sampled JVM may have made calls that left no row at all.
            row["estimated_fields"].update(_FIGURES)
        rows.append(row)
    _add_shares(profile, threads, rows)
    if query.group_by is None:
        _add_latencies(profile, threads, rows)
    else:
        _total_groups(profile, call_tree(profile, threads, frames), query.group_by, rows)
    return rows


def _group_of(profile: Analysis, group_by: str, subject: Subject) -> str:
    if isinstance(subject, int):
        return group_name(profile.data.methods[subject].class_name, group_by)
    if subject.endswith("]"):  # a marker, or native code after its library
        return subject[subject.rindex("[") :]
    return group_name(split_name(subject)[0], group_by)


def _add_shares(profile: Analysis, threads: set[int], rows: list[Row]) -> None:
    # Samples that only divide a measured time leave the whole, and so an exact row's share, exact.
    whole_is_sampled = any(row["idle_ns"] for row in rows) or any(
        not leaf.bounded and leaf.thread in threads for leaf in self_times(profile)
    )
    for share, figure in _SHARES.items():
        whole = known_sum(row[figure] for row in rows)
        for row in rows:
            row[share] = percent(row[figure], whole)
            if (
                whole_is_sampled
                or "self_wall_ns" in row["estimated_fields"]
                or figure in row["estimated_fields"]
            ):
                row["estimated_fields"].add(share)


def _timings(profile: Analysis) -> dict[tuple[int, int | str], _Timing]:
    data = profile.data
    timings: defaultdict[tuple[int, int | str], _Timing] = defaultdict(
        lambda: _Timing([], set(), set())
    )
    for histogram in data.latencies:
        timings[histogram.recording, histogram.method].histograms.append(histogram)
    for tally in data.tallies:
        if tally.calls:
            timing = timings[data.threads[tally.thread].recording, tally.method]
            timing.threads.add(tally.thread)
            if tally.measured < tally.calls:
                timing.untimed_threads.add(tally.thread)
    return timings


def _add_latencies(profile: Analysis, threads: set[int], rows: list[Row]) -> None:
    known, all_threads = profile.once(_timings), profile.data.threads
    for row in rows:
        keys = {(all_threads[part.thread].recording, part.method) for part in row["parts"]}
        timings = [known[key] for key in keys if key in known]
        # A histogram covers all of a JVM's threads, so it says nothing about some of them.
        if all(timing.threads <= threads for timing in timings):
            row["histograms"] = [each for timing in timings for each in timing.histograms]
            untimed = len(timings) < len(keys) or any(timing.untimed_threads for timing in timings)
            if untimed:
                row["estimated_fields"].update(latency.FIELDS)


def _total_groups(profile: Analysis, tree: Node, group_by: str, rows: list[Row]) -> None:
    """A group's total counts its outermost calls only, since its methods call one another."""
    entries = outermost(tree, partial(_group_of, profile, group_by))
    some_stack_is_cut = any(node.key in (TRUNCATED, OVERFLOW, UNSAMPLED) for node in tree.children)
    for row in rows:
        row[group_by] = row["method"]
        # The probe costs of methods that call one another overlap, so their sum proves nothing.
        row["probe_ns"] = None
        row["cautions"] = [caution for caution in row["cautions"] if caution != "mostly-probe"]
        if len({part.method for part in row["parts"]}) > 1:
            totals = add_up(entries.get(row["method"], []), ("wall_ns", "cpu_ns"))
            for figure in ("wall_ns", "cpu_ns"):
                row[figure] = totals[figure]
                if some_stack_is_cut or figure in totals["estimated_fields"]:
                    row["estimated_fields"].add(figure)


def _complete(profile: Analysis, row: Row) -> None:
    row["threads"] = count_by_thread(profile, row["parts"], "calls")
    figures = latency.latency_figures(row.get("histograms", []))
    if row["calls"] and row["wall_ns"] and all(part.hot_and_flat for part in row["parts"]):
        # A few timed calls that ran cold must not claim more time than all the calls had.
        most = row["wall_ns"] + _SAMPLING_SLACK_NS
        for key, slower_part in (("p50_ns", 2), ("p99_ns", 100)):
            if time := figures[key]:
                figures[key] = min(time, max(most * slower_part // row["calls"], 1))
    row.update(figures)


def _notes(profile: Analysis, query: Query, rows: list[Row]) -> list[str]:
    examples: dict[str, Row] = {}
    for row in rows:
        for caution in row["cautions"]:
            examples.setdefault(caution, row)
    notes = [explain(caution, row) for caution, row in examples.items()]
    labelled: dict[str, str] = {}
    for row in rows if query.group_by is None else ():
        method = row["parts"][0].method
        if isinstance(method, int) and (reason := profile.data.methods[method].reason):
            labelled.setdefault(reason, profile.names.readable(row["method"]))
    notes += [f"{method}: {reason}." for reason, method in labelled.items()]
    if any(row["wall_percent"] is not None for row in rows):
        idle = ", less idle time (waits for work), and so is the order" * any(
            row["idle_ns"] for row in rows
        )
        notes.append(f"wall % is the share of all self wall time{idle}.")
    return notes + time_notes(profile, query, rows)


VIEW = View(
    name="methods",
    title="Methods",
    columns=(
        Column("method", "name", "method"),
        Column("calls", "count", "calls"),
        Column("thrown", "count", "thrown", spare=3, quiet=True),
        Column("self_wall_ns", "time", "self wall"),
        Column("idle_ns", "time", "idle", spare=1, quiet=True),
        Column("wall_percent", "percent", "wall %", spare=1),
        Column("wall_ns", "time", "wall", spare=2),
        Column("self_cpu_ns", "time", "self cpu", spare=1),
        Column("cpu_percent", "percent", "cpu %", spare=4),
        Column("cpu_ns", "time", "cpu", spare=7),
        Column("p50_ns", "time", "p50", spare=6),
        Column("p99_ns", "time", "p99", spare=5),
        Column("max_ns", "time", "max", spare=6),
        *ESTIMATE_COLUMNS,
        Column("threads", "threads", "threads", spare=8),
        Column("loader", "text"),
        Column("samples", "count"),
        Column("probe_ns", "time"),
        Column("cautions", "data"),
    ),
    name_field="method",
    rows=_rows,
    why_empty=why_no_calls,
    sort=("self_wall_ns", "calls"),
    rank="busy_ns",
    options=frozenset({"thread", "group_by", "window", "frames"}),
    complete=_complete,
    notes=_notes,
    next_step=to_sites,
)
