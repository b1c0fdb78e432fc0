"""Checks a table's columns against a row type, a whole column at a time for speed."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import itemgetter
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

RowT = TypeVar("RowT", bound=tuple[Any, ...])

LARGEST_NUMBER = 2**63
_NEVER_NEGATIVE = frozenset(
    {"calls", "thrown", "measured", "walks", "weight", "count", "timed", "bytes", "size", "buckets"}
)
_REFERENCES = {
    "recording": "recordings",
    "thread": "threads",
    "method": "methods",
    "frame": "frames",
    "class_ref": "classes",
    "stack": "stacks",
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
    defaults = row_type._field_defaults  # type: ignore[attr-defined]
    annotations = get_type_hints(row_type).items()
    columns = []
    for column, (field, annotation) in zip(
        Table.of(row_type, []).columns, annotations, strict=True
    ):
        values = table.column(column)
        default = defaults.get(field)
        if default is not None and None in values:
            values = [default if value is None else value for value in values]
        check_values(f"{name}.{column}", values, annotation, signed=column not in _NEVER_NEGATIVE)
        columns.append(values)
    return list(map(partial(tuple.__new__, row_type), zip(*columns, strict=True)))


def check_values(place: str, values: list[Any], annotation: Any, *, signed: bool = True) -> None:
    """Raises MalformedError unless each value has the annotated type and a Java long's range."""
    is_union = get_origin(annotation) in (Union, UnionType)
    options = get_args(annotation) if is_union else (annotation,)
    if Any in options:
        return
    allowed = {get_origin(option) or option for option in options}
    if float in allowed:
        allowed.add(int)
    found = set(map(type, values))
    if not found <= allowed:
        wrong = next(value for value in values if type(value) not in allowed)
        raise MalformedError(f"{place} holds {_describe(wrong)}")
    if found & {int, float}:
        numbers = values if len(found) == 1 else _of_types(values, (int, float))
        for extreme in (min(numbers), max(numbers)):
            if not (-LARGEST_NUMBER if signed else 0) <= extreme < LARGEST_NUMBER:
                raise MalformedError(f"{place} holds a number out of range")
    for option in options:
        if get_origin(option) is list and list in found:
            items = [item for value in _of_types(values, (list,)) for item in value]
            check_values(place, items, get_args(option)[0], signed=signed)


def _of_types(values: Iterable[Any], types: tuple[type, ...]) -> list[Any]:
    return [value for value in values if type(value) in types]


def _describe(value: object) -> str:
    kinds = {NoneType: "null", str: "text", list: "a list", dict: "an object", bool: "a boolean"}
    return f"{kinds.get(type(value), 'a number')} where the format allows none"
