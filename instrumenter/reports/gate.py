"""The verdicts of a gate, in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from instrumenter.compare.diff import Comparison
from instrumenter.compare.gate import ALLOCATED, Verdict, stacks_that_grew
from instrumenter.model.units import counted, format_bytes, format_time
from instrumenter.views.cells import callers, printable

_EXCESSES_SHOWN = 10
_FRAMES_SHOWN = 8
_AMOUNTS: dict[str, Callable[[int], str]] = {
    "cpu": format_time,
    "wall": format_time,
    "bytes": format_bytes,
}


class GateLine(NamedTuple):
    """A sentence of the gate's report, in which backticks mark names, and the stack it is about."""

    text: str
    is_verdict: bool = False
    stack: Sequence[str] = ()


def gate_lines(comparison: Comparison, verdicts: Sequence[Verdict]) -> list[GateLine]:
    return [line for verdict in verdicts for line in _verdict_lines(comparison, verdict)]


def allocation_sentence(comparison: Comparison) -> str:
    whose = "chosen threads'" if comparison.query.thread else "threads'"
    return f"The {whose} real allocation went from {comparison.allocated}."


def gate_text(gate: list[GateLine]) -> str:
    """The gate's report for standard error."""
    lines = []
    for line in gate:
        lines.append(("wrench: " if line.is_verdict else "  ") + line.text.replace("`", ""))
        lines += [f"      {frame}" for frame in line.stack]
    return "\n".join(map(printable, lines))


def _verdict_lines(comparison: Comparison, verdict: Verdict) -> Iterator[GateLine]:
    limit, judged, unknown, old_total, old_total_estimated, excesses = verdict
    if limit.metric == ALLOCATED:
        outcome = f"Failed: {limit} is exceeded" if excesses else f"Passed: {limit} holds"
        yield GateLine(f"{outcome}. {allocation_sentence(comparison)}", is_verdict=True)
        return
    if not excesses:
        yield GateLine(f"Passed: {limit} holds for {counted(judged, 'row')}.", is_verdict=True)
        if unknown:
            yield GateLine(f"Not judged: {counted(unknown, 'row')} with that figure unknown.")
        return
    verb = "exceeds" if len(excesses) == 1 else "exceed"
    yield GateLine(f"Failed: {counted(len(excesses), 'row')} {verb} {limit}.", is_verdict=True)
    amount, readable = _AMOUNTS.get(limit.metric, "{:,}".format), comparison.after.names.readable
    shown = excesses[:_EXCESSES_SHOWN]
    sites = stacks_that_grew(comparison, verdict._replace(excesses=shown))
    for name, before, after, estimated in shown:
        mark = "~" * estimated
        if before is None:
            growth = f"is new: {limit.metric} {mark}{amount(after)}, of an old total of "
            growth += "~" * old_total_estimated + amount(old_total)
        else:
            growth = f"grew: {limit.metric} {mark}{amount(before)} to {mark}{amount(after)} "
            growth += f"(+{100 * (after - before) / before:,.1f}%)"
        site = sites.get(name)
        frames = [f"at {readable(frame)}" for frame in callers(site, site["stack"])] if site else []
        if len(frames) > _FRAMES_SHOWN:
            frames[_FRAMES_SHOWN:] = [f"... {len(frames) - _FRAMES_SHOWN:,} more"]
        if site and frames:
            growth += f", {'~' * site['estimated']}{amount(site['delta'])} more at this stack"
        yield GateLine(f"`{readable(name)}` {growth}{':' if frames else '.'}", stack=frames)
    if len(excesses) > len(shown):
        yield GateLine(f"{len(excesses) - len(shown):,} more are left out; --match narrows them.")
