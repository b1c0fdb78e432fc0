"""Where one request spent most of its time."""

import re
from collections import Counter
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import frame_place, own_frames, short
from instrumenter.analysis.frames import shown_stacks
from instrumenter.analysis.routes.kept import segments_of, wall_of
from instrumenter.analysis.time.figures import SelfTime
from instrumenter.analysis.time.tree import shown_times
from instrumenter.model import HANDED_OFF, NO_CORE, WRENCH
from instrumenter.model.routes import KeptRequest

# Library calls in which a thread waits for the work of another.
_AWAITS = re.compile(r" > .*\.(get|join|await|acquire|invoke|block|take|wait)\w*$")


class Cause(NamedTuple):
    text: str
    wall_ns: int
    stack: int | None = None  # None unless it is a line of an included method


def cause_of(part: Analysis, request: KeptRequest) -> Cause | None:
    """The line, queue or marker that has over half of the time. `part` is the request's."""
    leaves = shown_times(part, "all")
    own = [leaf for leaf in leaves if HANDED_OFF not in part.stack(leaf.stack)]
    cause = _most_of(part, request, own, 0)
    if cause and not _AWAITS.search(cause.text):
        return cause  # whatever its tasks did meanwhile, it did not wait for them
    handed_off = [leaf for leaf in leaves if HANDED_OFF in part.stack(leaf.stack)]
    queued = sum(segment.queued_ns or 0 for segment in segments_of(part, request))
    return _most_of(part, request, handed_off, queued) or cause


def _most_of(
    part: Analysis, request: KeptRequest, leaves: list[SelfTime], queued_ns: int
) -> Cause | None:
    times: Counter[object] = Counter({"waiting in a pool's queue": queued_ns})
    stacks: dict[object, tuple[int, int, bool]] = {}
    for leaf in leaves:
        place: object = leaf.marker if leaf.marker in (NO_CORE, WRENCH, "[gc]") else None
        if place is None and isinstance(leaf.subject, int) and leaf.stack is not None:
            place = part.same_method[leaf.subject]
            rank = leaf.wall_ns, leaf.stack, leaf.has_line
            stacks[place] = max(stacks.get(place, rank), rank)
        times[place] += leaf.wall_ns
    place, spent = times.most_common(1)[0]
    if place is None or 2 * spent <= wall_of(request):
        return None
    if isinstance(place, str):
        return Cause(place, spent)
    _, stack, has_line = stacks[place]
    frames = own_frames(part, stack)
    if not frames:
        return None
    text = frame_place(part, frames[0] if has_line else frames[0]._replace(line=-1))
    paths, path_of = shown_stacks(part, "folded").paths
    callee = paths.steps[path_of[stack]][1]
    if isinstance(callee, str) and not callee.endswith("]"):
        text += f" > {short(part, callee)}"
    return Cause(text, spent, stack)
