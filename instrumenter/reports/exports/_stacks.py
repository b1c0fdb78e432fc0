"""What the exports of stacks have in common."""

from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import ShownStacks
from instrumenter.analysis.query import Query
from instrumenter.analysis.time.tree import self_times
from instrumenter.analysis.time.weighted_stacks import (
    WeightedStack,
    default_metric,
    nothing_to_weigh,
    stacks_for,
    weighted_stacks,
)
from instrumenter.errors import WrenchError


class Export(NamedTuple):
    metric: str
    stacks: list[WeightedStack]
    remarks: list[str]
    shown: ShownStacks


def prepare(profile: Analysis, query: Query) -> Export:
    """Raises WrenchError if the query has an option meant for tables, or leaves no stack."""
    if any((query.sort, query.reverse, query.group_by, query.source, query.site, query.limit)):
        raise WrenchError(
            "An export holds whole stacks, in no order. Leave out --sort, --reverse, --limit, "
            "--group-by, --source and --site."
        )
    metric = (query.metric or default_metric(profile)).lower()
    stacks = weighted_stacks(profile, metric, query)
    if not stacks:
        raise nothing_to_weigh(profile, metric)
    remarks = []
    if estimated := sum(stack.value for stack in stacks if stack.estimated):
        share = 100 * estimated / sum(stack.value for stack in stacks)
        remarks.append(f"{share:.3g}% of the {metric} in this export is estimated from samples.")
    threads = profile.threads(query)
    times = (time for time in self_times(profile) if time.thread in threads)
    if metric == "cpu" and any(time.cpu_ns is None and time.wall_ns for time in times):
        remarks.append("Threads with no CPU clock are left out; --metric wall has them.")
    return Export(metric, stacks, remarks, stacks_for(profile, query))


def jvm_of(profile: Analysis, stack: WeightedStack) -> str:
    return profile.jvm_label(profile.data.threads[stack.thread].recording)
