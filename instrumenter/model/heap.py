"""A typed row for each table of the heap, and for the names of started threads."""

from typing import NamedTuple

EXIT = "exit"


class HeapFloor(NamedTuple):
    recording: int
    time_ns: int
    bytes: int
    whole: bool = False


class Census(NamedTuple):
    recording: int
    time_ns: int
    heap_bytes: int = 0
    whole: bool = False
    occasion: str = "collection"
    taken_ns: int = 0


class SurvivorSteps(NamedTuple):
    recording: int
    class_ref: int
    stack: int
    route: str | None
    steps: list[int]
    ages: list[int] | None = None


class HolderPath(NamedTuple):
    recording: int
    class_ref: int
    stack: int
    root: str
    links: list[str]
    time_ns: int
    count: int  # type: ignore[assignment]  # hides tuple.count


class StartedName(NamedTuple):
    recording: int
    stack: int
    name: str
