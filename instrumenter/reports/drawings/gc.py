"""Each collector's work, and the heap's use, over time."""

from instrumenter.analysis.gc.series import GcSeries, gc_series, longest_is_estimate
from instrumenter.analysis.windows import spread
from instrumenter.model.units import counted, format_bytes, format_time
from instrumenter.reports.drawings._series import TimeAxis
from instrumenter.reports.style import Style
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection

_LABELS = ["collections", "time", "heap used"]


def draw(selection: Selection, style: Style) -> list[str]:
    matches = selection.profile.matcher(selection.query)
    collectors = [s for s in gc_series(selection.profile, selection.query) if matches(s.collector)]
    if len({series.recording for series in collectors}) != 1:
        return style.wrap("--jvm draws one JVM's collections over time.")
    intervals = collectors[0].intervals
    window = intervals[0].from_ns, intervals[-1].to_ns
    axis = TimeAxis(_LABELS, window, style)
    lines = []
    for series in collectors:
        lines += style.wrap(printable(f"{series.collector}: {_totals(series)}"))
        for label, field in (("collections", "collections"), ("time", "gc_ns")):
            spans = ((i.from_ns, i.to_ns, getattr(i, field)) for i in series.intervals)
            if any(values := spread(spans, window, axis.cells)):
                lines.append(axis.line(label, style.accent(axis.heights(values))))
    heap = [
        (i.from_ns, i.to_ns, (i.heap_used_bytes or 0) * (i.to_ns - i.from_ns)) for i in intervals
    ]
    peak = max(interval.heap_used_bytes or 0 for interval in intervals)
    return [
        *lines,
        *style.wrap(f"Heap at the end of each interval: up to {format_bytes(peak)}"),
        axis.line("heap used", axis.heights(spread(heap, window, axis.cells))),
        axis.scale(),
    ]


def _totals(series: GcSeries) -> str:
    if not series.collections:
        return "no collection"
    span = max(series.span_ns, 1)
    what = counted(series.collections, "concurrent cycle" if series.concurrent else "pause")
    text = f"{what}, {series.collections * 1e9 / span:,.1f} a second, {format_time(series.gc_ns)}"
    if series.concurrent:
        return text
    worst = max(series.intervals, key=lambda interval: interval.longest_ns or 0)
    longest = "~" * longest_is_estimate(worst) + format_time(worst.longest_ns or 0)
    return f"{text} ({series.gc_ns / span:.1%} of the time), longest {longest}"
