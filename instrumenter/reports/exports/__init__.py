"""Formats of the whole profile: a module for each, named after the format.

A module defines `EXTENSIONS`, the endings of the files that get this format, and
`export(profile, query) -> Rendered`. It sets `BINARY = True` if a terminal must not get it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Rendered(NamedTuple):
    chunks: Iterable[bytes]
    remarks: Sequence[str] = ()  # for standard error: what the format has no place for


def encoded(chunks: Iterable[str]) -> Iterator[bytes]:
    return (chunk.encode(errors="backslashreplace") for chunk in chunks)
