"""One request's timeline: a bar for each thread, and one for each statement."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.requests import brief_statement
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.query import Query
from instrumenter.analysis.routes.kept import request_id, wall_of
from instrumenter.analysis.windows import spread
from instrumenter.model.routes import KeptRequest
from instrumenter.model.units import format_time
from instrumenter.reports.style import Style
from instrumenter.views.cells import printable
from instrumenter.views.view import find_view

_MOST_BARS = 12
_CELLS = 40
_MARKS = {"queued": ".", "work": "#", "statement": "="}


def timeline_lines(part: Analysis, request: KeptRequest, style: Style) -> list[str]:
    steps = find_view("request-timeline").rows(part, Query())
    status = "still running" if request.running else request.status or "threw" * request.failed
    facts = request.route, status, format_time(wall_of(request))
    title = f"Request {request_id(part, request)}: {', '.join(str(f) for f in facts if f)}"
    lines = [printable(f"{title}, at {format_time(request.entry_ns)}")]
    window = request.entry_ns, max([request.exit_ns, *(step["exit_ns"] for step in steps)])
    width = max(min(_CELLS, style.width // 3), 1)
    bars = grouped(steps, lambda step: (step["step"], step["statement"] or step["thread"]))
    for alike in bars[:_MOST_BARS]:
        kind, times = alike[0]["step"], f"{len(alike):,} x " * (len(alike) > 1)
        cells = spread([(each["entry_ns"], each["exit_ns"], 1) for each in alike], window, width)
        bar = "".join(_MARKS[kind] if cell else " " for cell in cells)
        name = brief_statement(alike[0]["statement"] or alike[0]["thread"])
        spent = format_time(sum(each["wall_ns"] for each in alike))
        label = printable(f"{times}{'queued for ' * (kind == 'queued')}{name}")
        lines.append(style.spell(f"|{bar}| {spent:>8}  {label}")[: style.width])
    if rest := len(bars[_MOST_BARS:]):
        lines.append(f"{rest:,} more are in --view request-timeline.")
    return [*lines, ""]
