"""The verdicts of a gate on requests, in words."""

from collections.abc import Iterator, Sequence

from instrumenter.analysis.findings.finding import listed
from instrumenter.compare.per_request import PerRequest
from instrumenter.compare.request_gate import Growth, RouteVerdict
from instrumenter.model import UNSAMPLED
from instrumenter.model.units import counted, format_bytes, format_time
from instrumenter.reports.gate import GateLine
from instrumenter.views.cells import callers

_EXCESSES_SHOWN = 10
_FRAMES_SHOWN = 8
_AMOUNTS = {
    "cpu": format_time,
    "wall": format_time,
    "bytes": format_bytes,
    "allocated": format_bytes,
}


def request_gate_lines(comparison: PerRequest, verdicts: Sequence[RouteVerdict]) -> list[GateLine]:
    lines = [line for verdict in verdicts for line in _verdict_lines(comparison, verdict)]
    if verdicts and verdicts[0].unmatched:
        names = listed(f"`{route}`" for route in verdicts[0].unmatched)
        lines.append(GateLine(f"Not judged, since only one profile has them: {names}."))
    return lines


def _verdict_lines(comparison: PerRequest, verdict: RouteVerdict) -> Iterator[GateLine]:
    limit, routes, _, excesses = verdict
    if not excesses:
        yield GateLine(f"Passed: {limit} holds per request on {counted(routes, 'route')}.", True)
        return
    failed = len({each.route for each in excesses})
    yield GateLine(f"Failed: {limit} is exceeded per request on {counted(failed, 'route')}.", True)
    for growth in excesses[:_EXCESSES_SHOWN]:
        yield _growth_line(comparison, limit.metric, growth)
    if rest := len(excesses[_EXCESSES_SHOWN:]):
        yield GateLine(f"{rest:,} more are left out; --route and --match narrow them.")


def _growth_line(comparison: PerRequest, metric: str, growth: Growth) -> GateLine:
    route, name, before, after, estimated, cause = growth
    amount, mark = _AMOUNTS.get(metric, "{:,}".format), "~" * estimated
    readable = comparison.after.names.readable
    text = f"`{route}`{f', `{readable(name)}`' if name else ''}: {metric} per request went from "
    text += f"{mark}{amount(before)} to {mark}{amount(after)}"
    if cause and "statement" in cause:
        runs = f"{cause['before_count']:,} to {cause['after_count']:,}"
        text += f". `{cause['statement'].replace('`', '')}` went from {runs}"
    elif cause and name is None:
        text += f". The most is more of `{readable(cause['class'])}`"
    stack = callers(cause, cause["stack"]) if cause and cause["stack"] != [UNSAMPLED] else []
    frames = [f"at {readable(frame)}" for frame in _own(comparison, stack)]
    if len(frames) > _FRAMES_SHOWN:
        frames[_FRAMES_SHOWN:] = [f"... {len(frames) - _FRAMES_SHOWN:,} more"]
    return GateLine(text + (", at this stack:" if frames else "."), stack=frames)


def _own(comparison: PerRequest, stack: list[str]) -> list[str]:
    """The included frames, if there are any: a framework's would crowd them out."""
    frames = zip(comparison.after.data.frames, comparison.after.frame_names, strict=True)
    included = {name for frame, name in frames if frame.method is not None}
    return [name for name in stack if name in included] or stack
