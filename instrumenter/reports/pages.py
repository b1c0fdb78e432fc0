"""A table for people with the words around it, ready for a terminal or a document."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.model import Recording
from instrumenter.model.units import counted, format_time
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection
from instrumenter.views.view import Column

TOP_ROWS = 20
_LONGEST_COMMAND = 60
# The JVM joins the command's words with spaces, and a path may hold some too.
_JAR_PATH = re.compile(r"(?:\.{0,2}|\w:)[/\\](?:(?! -).)*?\.[jw]ar(?= |$)")


class Page(NamedTuple):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    readable: Callable[[str], str]
    notes: Sequence[str] = ()
    steps: Sequence[tuple[str, str]] = ()  # a purpose and its command
    sorted_by: str | None = None
    frames: int | None = 3  # of each stack; None is all


def page_of(selection: Selection) -> Page:
    profile, view, query = selection.profile, selection.view, selection.query
    rows = list(selection)
    titles = {column.field: column.title or column.field for column in selection.columns}
    named_order = rows and selection.sorted_by in titles and selection.sorted_by != "outlier"
    order = f" by {titles[selection.sorted_by or '']}" if named_order else ""
    notes = [selection.why_empty] if selection.why_empty else left_out(len(rows), selection.total)
    steps = []
    if rows:
        notes += selection.notes()
        for row in rows if view.next_step else ():
            if view.next_step and (step := view.next_step(query, row)):
                arguments = (
                    *step.arguments,
                    *_filters(query, row, step.arguments),
                    *profile.whole.read_with,
                )
                steps.append((step.purpose, report_command(profile.path, *arguments)))
                break
    return Page(
        f"{view.title}{order}{_served(profile)}: {describe(profile)}",
        selection.columns,
        rows,
        profile.names.readable,
        notes,
        steps,
        selection.sorted_by,
        frames=None if query.site is not None or len(rows) == 1 else 6 if query.match else 3,
    )


def _served(profile: Analysis) -> str:
    if profile.routes is None or profile.request:
        return ""
    routes = profile.routes
    return f", for {routes[0] if len(routes) == 1 else counted(len(routes), 'route')}"


def left_out(shown: int, total: int) -> list[str]:
    if shown >= total:
        return []
    return [f"{total - shown:,} more of {counted(total, 'row')} left out; --limit 0 shows all."]


def describe(profile: Analysis) -> str:
    """`app.jar, 3.20 s, mode adaptive`."""
    recordings = profile.recordings
    mode = f"mode {', '.join(sorted(profile.modes))}"
    if len(recordings) != 1:
        processes = {(each["host"], each["pid"]) for each in recordings}
        one_jvm = len(processes) == 1 and recordings[0]["pid"] is not None
        what = "recordings of one JVM" if one_jvm else "JVMs"
        return printable(f"{len(recordings):,} {what}, {mode}")
    duration = recordings[0]["duration_ns"]
    parts = (
        main_of(recordings[0])[-_LONGEST_COMMAND:],
        "" if duration is None else format_time(duration),
        mode,
    )
    return printable(", ".join(filter(None, parts)))


def main_of(recording: Recording) -> str:
    """The main class or jar, without the arguments, which a shared report must not give away."""
    command = recording["command"] or ""
    jar = _JAR_PATH.match(command)
    return printable(re.split(r"[/\\]", jar[0] if jar else command.partition(" ")[0])[-1])


def report_command(path: str | os.PathLike[str] | None, *arguments: str) -> str:
    """A `wrench report` command that can be pasted into this platform's shell."""
    name = os.fspath(path or "PROFILE")
    here = os.getcwd() + os.sep
    name = name.removeprefix(here) or "."
    words = (f".{os.sep}{name}" if name.startswith("-") else name, *arguments)
    return printable(" ".join(["wrench report", *map(_quoted, words)]))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    return f'"{word}"' if os.name == "nt" else "'" + word.replace("'", "'\\''") + "'"


def _filters(query: Query, row: Row, given: Sequence[str]) -> list[str]:
    if "--request" in given:
        return []
    filters = {"--thread": query.thread, "--jvm": row.get("jvm", query.jvm)}
    if "--route" not in given:
        filters |= {"--route": query.route, "--request": query.request}
    for flag, moment in (("--from", query.from_ns), ("--to", query.to_ns)):
        filters[flag] = f"{moment / 1e9:.3f}".rstrip("0").rstrip(".") + "s" if moment else None
    return [word for flag, value in filters.items() if value is not None for word in (flag, value)]
