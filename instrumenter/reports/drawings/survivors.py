"""What collections left in the heap, over time."""

from instrumenter.analysis.heap.censuses import floor_by_cell, floor_sentence, floors_of
from instrumenter.analysis.windows import duration_of
from instrumenter.reports.drawings._series import TimeAxis
from instrumenter.reports.style import Style
from instrumenter.views.selection import Selection

_LABEL = "heap"


def draw(selection: Selection, style: Style) -> list[str]:
    profile = selection.profile
    floors = profile.once(floors_of)
    if len(floors) != 1:
        return style.wrap("--jvm draws one JVM's heap over time.")
    [(jvm, points)] = floors.items()
    end = max(duration_of(profile, jvm), points[-1].time_ns)
    axis = TimeAxis([_LABEL], (0, end), style)
    return [
        *style.wrap(floor_sentence(profile, jvm)),
        axis.line(_LABEL, style.accent(axis.heights(floor_by_cell(points, end, axis.cells)))),
        axis.scale(),
    ]
