"""The `json`, `csv` and `tsv` formats, a row at a time so that a million need no more memory."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence

from instrumenter.analysis.query import Row
from instrumenter.views.cells import printable
from instrumenter.views.view import Column

FORMATS = ("csv", "tsv", "json")

_FORMULA_STARTS = ("=", "+", "-", "@")


def data_chunks(columns: Sequence[Column], rows: Iterable[Row], format_name: str) -> Iterator[str]:
    if format_name == "json":
        return _json(rows)
    return _separated(columns, rows, "\t" if format_name == "tsv" else ",")


def _json(rows: Iterable[Row]) -> Iterator[str]:
    separator = "[\n"
    for row in rows:
        yield separator + json.dumps(row)
        separator = ",\n"
    yield "[]\n" if separator == "[\n" else "\n]\n"


def _separated(columns: Sequence[Column], rows: Iterable[Row], delimiter: str) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")

    def line(values: Iterable[object]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(values)
        return buffer.getvalue()

    yield line(column.field for column in columns)
    for row in rows:
        yield line(_spreadsheet_value(row[column.field]) for column in columns)


def _spreadsheet_value(value: object) -> object:
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    return json.dumps(value) if isinstance(value, (bool, list, dict)) else value
