"""Figures that deserve doubt, and the config that would settle each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from instrumenter.analysis.figures import MethodFigures
from instrumenter.analysis.names import split_name
from instrumenter.analysis.view import Row

# With fewer, the standard error of a sampled time is above a fifth of it.
ENOUGH_SAMPLES = 25

_SELF_TIMES = frozenset({"self_wall_ns", "self_cpu_ns"})


class Caution(NamedTuple):
    mark: str
    fields: frozenset[str]


CAUTIONS = {
    "mostly-probe": Caution("!", _SELF_TIMES | {"wall_ns", "cpu_ns"}),
    "few-samples": Caution("?", _SELF_TIMES),
    "partial": Caution("+", frozenset({"self_cpu_ns", "cpu_ns"})),
}


def cautions_of(row: Row, parts: Sequence[MethodFigures]) -> list[str]:
    """The keys of `CAUTIONS` that apply to a row of the methods view."""
    cautions = []
    sampled = "self_wall_ns" in row["estimated_fields"] and row["self_wall_ns"] is not None
    if row["wall_ns"] is not None and row["probe_ns"] > row["wall_ns"] and not sampled:
        cautions.append("mostly-probe")
    if sampled and row["samples"] < ENOUGH_SAMPLES and parts[0].method is not None:
        cautions.append("few-samples")
    if row["self_cpu_ns"] is not None and any(
        part.self_cpu_ns is None and part.self_wall_ns for part in parts
    ):
        cautions.append("partial")
    return cautions


def explain(caution: str, example: str) -> str:
    """What a mark means and its cure, spelled out for the method `example`."""
    owner, member, _ = split_name(example)
    if caution == "mostly-probe":
        return "! mostly probe: its cost, taken out, exceeded this. For a fair time: `mode: sample`"
    if caution == "few-samples":
        pattern = re.escape(f"{owner}.{member}") if member else re.escape(owner) + r"\..*"
        return (
            f"? under {ENOUGH_SAMPLES} samples. Record for longer, or time every call: "
            f"`{{mode: exact, match: method, include: '{pattern}'}}`"
        )
    return "+ at least: some of the threads, such as virtual ones, have no CPU clock."
