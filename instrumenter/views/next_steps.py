"""The commands that lead from one view to the next."""

import re

from instrumenter.analysis.names import split_name
from instrumenter.analysis.query import Query, Row
from instrumenter.views.view import NextStep


def match_for(name: str) -> str:
    """A short `--match` for a method or class, without its package or parameters."""
    owner, member, _ = split_name(name)
    simple = owner.rpartition(".")[2] + (f".{member}" if member else "")
    return simple if re.fullmatch(r"[\w.$<>]+", simple) else re.escape(simple)


def to_sites(query: Query, row: Row) -> NextStep | None:
    if row["method"].startswith("[") or row["method"].endswith(("]", "(…)")):
        return None
    if query.group_by is not None:
        return NextStep("Its methods", ("--match", row["method"]))
    if row["wall_ns"] is None:
        return None
    if row["method"].endswith(".main(java.lang.String[])"):
        return None  # nothing calls it, so the next row makes a better example
    return NextStep("Stacks and threads", ("--view", "sites", "--match", match_for(row["method"])))


def to_site(view: str, query: Query, row: Row) -> NextStep | None:
    if query.site is not None:
        return None
    return NextStep("A whole stack, all threads", ("--view", view, "--site", str(row["site"])))
