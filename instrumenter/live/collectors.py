"""The GC tab: plots that scroll, for one collector at a time."""

from collections import defaultdict
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import Binding, BindingType

from instrumenter.analysis.gc.series import gc_series
from instrumenter.live.clock import interval_of, starts_of
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Pane
from instrumenter.model.monitors import GcInterval
from instrumenter.model.units import counted, format_bytes, format_time
from instrumenter.views.cells import printable
from instrumenter.views.view import find_view

_EIGHTHS = " ▁▂▃▄▅▆▇█"
MARGIN = 10


class Plot(NamedTuple):
    title: str
    value: Callable[[GcInterval], float]
    format: Callable[[float], str]
    colour: str


def _per_second(amount: int, interval: GcInterval) -> float:
    return amount * 1e9 / max(interval.to_ns - interval.from_ns, 1)


_PLOTS = (
    Plot("collections a second", lambda i: _per_second(i.collections, i), "{:,.1f}".format, "cyan"),
    Plot("time in them each second", lambda i: _per_second(i.gc_ns, i), format_time, "yellow"),
    Plot("heap used", lambda i: i.heap_used_bytes or 0, format_bytes, "green"),
)


class GcPane(Pane, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "choose(-1)", show=False),
        Binding("right", "choose(1)", "collector", key_display="←→"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.collector: str | None = None
        self._intervals: dict[str, list[GcInterval]] = {}
        self._step = 1
        self._why_empty = ""

    def enter(self) -> None:
        self.focus()

    def gather(self, feed: Feed) -> Callable[[], None]:
        profile = feed.profile("gc")
        if profile is None:
            return lambda: None
        starts, found = starts_of(profile), defaultdict[str, list[GcInterval]](list)
        for series in gc_series(profile):
            start = starts[series.recording]
            found[series.collector] += (
                each._replace(from_ns=start + each.from_ns, to_ns=start + each.to_ns)
                for each in series.intervals
            )
        step, why_empty = interval_of(profile, "gc"), find_view("gc").why_empty(profile)

        def show() -> None:
            self._intervals, self._step, self._why_empty = dict(found), step, why_empty
            self.refresh()

        return show

    def action_choose(self, step: int) -> None:
        if names := list(self._intervals):
            self.collector = names[(names.index(self._chosen()) + step) % len(names)]
            self.refresh()

    def render(self) -> Text:
        if not self._intervals:
            return Text(f"\n {self._why_empty}")
        chosen, text = self._chosen(), Text(no_wrap=True, overflow="ellipsis")
        for name in self._intervals:
            text.append(f" {printable(name)} ", "reverse" if name == chosen else "dim")
        intervals = self._intervals[chosen]
        text.append(f"\n {_totals(intervals)}\n")
        cells = max(self.size.width - MARGIN - 1, 1)
        height = max((self.size.height - 3) // len(_PLOTS) - 1, 1)
        columns = _columns(intervals, self._step, cells)
        for plot in _PLOTS:
            text.append(f"{'':{MARGIN}}{plot.title}\n", "bold")
            draw_plot(text, plot, [each and plot.value(each) for each in columns], height)
        past = f"{cells * self._step / 1e9:g} s ago"
        return text.append(f"{'':{MARGIN}}{past}{'now':>{max(cells - len(past), 0)}}", "dim")

    def _chosen(self) -> str:
        """Until the user picks one, the busiest."""
        if self.collector in self._intervals:
            return self.collector
        return max(self._intervals, key=lambda n: sum(i.collections for i in self._intervals[n]))


def _totals(intervals: list[GcInterval]) -> str:
    count, time = sum(i.collections for i in intervals), sum(i.gc_ns for i in intervals)
    if intervals[0].concurrent:
        return f"{counted(count, 'concurrent cycle')}, {format_time(time)}"
    share = time / max(sum(each.to_ns - each.from_ns for each in intervals), 1)
    return f"{counted(count, 'pause')}, {format_time(time)} ({share:.1%} of the time)"


def _columns(intervals: list[GcInterval], step: int, cells: int) -> list[GcInterval | None]:
    """An interval takes a column for each step of its length, and at least one."""
    columns: list[GcInterval | None] = []
    next_from = intervals[-1].to_ns
    for each in reversed(intervals):
        columns += [None] * min(round((next_from - each.to_ns) / step), cells)
        is_sliver = each is intervals[-1] and each.to_ns - each.from_ns < step / 2
        if not is_sliver:  # its rates would dwarf the rest
            columns += [each] * min(max(round((each.to_ns - each.from_ns) / step), 1), cells)
        next_from = each.from_ns
        if len(columns) >= cells:
            break
    return (columns + [None] * cells)[:cells][::-1]


def draw_plot(text: Text, plot: Plot, values: list[float | None], height: int) -> None:
    peak = max(filter(None, values), default=0)
    levels = [max(round(value / peak * height * 8), 1) if value else 0 for value in values]
    for line in reversed(range(height)):
        label = plot.format(peak) if line == height - 1 else "" if line else "0"
        text.append(f"{label:>{MARGIN - 1}}│", "dim")
        text.append(
            "".join(_EIGHTHS[min(max(each - 8 * line, 0), 8)] for each in levels), plot.colour
        )
        text.append("\n")
