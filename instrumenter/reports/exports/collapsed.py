"""Collapsed stacks, as flamegraph.pl and its relatives read them: `outer;inner value`."""

from collections import Counter
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import Query
from instrumenter.analysis.time.weighted_stacks import WeightedStack, function_names, rootless_names
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.exports._stacks import jvm_of, prepare
from instrumenter.views.cells import printable

EXTENSIONS = (".collapsed", ".folded")


def export(profile: Analysis, query: Query) -> Rendered:
    _, stacks, remarks = prepare(profile, query)
    return Rendered(encoded(_lines(profile, stacks, query.by_jvm)), remarks)


def _lines(profile: Analysis, stacks: list[WeightedStack], by_jvm: bool) -> Iterator[str]:
    paths: PathTable[str] = PathTable("")
    path_of = paths.of_stacks(profile.data, [_plain(name) for name in function_names(profile)])
    totals: Counter[tuple[str, int]] = Counter()
    for weighted in stacks:
        path = 0 if weighted.stack is None else path_of[weighted.stack]
        for name in filter(None, (*rootless_names(weighted), weighted.leaf)):
            path = paths.child(path, _plain(name))
        root = f"[{_plain(jvm_of(profile, weighted))}];" if by_jvm else ""
        totals[root, path] += weighted.value
    for (root, path), value in totals.items():
        yield f"{root}{';'.join(paths.names(path))} {value}\n"


def _plain(name: str) -> str:
    return printable(name).replace(";", ":")
