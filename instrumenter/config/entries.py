"""A config as it was written, before any of it is judged."""

from typing import NamedTuple


class Text(NamedTuple):
    """A key or a value as written, and its place for messages."""

    text: str
    place: str


class Entry(NamedTuple):
    key: Text
    value: Text | list[Text] | None
