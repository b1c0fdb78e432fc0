"""Compares two profiles row by row, matching generated names across the runs."""

from collections import Counter
from functools import cached_property, partial
from itertools import compress

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names
from instrumenter.analysis.intervals import chosen_window, parts_of
from instrumenter.analysis.jvm_parts import chosen_jvms
from instrumenter.analysis.names import stable_name
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.parts import chosen_work
from instrumenter.analysis.routes.totals import route_totals
from instrumenter.analysis.totals import known_sum, percent, plus
from instrumenter.analysis.warnings import warnings_of
from instrumenter.compare import noise
from instrumenter.compare.allocated import Allocated, allocated
from instrumenter.compare.common_ground import comparable, has_recorded, survivor_noise
from instrumenter.compare.figures import (
    FIGURES,
    NOTES,
    PLACES,
    SIDES,
    Figure,
    columns,
    compared_rows,
    measures,
)
from instrumenter.compare.noise import NOISE_PERCENT
from instrumenter.errors import WrenchError
from instrumenter.model.units import format_time
from instrumenter.views.selection import Selection, check_query, select
from instrumenter.views.view import View, find_view


class Comparison:
    """Two profiles and the query that narrows both."""

    per_request = False

    def __init__(self, before: Analysis, after: Analysis, query: Query | None = None) -> None:
        query = query or Query()
        before, after = (
            chosen_work(chosen_window(chosen_jvms(side, query), query), query)
            for side in (before, after)
        )
        _check_window(before)
        _check_window(after)
        self.before, self.after = comparable(before, after), comparable(after, before)
        self.query = query._replace(route=None, jvm=None, from_ns=None, to_ns=None)
        self._rows: dict[tuple[str, Query], list[Row]] = {}

    def select(self, view: str = "methods", query: Query | None = None) -> Selection:
        """A view's rows with `before_`, `after_` and `delta_` figures, the largest change first."""
        query = self.query if query is None else query
        base = find_view(view)
        if base.name not in FIGURES:
            raise WrenchError(f"diff has no {base.name} view. It compares {', '.join(FIGURES)}.")
        check_query(base, query)
        compared = View(
            name=f"diff-{base.name}",
            title=base.title,
            columns=tuple(columns(base, self.per_request)),
            name_field=base.name_field,
            rows=partial(self._changed_rows, base),
            why_empty=partial(self._why_empty, base),
            sort=("impact",),
            options=base.options,
            complete=_complete,
            notes=lambda *_: [NOTES[base.name]] if base.name in NOTES else [],
            arrange=base.arrange,
        )
        return select(self.after, compared, query)

    def rows(self, view: str = "methods") -> list[Row]:
        """The rows of `wrench diff --format json`."""
        return list(self.select(view))

    @cached_property
    def allocated(self) -> Allocated | None:
        """What the chosen threads really allocated, if both sides know it."""
        return allocated(self.before, self.after, self.query.thread)

    @cached_property
    def _total_ns(self) -> int:
        return max(map(noise.total_ns, (self.before, self.after)))

    @cached_property
    def _sample_ns(self) -> int:
        return max(map(noise.sample_ns, (self.before, self.after)))

    def warnings(self) -> list[str]:
        """What is wrong with either profile, or makes them unlike."""
        return self._unlike() + self._unlike_lengths()

    def _unlike(self) -> list[str]:
        profiles = (self.before, self.after)
        warnings = [
            f"{profile.path or side}: {text}"
            for side, profile in zip(SIDES, profiles, strict=True)
            for text in warnings_of(profile)
        ]
        for key in ("mode", "match", "include", "exclude"):
            old, new = ({repr(r["config"].get(key)) for r in p.recordings} for p in profiles)
            if old != new:
                warnings.append(
                    f"The profiles were recorded with different `{key}`, so a row may differ for "
                    "that reason alone. Record both with one config."
                )
        return warnings

    def _unlike_lengths(self) -> list[str]:
        profiles, warnings = (self.before, self.after), []
        old, new = (sum(each.requests for each in route_totals(p).values()) for p in profiles)
        if old and new and old != new:
            warnings.append(
                f"One profile has {old:,} requests and the other {new:,}. --per request compares "
                "their figures for one."
            )
        old_ns, new_ns = (
            each.window[1] - each.window[0] if each.window else 0 for each in profiles
        )
        if old_ns and new_ns and 100 * abs(new_ns - old_ns) > NOISE_PERCENT * old_ns:
            warnings.append(
                f"One window is {format_time(old_ns)} long and the other {format_time(new_ns)}, so "
                "a row may differ for that reason alone."
            )
        return warnings

    @cached_property
    def _paths(self) -> list[list[int]]:
        """For each side, a number for each stack that ignores lines, since edits move them."""
        paths: PathTable[str] = PathTable("")
        return [
            paths.of_stacks(profile.data, list(map(stable_name, function_names(profile))))
            for profile in (self.before, self.after)
        ]

    def _changed_rows(self, base: View, _: Analysis, query: Query) -> list[Row]:
        key = base.name, Query(thread=query.thread, group_by=query.group_by, frames=query.frames)
        if key not in self._rows:
            self._rows[key] = self._compare(base, key[1])
        rows = self._rows[key]
        if query.for_people and query.match is None:
            rows = _with_changes(rows)
        if query.for_people:
            rows = [row | dict.fromkeys(row["by_chance"]) for row in rows]
        return rows

    def _compare(self, base: View, query: Query) -> list[Row]:
        figures, place = FIGURES[base.name], PLACES.get(base.name)
        pairs: dict[object, Row] = {}
        if not all(has_recorded(side, base.name) for side in (self.before, self.after)):
            return []
        for position, profile in enumerate((self.before, self.after)):
            side = SIDES[position]
            above: list[int] = []
            for source in compared_rows(base, profile, query):
                name, stack = stable_name(source[base.name_field]), source.get("stack")
                path = self._paths[position][stack] if isinstance(stack, int) else None
                if place:
                    path = source[place]
                if "depth" in source:  # a node of the tree is known by its parent
                    del above[source["depth"] :]
                    path = above[-1] if above else None
                fresh = {"estimated_fields": set(), "sides": (), "index": len(pairs)}
                row = pairs.setdefault((name, path), fresh)
                if "depth" in source:
                    row["depth"], row["parent"] = source["depth"], path
                    above.append(row["index"])
                row[base.name_field] = row[query.group_by or base.name_field] = name
                row["route"] = source.get("route")
                if place:
                    row[place], row[f"{side}_request"] = path, source.get("request")
                if side not in row["sides"]:
                    row["sides"] += (side,)
                # Of the stacks that differ only in their lines, the later side's busiest is shown.
                weight = position, source[figures[0].field] or 0
                if weight > row.get("weight", ()):
                    row["weight"], row["stack"], row["profile"] = weight, stack, profile
                for figure in figures:
                    field = f"{side}_{figure.field}"
                    row[field] = plus(row.get(field), source[figure.field])
                    if figure.field in source["estimated_fields"]:
                        marks = field, f"delta_{figure.field}", figure.percent_field
                        row["estimated_fields"].update(marks)
        rows = list(pairs.values())
        for figure in figures:
            self._scale(rows, figure)
            self._subtract(base, rows, figure)
        for row in rows:
            row["change"], row["nodes"] = _change(row, figures), len(rows)
        return rows

    def _scale(self, rows: list[Row], figure: Figure) -> None:
        """Makes the two sides alike in size, where they are not compared as they stand."""

    def _subtract(self, base: View, rows: list[Row], figure: Figure) -> None:
        old, new, delta = (f"{part}_{figure.field}" for part in (*SIDES, "delta"))
        largest_total = 1
        for side, field, profile in zip(SIDES, (old, new), (self.before, self.after), strict=True):
            absent = 0 if measures(profile, base.name, figure.field) else None
            for row in rows:
                if side in row["sides"]:
                    continue
                is_sampled = row[base.name_field].endswith(("]", "(…)")) and base.name == "methods"
                is_uncounted = is_sampled and figure.kind == "count"
                row[field] = None if is_uncounted else absent
                # Samples can miss a row altogether, so its absence is an estimate too.
                if "sample" in profile.modes or is_sampled or base.name in ("lines", "survivors"):
                    row["estimated_fields"].update((field, delta, figure.percent_field))
            is_nested = base.name == "tree" and figure.field in ("wall_ns", "cpu_ns")
            parts = (row[field] for row in rows if not (is_nested and row["depth"]))
            largest_total = max(largest_total, known_sum(parts) or 0)
        for row in rows:
            row[delta] = None if None in (row[old], row[new]) else row[new] - row[old]
            row[figure.percent_field] = percent(row[delta], row[old])
            share = abs(row[delta] or 0) / largest_total if figure.title else 0
            row["impact"] = max(row.get("impact", 0.0), share)
        self._mark_noise(base, rows, figure, largest_total)

    def _mark_noise(self, base: View, rows: list[Row], figure: Figure, total: int) -> None:
        """Notes in each row whether the figure `moved`, or else which percentage is `by_chance`."""
        field = f"delta_{figure.field}"
        by_name: Counter[str] = Counter()
        for row in rows:
            by_name[row[base.name_field]] += row[field] or 0
        for row in rows:
            row.setdefault("moved", set())
            row.setdefault("by_chance", [])
            if not (delta := row[field]):
                continue
            before, after = (row[f"{side}_{figure.field}"] for side in SIDES)
            is_estimate = field in row["estimated_fields"]
            if figure.kind == "time" and is_estimate:
                least = noise.sampled_time(before, after, self._sample_ns)
            elif figure.kind == "time":
                calls = min(_times_run(row, side) for side in SIDES)
                total_ns = 0 if base.name == "requests" else self._total_ns
                least = noise.measured_time(before, after, calls, total_ns)
            elif figure.field in row.get("once", ()):
                least = abs(delta)
            elif base.name == "survivors":
                least = survivor_noise(before + after, self.before, self.after)
            elif is_estimate:
                # Estimates share a total out among its stacks, and do so anew in each run.
                agrees = delta * by_name[row[base.name_field]] > 0
                least = noise.estimated_count(before, total) if agrees else abs(delta)
            else:
                least = 0
            if abs(delta) > least:
                row["moved"].add(figure.field)
            elif is_estimate:
                row["by_chance"].append(figure.percent_field)

    def _why_empty(self, base: View, after: Analysis) -> str:
        for side, profile in zip(SIDES, (self.before, after), strict=True):
            if not has_recorded(profile, base.name):
                return f"{profile.path or side} has nothing to compare. {base.why_empty(profile)}"
        if not base.rows(after, Query()) and not base.rows(self.before, Query()):
            return f"Neither profile has a row to compare. {base.why_empty(after)}"
        if not any(compared_rows(base, side, Query()) for side in (self.before, self.after)):
            return f"Neither side has a row to compare. `wrench report -v {base.name}` lists all."
        if self.allocated and self.allocated.changed and base.name != "thread-starts":
            return (
                "No row changed, but the threads' real allocation did. Record both with --mode "
                "sample, and --view allocation-sites shows where."
            )
        return "Nothing changed in what both profiles recorded, beyond the noise between two runs."


def _check_window(profile: Analysis) -> None:
    """What was not recorded would pass for rows that vanished, or for no change."""
    if profile.window and profile.window[0] == profile.window[1]:
        end_ns = max((part.end_ns for part in parts_of(profile)), default=0)
        raise WrenchError(
            f"The window from {format_time(profile.window[0])} is outside the recording, which "
            f"ends at {format_time(end_ns)} in {profile.path or 'the profile'}. Choose another."
        )


def _times_run(row: Row, side: str) -> int:
    return next(filter(None, (row.get(f"{side}_{n}") for n in ("calls", "requests", "count"))), 0)


def _change(row: Row, figures: tuple[Figure, ...]) -> str:
    moved = [figure.field for figure in figures if figure.title and figure.field in row["moved"]]
    # Samples find a small row in one run and miss it in the next.
    is_noise = not moved and any(row[f"delta_{each.field}"] for each in figures if each.title)
    if len(row["sides"]) == 1 and not is_noise:
        return "vanished" if row["sides"] == ("before",) else "appeared"
    if moved:
        return "grew" if row[f"delta_{moved[0]}"] > 0 else "shrank"
    return "same"


def _with_changes(rows: list[Row]) -> list[Row]:
    """The rows that changed. A tree also keeps their callers, and is numbered anew."""
    wanted = [row["change"] != "same" for row in rows]
    for row in reversed(rows):
        if wanted[row["index"]] and row.get("parent") is not None:
            wanted[row["parent"]] = True
    numbers = {row["index"]: number for number, row in enumerate(compress(rows, wanted))}
    return [
        rows[old]
        | {"index": new, "parent": numbers.get(rows[old].get("parent")), "nodes": len(numbers)}
        for old, new in numbers.items()
    ]


def _complete(_: Analysis, row: Row) -> None:
    if isinstance(row["stack"], int):
        row["stack"] = row["profile"].stack(row["stack"])
