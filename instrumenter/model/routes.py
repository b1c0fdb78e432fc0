"""A typed row for each table of requests and statements. See docs/internals/file-format.md."""

from typing import NamedTuple

OF_A_ROUTE = "route_"  # starts the name of each table of totals by route
OF_A_REQUEST = "request_"  # and that of the same table for the requests that were kept
VIRTUAL_POOL = "[virtual threads]"


class Ending(NamedTuple):
    """The requests of a route whose times fell in one bucket of the histogram."""

    recording: int
    route: str
    bucket: str
    requests: int = 0
    failed: int = 0
    running: int = 0
    wall_ns: int = 0


class PoolWork(NamedTuple):
    """What the threads of one pool spent on a route."""

    recording: int
    route: str
    pool: str
    wall_ns: int = 0
    cpu_ns: int = 0
    allocated_bytes: int = 0
    unmetered: int = 0
    tasks: int = 0
    queued_ns: int = 0
    long_waits: int = 0


class Statement(NamedTuple):
    recording: int
    route: str | None
    statement: str
    count: int = 0  # type: ignore[assignment]  # hides tuple.count
    wall_ns: int = 0
    failed: int = 0
    batched: int = 0
    requests: int = 0


class StatementSite(NamedTuple):
    recording: int
    route: str | None
    statement: str
    stack: int
    walks: int = 0


class Wait(NamedTuple):
    """Waits for a connection, or of pinned virtual threads. Only long ones have a stack."""

    recording: int
    route: str | None
    kind: str
    stack: int | None = None
    count: int = 0  # type: ignore[assignment]
    wall_ns: int = 0
    long_waits: int = 0


class KeptRequest(NamedTuple):
    recording: int
    request: int
    route: str
    entry_ns: int
    exit_ns: int
    status: int | None = None
    failed: bool = False
    running: bool = False
    detail: str = "whole"


class Segment(NamedTuple):
    recording: int
    request: int
    thread_id: int
    thread_name: str
    start_ns: int
    end_ns: int
    queued_ns: int | None = None


class Execution(NamedTuple):
    recording: int
    request: int
    thread_id: int
    statement: str
    start_ns: int
    end_ns: int
