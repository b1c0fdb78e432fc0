"""A row for each class that had instances made, or for each package."""

from instrumenter.analysis.allocations.classes import class_rows
from instrumenter.analysis.allocations.figures import by_class
from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.reasons import why_no_allocations
from instrumenter.analysis.totals import count_by_thread, known_sum
from instrumenter.model.units import format_bytes
from instrumenter.views.next_steps import match_for
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, NextStep, View

_WIDE_GAP_BYTES = 1_000_000

UNDER = Column("under", "name", "by library code under", quiet=True)


def _complete(profile: Analysis, row: Row) -> None:
    row["threads"] = count_by_thread(profile, row["parts"], "count")


def real_allocation_notes(profile: Analysis, *_: object) -> list[str]:
    """The bytes constructed beside those that reached the heap, and what a wide gap means."""
    real = [recording["allocated_bytes"] for recording in profile.recordings]
    made = known_sum(part.bytes for part in profile.once(by_class) if not part.estimated)
    allocated = None if None in real else known_sum(real)
    if allocated is None:
        return []
    is_bound = any(recording["allocated_bytes_estimated"] for recording in profile.recordings)
    really = f"really allocated {'at least ~' * is_bound}{format_bytes(allocated)}"
    if made is None:
        return [f"All threads {really}."]
    note = f"Constructed {format_bytes(made)}; all threads {really}"
    if made > 2 * allocated + _WIDE_GAP_BYTES and not is_bound:
        return [
            f"{note}.",
            "Warning: the JIT kept most of these objects off the heap, so they cost far less than "
            "their bytes suggest. --mode sample shows what reached it.",
        ]
    if any(part.under is not None for part in profile.once(by_class)):
        return [f"{note}. What library code made under an included method is sampled."]
    if not all(recording["counts_arrays"] for recording in profile.recordings):
        if allocated > 10 * made + 100 * _WIDE_GAP_BYTES:
            return [f"{note}, mostly in arrays and other classes. --mode sample shows those."]
        return [f"{note}, counting arrays and all other classes."]
    return [f"{note}, counting what library code made."]


def _next_step(query: Query, row: Row) -> NextStep | None:
    if row["class"].startswith("["):
        return None
    if query.group_by == "package":
        return NextStep("Its classes", ("--view", "allocations", "--match", row["class"]))
    arguments = ("--view", "allocation-sites", "--match", match_for(row["class"]))
    return NextStep("Stacks and threads", arguments)


VIEW = View(
    name="allocations",
    title="Allocations",
    columns=(
        Column("class", "name", "class"),
        Column("count", "count", "count"),
        Column("bytes", "bytes", "bytes"),
        Column("bytes_percent", "percent", "bytes %", spare=1),
        UNDER,
        *ESTIMATE_COLUMNS,
        Column("threads", "threads", "threads", spare=2),
        Column("loader", "text"),
    ),
    name_field="class",
    rows=class_rows,
    why_empty=why_no_allocations,
    sort=("bytes", "count"),
    options=frozenset({"thread", "group_by", "window"}),
    complete=_complete,
    notes=real_allocation_notes,
    next_step=_next_step,
)
