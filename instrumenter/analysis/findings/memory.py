"""A JVM that spends its time collecting garbage."""

from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.allocations.classes import class_rows
from instrumenter.analysis.allocations.figures import by_site
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import Finding, frame_place, listed, own_frames, short
from instrumenter.analysis.gc.series import GcSeries, gc_series
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.jvm_parts import chosen_jvms
from instrumenter.analysis.query import Query
from instrumenter.analysis.threads.timeline import timelines
from instrumenter.model.units import format_bytes, format_time

_PAUSED_SHARE = 0.15
_LEAST_PAUSED_NS = 200_000_000
_LEAST_COLLECTIONS = 10
_FULL_HEAP_SHARE = 0.7
_TOP_ALLOCATOR_SHARE = 0.1


def gc_pressure(profile: Analysis) -> Iterator[Finding]:
    pausing = (series for series in gc_series(profile) if not series.concurrent)
    for collectors in grouped(pausing, lambda series: series.recording):
        paused = sum(series.gc_ns for series in collectors)
        pauses = sum(series.collections for series in collectors)
        span = max(1, *(series.span_ns for series in collectors))
        if pauses < _LEAST_COLLECTIONS or paused < max(_LEAST_PAUSED_NS, _PAUSED_SHARE * span):
            continue
        jvm = collectors[0].recording
        part = profile
        if len(profile.jvms) > 1:
            part = chosen_jvms(profile, Query(jvm=profile.jvm_label(jvm)))
        threads, allocators = _allocators(part)
        stacks, culprit = _largest_site(part)
        yield Finding(
            "gc-pressure",
            f"Garbage collection stopped the application for {paused / span:.0%} of the time: "
            f"{pauses:,} pauses, {pauses * 1e9 / span:,.0f} a second, took {format_time(paused)}."
            + allocators,
            _cure(part, collectors),
            threads,
            stacks,
            jvm,
            headline=f"Garbage collection stops the application for {paused / span:.0%} of the "
            f"time{culprit}.",
            percent=100 * paused / span,
            follow=("--view", "allocation-sites" if stacks else "gc"),
        )


def _allocators(profile: Analysis) -> tuple[list[str], str]:
    threads = [(t.thread.allocated_bytes or 0, t.thread.name) for t in timelines(profile, Query())]
    whole = profile.recordings[0]["allocated_bytes"] or sum(size for size, _ in threads)
    least = max(1, _TOP_ALLOCATOR_SHARE * whole)
    top = [thread for thread in sorted(threads, reverse=True)[:3] if thread[0] >= least]
    large = [row for row in class_rows(profile, Query()) if (row["bytes"] or 0) >= least]
    classes = [
        f"{short(profile, row['class'])} "
        f"({'~' * bool(row['estimated_fields'])}{format_bytes(row['bytes'])}"
        + (f" under {short(profile, row['under'])})" if row["under"] else ")")
        for row in sorted(large, key=lambda row: (-row["bytes"], row["class"]))[:3]
    ]
    text = ""
    if top:
        sizes = (f"{name} ({format_bytes(size)})" for size, name in top)
        text += f" Most was allocated by {listed(sizes)}."
    if classes:
        text += f" The largest classes: {listed(classes)}."
    elif profile.modes != {"sample"}:
        text += " --mode sample shows the classes and their sites."
    return [name for _, name in top], text


def _largest_site(profile: Analysis) -> tuple[list[int | None], str]:
    """The stack that made the most bytes, if they are a fair part of all that was allocated."""
    sizes: Counter[tuple[int, int | None]] = Counter()
    for site in profile.once(by_site):
        sizes[site.class_ref, site.stack] += site.bytes or 0
    least = max(1, _TOP_ALLOCATOR_SHARE * (profile.recordings[0]["allocated_bytes"] or 0))
    for (made, stack), size in sizes.most_common(1):
        name, data = profile.data.classes[made].name, profile.data
        # A counted object is seen from inside its constructor.
        while stack is not None and data.frames[data.stacks[stack].frame][:2] == (name, "<init>"):
            stack = data.stacks[stack].parent
        if size >= least and (frames := own_frames(profile, stack)):
            where = frame_place(profile, frames[0])
            return [stack], f"; {where} makes ~{format_bytes(size)} of {short(profile, name)}"
    return [], ""


def _cure(profile: Analysis, collectors: list[GcSeries]) -> str:
    intervals = sorted((i for s in collectors for i in s.intervals), key=lambda i: i.to_ns)
    after = [interval.heap_after_bytes for interval in intervals if interval.heap_after_bytes]
    kept = min(after[len(after) // 2 :], default=0)
    limit = profile.recordings[0]["jvm"].get("max_heap_bytes")
    if limit and kept >= _FULL_HEAP_SHARE * limit:
        return (
            f"Collections leave {format_bytes(kept)} of {format_bytes(limit)} in use, so raise "
            "-Xmx or keep less."
        )
    return "Allocate less, or give the heap more room (-Xmx, -Xmn)."
