"""Each thread as a strip of running, blocked and waiting."""

from itertools import groupby

from instrumenter.analysis.threads.timeline import STATES, Timeline
from instrumenter.analysis.windows import window_of
from instrumenter.reports.drawings._series import TimeAxis
from instrumenter.reports.style import Style
from instrumenter.views.selection import Selection


def draw(selection: Selection, style: Style) -> list[str]:
    lines = [row["timeline"] for row in selection.kept if row["timeline"]]
    if not lines:
        return []
    window = window_of(selection.profile, selection.query)
    axis = TimeAxis([line.thread.name for line in lines], window, style)
    strips = [axis.line(line.thread.name, strip(line, window, axis.cells, style)) for line in lines]
    key = "  ".join(f"{_marks(state, 1, style)} {state}" for state in STATES)
    return [*strips, axis.scale(), key]


def strip(line: Timeline, window: tuple[int, int], cells: int, style: Style) -> str:
    """A thread's states over the window, in `cells` characters."""
    runs = groupby(line.strip(window, cells))
    return "".join(_marks(state, len(list(run)), style) for state, run in runs)


def _marks(state: str | None, count: int, style: Style) -> str:
    if state is None:
        return " " * count
    index = STATES.index(state)
    paint = (style.accent, style.warning, style.dim)[index]
    return paint(("█▒·" if style.unicode else "#x.")[index] * count)
