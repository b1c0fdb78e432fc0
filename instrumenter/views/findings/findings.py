"""A row for each thing that wrench noticed."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import findings_of
from instrumenter.analysis.query import Query, Row, searcher
from instrumenter.views.view import Column, View


def _rows(profile: Analysis, query: Query) -> list[Row]:
    keeps = searcher(query.thread, "--thread")
    return [
        {
            "kind": finding.kind,
            "message": f"{finding.evidence} {finding.cure}",
            "threads": finding.threads,
            "stacks": [profile.stack(stack) for stack in finding.stacks if stack is not None],
            "finding": finding,
        }
        for finding in profile.once(findings_of)
        if query.thread is None or any(map(keeps, finding.threads))
    ]


def _why_empty(profile: Analysis) -> str:
    configs = [recording["config"] for recording in profile.recordings]
    text = "wrench noticed nothing wrong."
    if not any(config.get("locks") == "trace" for config in configs):
        text += " Lock order, split locks, starvation and wake-ups need `locks: trace`."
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
    ),
    name_field="kind",
    rows=_rows,
    why_empty=_why_empty,
)
