"""Collapsed stacks, as flamegraph.pl and its relatives read them: `outer;inner value`."""

from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import Query
from instrumenter.analysis.time.weighted_stacks import rootless_names
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.exports._stacks import Export, jvm_of, prepare
from instrumenter.views.cells import printable

EXTENSIONS = (".collapsed", ".folded")


def export(profile: Analysis, query: Query) -> Rendered:
    prepared = prepare(profile, query)
    return Rendered(encoded(_lines(profile, prepared, query.by_jvm)), prepared.remarks)


def _lines(profile: Analysis, prepared: Export, by_jvm: bool) -> Iterator[str]:
    paths: PathTable[str] = PathTable("")
    path_of = paths.of_stacks(prepared.shown, [_plain(name) for name in function_names(profile)])
    totals: Counter[tuple[str, int]] = Counter()
    for weighted in prepared.stacks:
        path = 0 if weighted.stack is None else path_of[weighted.stack]
        for name in filter(None, (*rootless_names(weighted), weighted.leaf)):
            path = paths.child(path, _plain(name))
        root = f"[{_plain(jvm_of(profile, weighted))}];" if by_jvm else ""
        totals[root, path] += weighted.value
    for (root, path), value in totals.items():
        yield f"{root}{';'.join(paths.names(path))} {value}\n"


def _plain(name: str) -> str:
    return printable(name).replace(";", ":")
