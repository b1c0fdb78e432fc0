"""A row for each stack whose objects of one class are still alive after collections."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import heap_remarks as remarks
from instrumenter.analysis.findings.finding import own_frames
from instrumenter.analysis.heap.censuses import Heap, Site, heaps_of
from instrumenter.analysis.heap.growth import growth_of
from instrumenter.analysis.heap.holders import Holders, chain_text
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import plus
from instrumenter.model import frame_name
from instrumenter.views.cautions import ENOUGH_SAMPLES
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_ESTIMATED = ("count", "bytes", "growth_bytes", "bytes_per_second")
_SAMPLES_FOR_A_COUNT = 5


def _rows(profile: Analysis, _: Query) -> list[Row]:
    rows: dict[object, Row] = {}
    for heap in profile.once(heaps_of):
        for site in heap.sites:
            row = _row(profile, heap, site)
            first = rows.setdefault(site[:3], row) if row["bytes"] else row
            if first is not row:  # of another JVM
                first |= {name: plus(first[name], row[name]) for name in (*_ESTIMATED, "samples")}
                first["held_by"] = first["held_by"] or row["held_by"]
    for row in rows.values():
        row["cautions"] = ["few-survivors"] * (row["samples"] < ENOUGH_SAMPLES)
        # One sample of a small object would stand for thousands of them.
        row["count"] = (
            row["count"] if row["samples"] >= _SAMPLES_FOR_A_COUNT or _is_each(row) else None
        )
    return list(rows.values())


def _is_each(row: Row) -> bool:
    """Large objects are all sampled."""
    return bool(row["count"] == row["samples"])


def _row(profile: Analysis, heap: Heap, site: Site) -> Row:
    sizes = [alive.bytes for alive in site.alive]
    end = heap.end_of(sizes)
    growth = growth_of(heap.censuses, sizes, end)
    return {
        "class": profile.class_names[site.class_ref],
        "count": site.alive[end].objects or None,
        "bytes": sizes[end],
        "growth_bytes": growth.bytes if growth else None,
        "bytes_per_second": growth.per_second if growth else None,
        "samples": site.alive[end].samples,
        "time_ns": heap.censuses[end].time_ns,
        "route": site.route,
        "held_by": profile.once(Holders).of(heap.jvm, site.class_ref, site.stack),
        "stack": site.stack,
        "of": site,
        "estimated_fields": _ESTIMATED,
    }


def _complete(profile: Analysis, row: Row) -> None:
    stack = row["of"].stack
    own = own_frames(profile, stack)
    row["line"] = frame_name(own[0]) if own else profile.stack(stack)[0]
    row["holder"] = row["held_by"] and chain_text(profile, row["held_by"])


def _notes(profile: Analysis, _: Query, rows: list[Row]) -> list[str]:
    growth = "Growth is that of the recording's later half."
    if any(row["cautions"] for row in rows):
        growth += f" ? under {ENOUGH_SAMPLES} samples, so it may be off by a fifth or far more."
    return [
        growth,
        *remarks.cannot_tell(profile),
        *remarks.too_sparse(profile),
        *remarks.scope(profile),
        *remarks.pauses(profile),
    ]


VIEW = View(
    name="survivors",
    title="Survivors",
    columns=(
        Column("class", "name", "class"),
        Column("count", "count", "count", spare=2),
        Column("bytes", "bytes", "alive"),
        Column("growth_bytes", "bytes", "growth", signed=True),
        Column("bytes_per_second", "bytes", "a second", spare=3, signed=True),
        Column("samples", "count", "samples", spare=4),
        Column("time_ns", "moment"),
        Column("line", "name", "made at"),
        Column("route", "text", "route", spare=1, quiet=True),
        Column("holder", "prose", "held by", quiet=True),
        Column("held_by", "data"),
        *ESTIMATE_COLUMNS,
        Column("cautions", "data"),
        Column("stack", "stack", "stack", spare=5),
    ),
    name_field="class",
    rows=_rows,
    why_empty=remarks.why_no_survivors,
    sort=("bytes",),
    options=frozenset({"route", "many_requests"}),
    complete=_complete,
    notes=_notes,
)
