"""A lock's total and its holders, the same in every tab."""

from collections.abc import Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import Finding
from instrumenter.analysis.grouping import grouped
from instrumenter.analysis.locks.waits import contended_blocks, holders
from instrumenter.analysis.query import Row
from instrumenter.analysis.totals import known_sum
from instrumenter.reports.html.tables import Json
from instrumenter.views.cells import printable

_HOLDERS_NAMED = 3


def lock_totals(rows: Sequence[Row]) -> dict[str, Json]:
    """For each class of lock, the sum of its rows in the view `locks`."""
    return {
        alike[0]["lock"]: {
            "wait_ns": known_sum(row["wait_ns"] for row in alike),
            "estimated": any("wait_ns" in row["estimated_fields"] for row in alike),
            "methods": len(alike),
        }
        for alike in grouped(rows, lambda row: row["lock"])
    }


def holders_of(profile: Analysis, finding: Finding) -> Json | None:
    """The owners that a finding's waits named, by the time waited for each."""
    waits = contended_blocks(profile, finding.stacks, finding.threads)
    if not waits:
        return None
    names = holders(waits)
    telling = max(waits, key=lambda wait: ([wait.owner_name] == names[:1], wait.wait_ns))
    return {
        "names": list(map(printable, names[:_HOLDERS_NAMED])),
        "more": len(names[_HOLDERS_NAMED:]),
        "jvm": printable(profile.jvm_label(telling.recording)),
        "moment_ns": owner_seen_at(telling.time_ns, telling.wait_ns, telling.lock_id),
    }


def owner_seen_at(time_ns: int, wait_ns: int, lock_id: int | None) -> int:
    """A sample names the owner as a wait begins. The recorder, which knows no id, as it ends."""
    return time_ns + wait_ns - 1 if lock_id is None else time_ns + 1
