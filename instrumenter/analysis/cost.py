"""The CPU time that wrench cost, by part, and the config line that would lower it."""

import re
from collections import Counter
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.routes.statements import statement_totals
from instrumenter.analysis.routes.totals import route_totals
from instrumenter.analysis.time.stack_index import stack_index
from instrumenter.analysis.totals import known_sum
from instrumenter.model import WRENCH

COUNTING, TIMING, REWRITING, OWN_THREADS = "counting", "timed calls", "rewriting", "its own threads"

_HIGH_SHARE = 0.1
_FIXED_COST_NS = 1_000_000_000  # any JVM may cost this much, and no config line would spare it
_CLASSES_TO_EXCLUDE = 3


class Cost(NamedTuple):
    parts: dict[str, int | None]  # None is unknown
    application_ns: int | None
    jvms: int

    @property
    def total_ns(self) -> int:
        return known_sum(self.parts.values()) or 0

    @property
    def is_high(self) -> bool:
        return self.total_ns > max(
            _HIGH_SHARE * (self.application_ns or 0), self.jvms * _FIXED_COST_NS
        )


def cost_of(profile: Analysis) -> Cost | None:
    """None for a window, and for a profile that does not say."""
    costs = [recording["cost"] for recording in profile.recordings]
    if profile.window is not None or not all(costs):
        return None

    def total(key: str) -> int | None:
        return known_sum(each.get(key) for each in costs)

    timing, rewriting = total("timing_ns") or 0, total("rewriting_ns") or 0
    counting = _counting_ns(profile, timing + rewriting)
    # The agent's sum lacks the end of each thread that ended, and the clocks lack the carriers.
    clocks = sum(profile.data.threads[index].cpu_ns or 0 for index in profile.thread_indexes)
    application = total("application_ns")
    if application is not None:
        application = max(max(application, clocks - timing - rewriting) - (counting or 0), 0)
    parts = {COUNTING: counting, TIMING: timing, REWRITING: rewriting}
    return Cost(parts | {OWN_THREADS: total("own_threads_ns")}, application, len(costs))


def cheaper_config(profile: Analysis, cost: Cost) -> str:
    largest = max(cost.parts, key=lambda part: cost.parts[part] or 0)
    config = profile.recordings[0]["config"]
    if largest == OWN_THREADS:
        return "interval: 10s"
    if largest == TIMING and "exact" in profile.modes:
        return "mode: adaptive"
    if largest == TIMING and config.get("budget") != "0%":
        return "budget: 1%" if config.get("budget") != "1%" else "budget: 0%"
    if largest == REWRITING:
        return "mode: off" if profile.modes == {"sample"} else "mode: sample"
    statements = sum(each.runs for each in statement_totals(profile))
    requests = sum(each.requests for each in route_totals(profile).values())
    if (statements or requests) and _is_mostly_in_libraries(profile):
        return "sql: false" if statements > requests else "requests: false"
    calls: Counter[str] = Counter()
    for tally in profile.data.tallies:
        calls[profile.data.methods[tally.method].class_name] += tally.calls
    busiest = calls.most_common(_CLASSES_TO_EXCLUDE)
    if len(calls) <= _CLASSES_TO_EXCLUDE or 2 * sum(count for _, count in busiest) < calls.total():
        return "mode: sample"
    ending = r"\..*" if config.get("match") == "method" else ""
    patterns = ((re.escape(name) + ending).replace("'", "''") for name, _ in busiest)
    return "exclude: ['" + "', '".join(patterns) + "']"


def _is_mostly_in_libraries(profile: Analysis) -> bool:
    """Counters run in included methods, and the hooks of requests and statements in libraries."""
    index, balance = stack_index(profile), 0
    for row in profile.data.samples:
        caller, marker = index.split_marker(row.stack)
        if marker == WRENCH and caller is not None:
            balance += row.cpu_ns if index.methods_at[caller] is None else -row.cpu_ns
    return balance > 0


def _counting_ns(profile: Analysis, measured_ns: int) -> int | None:
    """What samples found in the probes beyond what the clocks explain."""
    data = profile.data
    if not data.tallies or profile.modes == {"exact"}:
        return 0
    if not data.samples:
        return None
    split_marker = stack_index(profile).split_marker
    sampled = sum(row.cpu_ns for row in data.samples if split_marker(row.stack)[1] == WRENCH)
    return max(sampled - measured_ns, 0)
