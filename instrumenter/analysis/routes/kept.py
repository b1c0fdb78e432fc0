"""The requests that were kept: the slowest of each route."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from instrumenter.analysis.core import Analysis
from instrumenter.errors import WrenchError
from instrumenter.model.routes import Execution, KeptRequest, Segment

_Timed = TypeVar("_Timed", Segment, Execution)


def kept_requests(profile: Analysis) -> list[KeptRequest]:
    return profile.table("requests", KeptRequest)


def request_id(profile: Analysis, request: KeptRequest) -> str:
    """`17`, or `2.17` for the second JVM of a merged profile."""
    if len(profile.data.recordings) == 1:
        return str(request.request)
    return f"{request.recording + 1}.{request.request}"


def find_request(profile: Analysis, wanted: str) -> KeptRequest:
    for request in kept_requests(profile):
        if request_id(profile, request) == wanted.strip():
            return request
    raise WrenchError(
        f"No request '{wanted}' was kept; only the slowest of each route are. "
        "--view requests lists them."
    )


def wall_of(request: KeptRequest) -> int:
    return request.exit_ns - request.entry_ns


def segments_of(profile: Analysis, request: KeptRequest) -> list[Segment]:
    """In the order of their starts."""
    return profile.whole.once(_segments).get(request[:2], [])


def executions_of(profile: Analysis, request: KeptRequest) -> list[Execution]:
    return profile.whole.once(_executions).get(request[:2], [])


def _segments(profile: Analysis) -> dict[tuple[int, int], list[Segment]]:
    return _by_request(profile.table("request_segments", Segment))


def _executions(profile: Analysis) -> dict[tuple[int, int], list[Execution]]:
    return _by_request(profile.table("request_executions", Execution))


def _by_request(rows: Sequence[_Timed]) -> dict[tuple[int, int], list[_Timed]]:
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.start_ns):
        found[row.recording, row.request].append(row)
    return found
