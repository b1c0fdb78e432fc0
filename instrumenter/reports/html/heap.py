"""The sections of the Heap tab: the heap after each collection, and the survivors by stack."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.heap.censuses import floors_of
from instrumenter.analysis.heap.flame import survivor_path
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import Query
from instrumenter.analysis.windows import duration_of
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.tables import Json, view_table
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection, select

_MOST_JVMS = 6


def heap_sections(catalog: Catalog, profile: Analysis) -> Json:
    survivors = select(profile, "survivors", Query())
    fullest = sorted(profile.once(floors_of).items(), key=lambda item: -item[1][-1].bytes)
    charts = [
        {
            "jvm": printable(profile.jvm_label(jvm)) if len(profile.jvms) > 1 else None,
            "end_ns": max(duration_of(profile, jvm), points[-1].time_ns, 1),
            "limit": profile.data.recordings[jvm]["jvm"].get("max_heap_bytes"),
            "points": [point[1:] for point in points],
        }
        for jvm, points in fullest[:_MOST_JVMS]
    ]
    return {
        "survivors": view_table(catalog, survivors),
        "heap": {"charts": charts, "left_out": len(fullest[_MOST_JVMS:])}
        | _flame(catalog, survivors),
    }


def _flame(catalog: Catalog, survivors: Selection) -> Json:
    """In the form of the other flame graphs' sections, with a single thread."""
    paths: PathTable[int] = PathTable(-1)
    included, leaves = set(), []
    for row in survivors.kept:
        path = 0
        for name, is_included in survivor_path(survivors.profile, row["stack"], row["class"]):
            path = paths.child(path, label := catalog.name(name))
            if is_included:
                included.add(label)
        leaves.append(path)
    parents, names = zip(*paths.steps, strict=True)
    stacks = {
        field: {
            "thread": [0] * len(leaves),
            "path": leaves,
            "value": [row[field] or 0 for row in survivors.kept],
            "estimated": [1] * len(leaves),
        }
        for field in ("bytes", "growth_bytes")
    }
    flames = {"parents": parents, "names": names, "included": sorted(included)}
    return {"flames": flames, "stacks": stacks}
