"""What wrench noticed, and the cycles of deadlocks."""

from os.path import basename
from typing import cast

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import Finding
from instrumenter.analysis.findings.opening import frame_of
from instrumenter.analysis.locks.waits import deadlocks
from instrumenter.analysis.query import Query
from instrumenter.model import class_name
from instrumenter.model.monitors import Block
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.locks import holders_of
from instrumenter.reports.html.tables import Json
from instrumenter.reports.pages import report_command
from instrumenter.views.cells import printable
from instrumenter.views.selection import select

_OF_WAITS = ("contention", "unfair-lock")


def findings(catalog: Catalog, profile: Analysis) -> Json:
    selection = select(profile, "findings", Query())
    # Names alone do not tell two deadlocks apart, since merged JVMs share them.
    cycles = {
        (*(block.thread_name for block in cycle), *(block.stack for block in cycle)): cycle
        for cycle in reversed(deadlocks(profile))
    }
    found = []
    for row in selection.kept:
        finding = row["finding"]
        key = *finding.threads, *finding.stacks
        cycle = cycles.get(key) if finding.kind == "deadlock" else None
        stacks = (stack for stack in dict.fromkeys(finding.stacks) if stack is not None)
        found.append(
            {
                "kind": finding.kind,
                "opening": row["opening"],
                "headline": printable(row["headline"]),
                "command": report_command(profile.path and basename(profile.path), *row["next"]),
                "method": _method_of(catalog, profile, finding),
                "leads_to": _leads_to(finding),
                "evidence": printable(finding.evidence),
                "cure": printable(finding.cure),
                "stacks": [catalog.stack(profile, stack) for stack in stacks],
                "cycle": cycle and described_cycle(catalog, profile, cycle),
                "holders": holders_of(profile, finding) if finding.kind in _OF_WAITS else None,
            }
        )
    return {"found": found, "why_empty": selection.why_empty or ""}


def _leads_to(finding: Finding) -> tuple[str, str, dict[str, str]] | None:
    """A link's label, tab and state, where the page has what the finding's command prints."""
    options = dict(zip(finding.follow[::2], map(printable, finding.follow[1::2]), strict=True))
    if "--request" in options:
        return "Show the request", "routes", {"of": "requests", "request": options["--request"]}
    if options.get("--view") == "sql":
        route, statement = map(printable, cast("tuple[str, str]", finding.subject))
        return "Show the statement", "routes", {"of": "sql", "name": statement, "route": route}
    if "--route" in options:
        return "Show the route", "routes", {"name": options["--route"]}
    if options.get("--view") == "survivors":
        return "Show the heap", "heap", {}
    return None


def _method_of(catalog: Catalog, profile: Analysis, finding: Finding) -> int | None:
    frame = frame_of(profile, finding)
    if frame is None or frame.method is None:
        return None
    return catalog.name(
        profile.method_names[frame.method], profile.data.methods[frame.method].loader
    )


def described_cycle(catalog: Catalog, profile: Analysis, cycle: list[Block]) -> Json:
    """Each link's thread waits for its lock, which the next link's thread holds."""
    return {
        "jvm": printable(profile.jvm_label(cycle[0].recording)),
        "from_ns": max(block.time_ns for block in cycle),
        "to_ns": min(block.time_ns + block.wait_ns for block in cycle),
        "links": [
            {
                "thread": printable(block.thread_name),
                "lock": catalog.name(class_name(block.lock)),
                "lock_id": block.lock_id,
            }
            for block in cycle
        ],
    }
