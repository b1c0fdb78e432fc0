"""A row for each thing that wrench noticed."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import findings_of
from instrumenter.analysis.findings.finding import Finding
from instrumenter.analysis.findings.heap_remarks import cannot_tell, too_sparse
from instrumenter.analysis.findings.opening import (
    follow_of,
    frame_of,
    headline_of,
    nothing_stands_out,
    opening,
)
from instrumenter.analysis.locks.waits import UNSEEN_DEADLOCKS
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    keeps = searcher(query.thread, "--thread")
    places = {id(finding): place for place, finding in enumerate(profile.once(opening), 1)}
    return [
        _row(profile, finding) | {"opening": places.get(id(finding))}
        for finding in profile.once(findings_of)
        if query.thread is None or any(map(keeps, finding.threads))
    ]


def _row(profile: Analysis, finding: Finding) -> Row:
    frame = frame_of(profile, finding)
    return {
        "kind": finding.kind,
        "message": f"{finding.evidence} {finding.cure}",
        "threads": finding.threads,
        "stacks": [profile.stack(stack) for stack in finding.stacks if stack is not None],
        "headline": headline_of(profile, finding),
        "percent": finding.percent,
        "file": frame.file if frame else None,
        "line": frame.line if frame and frame.line >= 0 else None,
        "next": list(follow_of(finding)),
        "finding": finding,
    }


def _why_empty(profile: Analysis) -> str:
    configs = [recording["config"] for recording in profile.recordings]
    text = " ".join([nothing_stands_out(profile), *cannot_tell(profile), *too_sparse(profile)])
    if not any(config.get("locks") == "trace" for config in configs):
        text += " Lock order, split locks, starvation and wake-ups need `locks: trace`."
    if not all(config.get("locks") == "off" for config in configs):
        text += f" {UNSEEN_DEADLOCKS}"
    off = [key for key in ("threads", "gc") if all(c.get(key) is False for c in configs)]
    off += ["locks"] * all(config.get("locks") == "off" for config in configs)
    return text + (f" Switched off: {', '.join(off)}." if off else "")


VIEW = View(
    name="findings",
    title="Findings",
    columns=(
        Column("kind", "text", "kind"),
        Column("message", "prose", "message"),
        Column("threads", "threads", "threads", spare=1),
        Column("stacks", "data"),
        Column("headline", "prose"),
        Column("percent", "percent"),
        Column("file", "text"),
        Column("line", "id"),
        Column("next", "data"),
        Column("opening", "id"),
    ),
    name_field="kind",
    rows=_rows,
    why_empty=_why_empty,
    options=frozenset({"thread", "route", "many_requests"}),
    notes=lambda profile, *_: cannot_tell(profile) + too_sparse(profile),
)
