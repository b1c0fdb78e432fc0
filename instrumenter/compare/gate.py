"""`--max-increase`: which rows grew by more than they may, and at which stack."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from instrumenter.analysis.query import Query, Row, unknown_choice
from instrumenter.analysis.time.methods import method_figures
from instrumenter.analysis.totals import known_sum
from instrumenter.compare.allocated import allocated_by
from instrumenter.compare.diff import Comparison
from instrumenter.compare.figures import measures
from instrumenter.compare.noise import NOISE_NS
from instrumenter.errors import WrenchError
from instrumenter.model import UNATTRIBUTED


class Gauge(NamedTuple):
    view: str
    site_view: str
    field: str
    own_field: str  # adds up to the total, and so points at the cause


STATEMENTS = "statements"
GAUGES = {
    "calls": Gauge("methods", "sites", "calls", "calls"),
    "allocations": Gauge("allocations", "allocation-sites", "count", "count"),
    "bytes": Gauge("allocations", "allocation-sites", "bytes", "bytes"),
    "cpu": Gauge("methods", "sites", "cpu_ns", "self_cpu_ns"),
    "wall": Gauge("methods", "sites", "wall_ns", "self_wall_ns"),
    STATEMENTS: Gauge("sql", "sql", "count", "count"),
}

ALLOCATED = "allocated"  # one total, not a figure of rows


class Limit(NamedTuple):
    metric: str
    percent: Fraction

    def __str__(self) -> str:
        return f"{self.metric}={float(self.percent):g}%"


class Excess(NamedTuple):
    """A row that broke a limit. `before` is None if the row is new."""

    name: str
    before: int | None
    after: int
    estimated: bool


class Verdict(NamedTuple):
    limit: Limit
    judged: int  # rows
    unknown: int  # rows that lack the figure on one side
    old_total: int
    old_total_estimated: bool
    excesses: list[Excess]  # the likeliest cause first


def parse_limit(text: str) -> Limit:
    parts = re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,12}(?:\.[0-9]{1,12})?)\s*(%?)\s*", text)
    # Without its sign, 10 could be ten calls.
    if parts is None or not (parts[3] or float(parts[2]) == 0):
        raise WrenchError(f"--max-increase '{text}' is not METRIC=PERCENT. Write it as calls=10%.")
    if parts[1].lower() not in (metrics := [*GAUGES, ALLOCATED]):
        raise unknown_choice("--max-increase metric", parts[1], metrics)
    return Limit(parts[1].lower(), Fraction(parts[2]))


def judge(comparison: Comparison, limits: Sequence[Limit]) -> list[Verdict]:
    """A verdict for each limit. Raises WrenchError rather than pass a gate that could not fail."""
    query = _narrowing(comparison)._replace(group_by=comparison.query.group_by)
    of_rows = [limit for limit in limits if limit.metric != ALLOCATED]
    judged = {limit: comparison.select(GAUGES[limit.metric].view, query) for limit in of_rows}
    for limit in of_rows:
        _check_measured(comparison, limit)
    if (query.match or query.thread) and judged and not any(each.kept for each in judged.values()):
        raise WrenchError(f"--max-increase has no row to judge. {judged[of_rows[0]].why_empty}")
    return [
        _verdict(limit, judged[limit].kept)
        if limit in judged
        else _total_verdict(comparison, limit)
        for limit in limits
    ]


def stacks_that_grew(comparison: Comparison, verdict: Verdict) -> dict[str, Row]:
    """For each row that broke the limit, the diff row of its site that grew the most."""
    gauge = GAUGES[verdict.limit.metric]
    names, delta = {excess.name for excess in verdict.excesses}, f"delta_{gauge.field}"
    sites = comparison.select(gauge.site_view, _narrowing(comparison)._replace(sort=delta))
    grown: dict[str, Row] = {}
    for site in sites.kept:
        name = site[sites.view.name_field]
        if name in names and name not in grown and (site[delta] or 0) > 0:
            row = sites.finish(site)
            grown[name] = row | {"delta": row[delta], "estimated": delta in row["estimated_fields"]}
    return grown


def _narrowing(comparison: Comparison) -> Query:
    return Query(match=comparison.query.match, thread=comparison.query.thread)


def _check_measured(comparison: Comparison, limit: Limit) -> None:
    gauge = GAUGES[limit.metric]
    for side, profile in (("before", comparison.before), ("after", comparison.after)):
        figures = method_figures(profile)
        if gauge.view == "sql":
            if measures(profile, gauge.view, gauge.field):
                continue
            reason, fix = "has no statements", "Record it with `sql: true`."
        elif not measures(profile, gauge.view, gauge.field):
            reason = f"was recorded with `mode: {', '.join(sorted(profile.modes))}`"
            fix = "Record it with --mode adaptive."
        elif not figures and not profile.data.allocations and not profile.data.allocation_samples:
            reason, fix = "is empty", "`wrench report` on it says why."
        elif (
            gauge.view == "allocations"
            and profile.modes == {"sample"}
            and not profile.data.allocation_samples
        ):
            reason, fix = "has no allocation sample", "Record it with --mode adaptive."
        elif limit.metric == "cpu" and all(part.cpu_ns is None for part in figures):
            reason, fix = "has no CPU times", "Limit wall instead."
        else:
            continue
        raise WrenchError(
            f"--max-increase {limit} cannot be judged: {profile.path or side} {reason}. {fix}"
        )


def _total_verdict(comparison: Comparison, limit: Limit) -> Verdict:
    if (real := comparison.allocated) is None:
        thread = comparison.query.thread
        profile = comparison.after if allocated_by(comparison.before, thread) else comparison.before
        whose = f"threads that match '{thread}'" if thread else "threads"
        raise WrenchError(
            f"--max-increase {limit} cannot be judged: {profile.path or 'one side'} does not know "
            f"what its {whose} allocated. Record it with `threads: true`, or limit bytes instead."
        )
    exceeds = 100 * (real.after - real.before) > limit.percent * real.before
    excesses = [Excess("the threads", real.before, real.after, real.estimated)] * exceeds
    return Verdict(limit, 1, 0, real.before, real.estimated, excesses)


def _verdict(limit: Limit, rows: list[Row]) -> Verdict:
    gauge = GAUGES[limit.metric]
    known = [row for row in rows if row[f"delta_{gauge.field}"] is not None]
    if rows and not known:
        raise WrenchError(
            f"--max-increase {limit} cannot be judged: no row has that figure in both profiles. "
            "Limit another metric, or widen --match and --thread."
        )
    old_field = f"before_{gauge.own_field}"
    old_total = known_sum(row[old_field] for row in rows) or 0
    least = NOISE_NS if gauge.field.endswith("_ns") else 0
    excesses = []
    for row in sorted(known, key=lambda row: -(row[f"delta_{gauge.own_field}"] or 0)):
        before, after, delta = (
            row[f"{part}_{gauge.field}"] for part in ("before", "after", "delta")
        )
        if delta > least and delta * 100 > limit.percent * (before or old_total):
            name = row.get("method") or row.get("class") or row["statement"]
            marked = f"delta_{gauge.field}" in row["estimated_fields"]
            excesses.append(Excess(name, before or None, after, marked))
    unknown = sum(
        row[f"delta_{gauge.field}"] is None and row.get("method") != UNATTRIBUTED for row in rows
    )
    is_estimate = any(old_field in row["estimated_fields"] for row in rows)
    return Verdict(limit, len(known), unknown, old_total, is_estimate, excesses)
