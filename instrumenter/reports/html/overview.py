"""What a report opens on: the answer, the totals, and how far they can be trusted."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from operator import itemgetter

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.gc.series import gc_series, pause_ns
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.threads.timeline import time_split, timelines, why_no_threads
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.totals import known_sum, percent
from instrumenter.analysis.warnings import remarks_of, warnings_of
from instrumenter.analysis.windows import duration_of
from instrumenter.model import UNATTRIBUTED, WRENCH
from instrumenter.model.units import counted, format_time
from instrumenter.reports.cost import cost_lines
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.findings import findings
from instrumenter.reports.html.tables import Json, finished, packed
from instrumenter.reports.pages import main_of
from instrumenter.reports.summary import coverage
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection
from instrumenter.views.view import Kind

_HOTTEST = 8
_MOST_MADE = 5
# A ranking's label, the figure that orders it, and that figure's share.
_RANKINGS = (("CPU", "self_cpu_ns", "cpu_percent"), ("Wall", "self_wall_ns", "wall_percent"))


def subject_of(profile: Analysis) -> str:
    mains = list(dict.fromkeys(filter(None, map(main_of, profile.recordings))))
    more = f" and {len(mains) - 2:,} more" if len(mains) > 2 else ""
    return ", ".join(mains[:2]) + more or "Profile"


def tile(
    label: str, kind: Kind, value: float | None, estimated: bool = False, note: str = ""
) -> Json:
    return {"label": label, "kind": kind, "value": value, "estimated": estimated, "note": note}


def overview(catalog: Catalog, methods: Selection, allocations: Selection) -> Json:
    profile = methods.profile
    rankings = [
        {"label": label, "field": field, "share": share, "table": top(catalog, methods, field)}
        for label, field, share in (*_RANKINGS, ("Calls", "calls", None))
        if any(row[field] for row in methods.kept)
    ]
    return {
        "tiles": [each for each in _tiles(methods, allocations) if each["value"] is not None],
        "rankings": rankings,
        "why_no_methods": methods.why_empty or "",
        "most_made": top(catalog, allocations, allocations.sorted_by or "bytes", _MOST_MADE),
        "allocation_notes": list(map(printable, allocations.notes())),
        "why_no_allocations": allocations.why_empty or "",
        "sources": _time_by_source(profile),
        "facts": list(map(printable, _sampling_facts(profile))),
    }


def whole_run(catalog: Catalog, profile: Analysis) -> Json:
    """The part of the overview that no window narrows."""
    return {
        "warnings": list(map(printable, warnings_of(profile))),
        "findings": findings(catalog, profile),
        "time": _time_by_state(profile),
        "facts": list(
            map(printable, [*cost_lines(profile), *coverage(profile), *remarks_of(profile)])
        ),
    }


def top(catalog: Catalog, selection: Selection, field: str, most: int = _HOTTEST) -> Json:
    ranked = nlargest(most, (row for row in selection.kept if row[field]), key=itemgetter(field))
    return packed(catalog, selection.columns, finished(catalog, selection, ranked))


def is_rough(rows: Sequence[Row], field: str) -> bool:
    """Whether a column's sum rests on samples, or lacks some rows' figures."""
    return any(
        row.get("method") not in (UNATTRIBUTED, WRENCH)
        if row[field] is None
        else field in row["estimated_fields"]
        for row in rows
    )


def shares(parts: Iterable[tuple[str, int | None, bool]]) -> list[Json]:
    """The known ones of some times, each with a key, a mark and its share of them all."""
    known = [part for part in parts if part[1] is not None]
    whole = known_sum(value for _, value, _ in known)
    return [
        {"key": key, "value": value, "estimated": estimated, "percent": percent(value, whole)}
        for key, value, estimated in (known if whole else ())
    ]


def _tiles(methods: Selection, allocations: Selection) -> Iterator[Json]:
    recordings = methods.profile.recordings
    durations = [each["duration_ns"] for each in recordings if each["duration_ns"] is not None]
    longest = f"longest of {len(recordings):,} JVMs" if len(recordings) > 1 else ""
    cpus = recordings[0]["cpus"] if len(recordings) == 1 else None
    on_cpus = f"on {counted(cpus, 'CPU')}" if cpus else ""
    if window := methods.profile.window:
        yield tile("Window", "time", window[1] - window[0], note=on_cpus)
    else:
        yield tile("Recorded", "time", max(durations, default=None), note=longest or on_cpus)
    ran = [row for row in methods.kept if row["method"] not in (UNATTRIBUTED, WRENCH)]
    yield _total("CPU time", "time", methods.kept, "self_cpu_ns", "in included code")
    yield _total("Calls", "count", ran, "calls", f"of {counted(len(ran), 'method')}")
    made = [row for row in allocations.kept if not row["under"]]  # the others have no count
    classes = counted(len(made), "class", "classes")
    yield _total("Objects made", "count", made, "count", f"of {classes}")
    real = [each["allocated_bytes"] for each in recordings]
    sampled = None in real or any(each.get("allocated_bytes_estimated") for each in recordings)
    yield tile("Allocated", "bytes", known_sum(real), sampled, "by all threads")


def _total(label: str, kind: Kind, rows: Sequence[Row], field: str, note: str) -> Json:
    return tile(label, kind, known_sum(row[field] for row in rows), is_rough(rows, field), note)


def _time_by_state(profile: Analysis) -> Json:
    """The threads' time. A pause stops them all in whatever state, so it is a share of its own."""
    split = time_split(profile)
    cpu, running = split["cpu_ns"], split["running_ns"]
    off_cpu = None if running is None or cpu is None else max(0, running - cpu)
    partial = any(line.thread.partial for line in timelines(profile, Query()))
    parts = [
        ("running", running, True) if cpu is None else ("cpu", cpu, partial),
        ("io", off_cpu or None, True),
        ("locks", split["blocked_ns"], True),
        ("waiting", split["waiting_ns"], True),
    ]
    paused = pause_ns(profile)
    watched = sum(duration_of(profile, jvm) for jvm in {s.recording for s in gc_series(profile)})
    return {
        "parts": shares(parts),
        "gc": None if paused is None else {"value": paused, "percent": percent(paused, watched)},
        "why_empty": why_no_threads(profile),
    }


def _time_by_source(profile: Analysis) -> list[Json]:
    wall: Counter[str] = Counter()
    for part in method_figures(profile):
        source = "sampled" if "self_wall_ns" in part.estimated else "measured"
        wall["unattributed" if part.method == UNATTRIBUTED else source] += part.self_wall_ns or 0
    sources = ("measured", "sampled", "unattributed")
    return shares((key, wall[key], key != "measured") for key in sources if wall[key])


def _sampling_facts(profile: Analysis) -> Iterator[str]:
    if profile.data.tallies and not any("calls" in m.estimated for m in method_figures(profile)):
        yield "Each method's calls were counted exactly."
    sampling = [each["sampling"] for each in profile.recordings if each["sampling"]]
    if taken := sum(sample.count for sample in profile.data.samples):
        periods = {each.get("period_ns") for each in sampling}
        period = periods.pop() if len(periods) == 1 else None
        pace = f", about one every {format_time(period)}" if period else ""
        yield f"Estimates rest on {counted(taken, 'sample')}{pace}."
        if not all(each.get("exact_frames") for each in sampling):
            yield "The JVM ran without `DebugNonSafepoints`, so a sample may name a nearby method."
