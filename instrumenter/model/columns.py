"""Checks a table against its row type. msgspec does the work, from the annotations."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from operator import itemgetter, or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec

RowT = TypeVar("RowT", bound=tuple[Any, ...])

LARGEST_NUMBER = 2**63
_NEVER_NEGATIVE = frozenset(
    {"calls", "thrown", "measured", "walks", "weight", "count", "timed", "bytes", "size", "buckets"}
    | {"steps", "ages", "heap_bytes"}
)
_REFERENCES = {
    "recording": "recordings",
    "thread": "threads",
    "method": "methods",
    "frame": "frames",
    "class_ref": "classes",
    "stack": "stacks",
    "interval": "intervals",
}
_KINDS = {
    "null": "null",
    "str": "text",
    "array": "a list",
    "object": "an object",
    "bool": "a boolean",
}


class MalformedError(ValueError):
    """Part of a profile breaks the format. The message says which, without naming the file."""


class Table(NamedTuple):
    """A table as the file holds it."""

    columns: list[str]
    rows: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, row_type: Any, rows: Sequence[Sequence[Any]]) -> "Table":
        """The table that holds rows of the NamedTuple `row_type`."""
        return cls(["class" if name == "class_name" else name for name in row_type._fields], rows)

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            return [None] * len(self.rows)
        return list(map(itemgetter(self.columns.index(name)), self.rows))


def referenced_table(table: str, column: str) -> str | None:
    """The table whose rows a column indexes, if it is such a column."""
    if column.endswith("_stack") or (table, column) == ("stacks", "parent"):
        return "stacks"
    return _REFERENCES.get(column)


def typed_rows(name: str, table: Table, row_type: type[RowT]) -> list[RowT]:
    """The table's rows as `row_type`, a NamedTuple with a field for each column of interest."""
    if not table.rows:
        return []
    names = Table.of(row_type, []).columns
    annotations = [
        _bounded(annotation, column not in _NEVER_NEGATIVE)
        for column, annotation in zip(names, get_type_hints(row_type).values(), strict=True)
    ]
    make = partial(tuple.__new__, row_type)
    if table.columns == names:
        with suppress(msgspec.ValidationError):
            row = GenericAlias(tuple, tuple(annotations))
            return list(map(make, msgspec.convert(table.rows, GenericAlias(list, row))))
    # A column at a time is slower, but takes any order, fills in defaults and names a bad column.
    defaults = row_type._field_defaults  # type: ignore[attr-defined]
    columns = []
    for column, (field, annotation) in zip(names, get_type_hints(row_type).items(), strict=True):
        values = table.column(column)
        default = defaults.get(field)
        if default is not None and None in values:
            values = [default if value is None else value for value in values]
        check_values(f"{name}.{column}", values, annotation, signed=column not in _NEVER_NEGATIVE)
        columns.append(values)
    return list(map(make, zip(*columns, strict=True)))


def check_values(place: str, values: list[Any], annotation: Any, *, signed: bool = True) -> None:
    """Raises MalformedError unless each value has the annotated type and a Java long's range."""
    try:
        msgspec.convert(values, GenericAlias(list, _bounded(annotation, signed)))
    except msgspec.ValidationError as error:
        if got := re.search(r"got `(\w+)`", str(error)):
            kind = _KINDS.get(got[1], "a number")
            raise MalformedError(f"{place} holds {kind} where the format allows none") from None
        raise MalformedError(f"{place} holds a number out of range") from None


@cache
def _bounded(annotation: Any, signed: bool) -> Any:
    """The annotation, with a range on each of its numbers."""
    if annotation in (int, float):
        least = -LARGEST_NUMBER if signed else 0
        return Annotated[annotation, msgspec.Meta(ge=least, le=LARGEST_NUMBER - 1)]
    if get_origin(annotation) in (Union, UnionType):
        return reduce(or_, (_bounded(option, signed) for option in get_args(annotation)))
    if get_origin(annotation) is list:
        return GenericAlias(list, _bounded(get_args(annotation)[0], signed))
    return annotation
