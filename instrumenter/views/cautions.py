"""Figures that deserve doubt, and the config that would settle each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Row
from instrumenter.analysis.time.figures import MethodFigures

# With fewer, the standard error of a sampled time is above a fifth of it.
ENOUGH_SAMPLES = 25

_SELF_TIMES = frozenset({"self_wall_ns", "self_cpu_ns"})
_TOTALS = frozenset({"wall_ns", "cpu_ns"})


class Caution(NamedTuple):
    mark: str
    fields: frozenset[str]


CAUTIONS = {
    "mostly-probe": Caution("!", _TOTALS),
    "few-samples": Caution("?", _SELF_TIMES),
    "few-survivors": Caution(
        "?", frozenset({"count", "bytes", "growth_bytes", "bytes_per_second"})
    ),
    "cut": Caution("+", _TOTALS),
    "partial": Caution("+", frozenset({"self_cpu_ns", "cpu_ns"})),
}


def cautions_of(row: Row, parts: Sequence[MethodFigures]) -> list[str]:
    """The keys of `CAUTIONS` that apply to a row of the methods view."""
    cautions = []
    sampled = "self_wall_ns" in row["estimated_fields"] and row["self_wall_ns"] is not None
    if row["wall_ns"] is not None and 2 * row["probe_ns"] > row["wall_ns"]:
        cautions.append("mostly-probe")
    if sampled and row["samples"] < ENOUGH_SAMPLES and isinstance(parts[0].method, int):
        cautions.append("few-samples")
    if any(part.lacks_callees for part in parts):
        cautions.append("cut")
    if row["self_cpu_ns"] is not None and any(
        part.self_cpu_ns is None and part.self_wall_ns for part in parts
    ):
        cautions.append("partial")
    return cautions


def explain(caution: str, row: Row) -> str:
    """What a mark means and its cure, spelled out for one row that has it."""
    owner, member, _ = split_name(row["method"])
    pattern = re.escape(f"{owner}.{member}") if member else re.escape(owner) + r"\..*"
    if caution == "mostly-probe":
        return "! mostly probe: over half of this total is [wrench]. For a fair one: `mode: sample`"
    if caution == "cut":
        return (
            "+ at least: some stacks lost their callers. See [truncated] or [overflow] in the tree."
        )
    if caution == "few-samples":
        return (
            f"? under {ENOUGH_SAMPLES} samples. Record for longer, or time every call: "
            f"`{{mode: exact, match: method, include: '{pattern}'}}`"
        )
    return "+ at least: some of the threads, such as virtual ones, have no CPU clock."
