"""Divides a merged profile among its JVMs, in one pass however many there are."""

import dataclasses
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeVar

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, searcher
from instrumenter.errors import WrenchError
from instrumenter.model import ROW_TYPES
from instrumenter.model.columns import Table

AnalysisT = TypeVar("AnalysisT", bound=Analysis)


def chosen_jvms(profile: AnalysisT, query: Query) -> AnalysisT:
    """The part of a profile that `--jvm` keeps."""
    if query.jvm is None:
        return profile
    search = searcher(query.jvm, "--jvm")
    labels = {jvm: profile.jvm_label(jvm) for jvm in profile.jvms}
    # A whole label or pid means that JVM alone, although it may begin another's.
    named = [jvm for jvm, label in labels.items() if query.jvm in (label, label.split(":")[-1])]
    chosen = named or [
        jvm
        for jvm, label in labels.items()
        if search(label) or search(profile.data.recordings[jvm]["command"] or "")
    ]
    if not chosen:
        raise WrenchError(
            f"--jvm '{query.jvm}' matches no host:pid and no command. --view jvms lists them."
        )
    return _divide(profile, [chosen])[0]


def each_jvm(profile: AnalysisT) -> list[AnalysisT]:
    """One part for each JVM of the profile."""
    return _divide(profile, [[jvm] for jvm in profile.jvms])


def _divide(profile: AnalysisT, groups: list[list[int]]) -> list[AnalysisT]:
    data = profile.data
    part_of_jvm = {jvm: part for part, group in enumerate(groups) for jvm in group}
    part_of_thread = {
        thread: part_of_jvm[data.threads[thread].recording]
        for thread in profile.thread_indexes
        if data.threads[thread].recording in part_of_jvm
    }

    def deal(rows: Any, key: Callable[[Any], Any], part_of: dict[int, int]) -> list[list[Any]]:
        hands: list[list[Any]] = [[] for _ in groups]
        for row in rows:
            if (part := part_of.get(key(row))) is not None:
                hands[part].append(row)
        return hands

    def deal_table(name: str, table: Table) -> Sequence[Any]:
        for column, part_of in (("recording", part_of_jvm), ("thread", part_of_thread)):
            if column in table.columns and name not in ("threads", "intervals"):
                return deal(table.rows, itemgetter(table.columns.index(column)), part_of)
        return [table.rows] * len(groups)

    tables = {name: deal_table(name, table) for name, table in data.tables().items()}
    threads = deal(profile.thread_indexes, int, part_of_thread)
    parts = []
    for index, group in enumerate(groups):
        known = {name: tables[name][index] for name in ROW_TYPES}
        other = {name: Table(data.other[name].columns, tables[name][index]) for name in data.other}
        part = type(profile)(dataclasses.replace(data, other=other, **known), profile.path)
        part.whole, part.jvms, part.thread_indexes = profile.whole, group, threads[index]
        part.window, part.routes, part.request = profile.window, profile.routes, profile.request
        parts.append(part)
    return parts
