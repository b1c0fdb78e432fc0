"""What a view is. To add one, put a module with a `VIEW` in the folder of its feature."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from instrumenter.analysis.query import Query, Row, unknown_choice

if TYPE_CHECKING:
    from instrumenter.analysis.core import Analysis

Kind = Literal[
    "name",  # a method, class or frame: made readable, and shortened to fit
    "text",
    "prose",  # a sentence: wrapped, never cut
    "id",
    "count",
    "time",
    "moment",  # nanoseconds from the start of the recording
    "bytes",
    "percent",
    "ratio",
    "flag",
    "threads",  # a dict of names and counts, or a list of names
    "stack",  # an index into `stacks`, expanded only if the row is kept, or a list of frames
    "data",
]


class Column(NamedTuple):
    """A field of a view's rows. Without a title it is left out of tables for people."""

    field: str
    kind: Kind
    title: str | None = None
    spare: int = 0  # a narrow terminal drops the highest first, and never 0
    quiet: bool = False  # shown only if some row has a value that is not 0, false or empty
    signed: bool = False  # a change, shown with its sign


ESTIMATE_COLUMNS = (Column("estimated", "flag"), Column("estimated_fields", "data"))


class NextStep(NamedTuple):
    """A command that a table's footer offers: `wrench report PROFILE` with these arguments."""

    purpose: str
    arguments: tuple[str, ...]


class View(NamedTuple):
    """A table of a profile.

    `rows` applies `query.thread`, and the options named in `options`. The caller applies `--match`
    to `name_field`, sorts, limits, calls `complete` on the rows that are left, expands stacks and
    derives `estimated` from `estimated_fields`. Keys that are not columns are private to the view.
    """

    name: str
    title: str
    columns: tuple[Column, ...]
    name_field: str
    rows: Callable[[Analysis, Query], list[Row]]
    why_empty: Callable[[Analysis], str]
    sort: tuple[str, ...] = ()  # the default order; later fields break ties
    rank: str | None = None  # a private key that stands in for the first of them
    options: frozenset[str] = frozenset({"thread"})  # see selection.check_query
    per_jvm: bool = True  # whether rows can be told apart by JVM
    complete: Callable[[Analysis, Row], None] | None = None
    notes: Callable[[Analysis, Query, list[Row]], list[str]] | None = None
    next_step: Callable[[Query, Row], NextStep | None] | None = None
    # Replaces matching, sorting and limiting. Returns the rows kept and how many there were.
    arrange: Callable[[Analysis, Query, list[Row], Order], tuple[list[Row], int]] | None = None


Order = Callable[[list[Row]], list[Row]]


def view_names() -> list[str]:
    return sorted(_modules())


def find_view(name: str) -> View:
    module = _modules().get(name.lower().replace("_", "-"))
    if module is None:
        raise unknown_choice("view", name, view_names())
    view: View = importlib.import_module(module).VIEW
    return view


@cache
def _modules() -> dict[str, str]:
    """The module of each view. None is imported, since a run needs few of them."""
    return {
        file[:-3].replace("_", "-"): f"{__package__}.{feature.name}.{file[:-3]}"
        for feature in os.scandir(os.path.dirname(__file__))
        if feature.is_dir()
        for file in os.listdir(feature)
        if file.endswith(".py") and file[0] not in "_."
    }
