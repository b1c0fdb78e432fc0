"""What wrench notices in a profile."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import (
    hot_lines,
    leak,
    lock_misuse,
    lock_order,
    memory,
    requests,
    waiting,
)
from instrumenter.analysis.findings.finding import Finding

_MOST_OF_A_KIND = 20
# The gravest first.
_RULES = (
    lock_order.deadlock,
    leak.leak,
    lock_order.lock_order,
    lock_misuse.split_lock,
    lock_misuse.shared_constant_lock,
    waiting.unfair_lock,
    waiting.wasted_wakeups,
    requests.repeated_statement,
    requests.slow_request,
    requests.pool_wait,
    requests.pinned_virtual_thread,
    waiting.contention,
    waiting.idle_pool,
    memory.gc_pressure,
    hot_lines.hot_line,
)


def findings_of(profile: Analysis) -> list[Finding]:
    """Each finding once, however many lock objects or JVMs showed it at the same places."""
    found = []
    for rule in _RULES:
        distinct: dict[object, Finding] = {}
        for finding in rule(profile):
            distinct.setdefault(finding.subject, finding)
        found += list(distinct.values())[:_MOST_OF_A_KIND]
    return found
