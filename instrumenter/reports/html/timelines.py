"""What shares a JVM's time axis: thread states, waits for locks and collections."""

from collections import Counter
from collections.abc import Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.gc.series import gc_series
from instrumenter.analysis.jvm_parts import each_jvm
from instrumenter.analysis.locks.waits import deadlocks
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.threads.timeline import Timeline, timelines, why_no_threads
from instrumenter.analysis.totals import known_sum
from instrumenter.analysis.windows import window_of
from instrumenter.model.monitors import CONTENDED_KINDS, LockWatch
from instrumenter.model.units import counted
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.findings import described_cycle
from instrumenter.reports.html.locks import lock_totals, owner_seen_at
from instrumenter.reports.html.tables import Json, finished, packed, view_table
from instrumenter.views.cells import printable
from instrumenter.views.selection import select

MOST_JVMS = 12
MOST_THREADS = 150
MOST_SPANS = 1_000  # of one thread
MOST_WAITS = 10_000
_MOST_LOCKS = 8


def timeline_sections(catalog: Catalog, profile: Analysis) -> Json:
    parts = each_jvm(profile) if len(profile.jvms) > 1 else [profile]
    parts.sort(key=lambda part: not deadlocks(part))
    shown = parts[:MOST_JVMS]
    notes = []
    if len(parts) > len(shown):
        notes = [f"{counted(len(parts) - len(shown), 'JVM')} left out; `--jvm` chooses others."]
    labels = [printable(part.jvm_label(part.jvms[0])) for part in shown if part.jvms]
    index = {"jvms": labels, "notes": notes, "why_empty": why_no_threads(profile)}
    return {"timelines": index} | {
        f"timeline-{number}": _timeline(catalog, part) for number, part in enumerate(shown)
    }


def _timeline(catalog: Catalog, jvm: Analysis) -> Json:
    selection = select(jvm, "blocks", Query())
    waits = selection.kept[:MOST_WAITS]
    lines = timelines(jvm, Query())
    kept = _most_telling(lines, {wait["thread_id"] for wait in waits if wait["deadlocked"]})
    notes = selection.notes() if waits else [selection.why_empty or ""]
    if len(lines) > len(kept):
        notes.append(f"The {len(lines) - len(kept):,} least busy threads are left out.")
    if selection.total > len(waits):
        notes.append(f"The {selection.total - len(waits):,} shortest waits are left out.")
    if any(len(line.states) > MOST_SPANS for line in kept):
        notes.append(f"Long histories are drawn in {MOST_SPANS:,} steps.")
    cycles = [described_cycle(catalog, jvm, cycle) for cycle in deadlocks(jvm)]
    thinned = any(watch.left_out for watch in jvm.table("lock_watch", LockWatch))
    is_partial = thinned or selection.total > len(waits)
    ends = [window_of(jvm, Query())[1], *(line.states[-1].to_ns for line in kept if line.states)]
    return {
        "end_ns": max(ends),
        "threads": list(map(_strip, kept)),
        "waits": packed(catalog, selection.columns, finished(catalog, selection, waits)),
        "locks": _locks(catalog, jvm, waits, is_partial),
        "moment_ns": _telling_moment(cycles, waits),
        "cycles": cycles,
        "gc": view_table(catalog, select(jvm, "gc", Query())),
        "collectors": [
            {"name": printable(each.collector), "concurrent": each.concurrent, "gc_ns": each.gc_ns}
            for each in gc_series(jvm)
            if each.collections
        ],
        "notes": list(map(printable, notes)),
    }


def _most_telling(lines: list[Timeline], deadlocked: set[int]) -> list[Timeline]:
    def weight(line: Timeline) -> tuple[bool, int]:
        blocked = sum(span.blocked_ns for span in line.states)
        return line.thread.id in deadlocked, (line.thread.cpu_ns or 0) + blocked

    return sorted(lines, key=weight, reverse=True)[:MOST_THREADS]


def _strip(line: Timeline) -> Json:
    """A span is its start, its end, and its running, blocked and waiting time."""
    spans: list[Sequence[int]] = [
        (s.from_ns, s.to_ns, s.running_ns, s.blocked_ns, s.waiting_ns) for s in line.states
    ]
    if len(spans) > MOST_SPANS:
        start, end = spans[0][0], spans[-1][1]
        edges = [start + (end - start) * step // MOST_SPANS for step in range(MOST_SPANS + 1)]
        cells = enumerate(line.shares((start, end), MOST_SPANS))
        spans = [(edges[step], edges[step + 1], *map(round, cell)) for step, cell in cells]
    thread = line.thread
    return {
        "name": printable(thread.name),
        "cpu_ns": thread.cpu_ns,
        "estimated": thread.partial,
        "spans": spans,
    }


def _locks(catalog: Catalog, jvm: Analysis, waits: list[Row], is_partial: bool) -> list[Json]:
    """A lane for each class of lock, those that threads compete for first, and one for the rest."""
    waited: Counter[tuple[bool, str]] = Counter()
    members: dict[tuple[bool, str], list[int]] = {}
    for index, wait in enumerate(waits):
        key = wait["kind"] in CONTENDED_KINDS, wait["lock"]
        waited[key] += wait["wait_ns"]
        members.setdefault(key, []).append(index)
    order = sorted(waited, key=lambda key: (not key[0], -waited[key]))
    groups = [[key] for key in order[:_MOST_LOCKS]] + [order[_MOST_LOCKS:]]
    # The waits that were kept are only some, so a contended lock has the total of the Locks tab.
    totals = lock_totals(select(jvm, "locks", Query()).kept)
    lanes = []
    for keys in filter(None, groups):
        rows = [index for key in keys for index in members[key]]
        known = [totals[lock] for contended, lock in keys if contended and lock in totals]
        summed = [key for key in keys if not (key[0] and key[1] in totals)]
        is_rough = is_partial or any(
            waits[row]["estimated_fields"] for key in summed for row in members[key]
        )
        lanes.append(
            {
                "lock": catalog.name(keys[0][1] if len(keys) == 1 else "[other locks]"),
                "contended": keys[0][0],
                "wait_ns": known_sum(
                    [*(each["wait_ns"] for each in known), *map(waited.get, summed)]
                ),
                "estimated": any(each["estimated"] for each in known)
                or (bool(summed) and is_rough),
                "rows": rows,
            }
        )
    return lanes


def _telling_moment(cycles: list[Json], waits: list[Row]) -> int | None:
    """The middle of a deadlock, else when the longest wait for a lock named its holder."""
    if cycles:
        return int(cycles[0]["from_ns"] + cycles[0]["to_ns"]) // 2
    for wait in waits:
        if wait["kind"] in CONTENDED_KINDS:
            return owner_seen_at(wait["time_ns"], wait["wait_ns"], wait["lock_id"])
    return None
