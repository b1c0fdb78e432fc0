"""The censuses of each JVM, and what each site had alive at them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.model.heap import EXIT, Census, HeapFloor, SurvivorSteps
from instrumenter.model.units import format_bytes

_AS_FULL = 0.9
_STEP = 4  # numbers: a census, and the bytes, objects and samples from it on


class Alive(NamedTuple):
    bytes: int = 0
    objects: int = 0
    samples: int = 0


class Site(NamedTuple):
    class_ref: int
    stack: int
    route: str | None
    alive: list[Alive]  # at each census
    ages: list[int]  # a whole census, then its bytes by the quarter of the time that made them


class Heap(NamedTuple):
    """One JVM's. The censuses end with the one that the figures are of."""

    jvm: int
    censuses: list[Census]
    sites: list[Site]

    def end_of(self, sizes: list[int]) -> int:
        """The census that tells of a site. If all of it went at the exit, an earlier one does."""
        last = len(self.censuses) - 1
        if sizes[last] or self.censuses[last].occasion != EXIT:
            return last
        verified = self.last_verified(last - 1)
        return last if verified is None else verified

    def last_verified(self, end: int) -> int | None:
        """The last census of the whole heap up to `end`, if it is in the later half of the time."""
        for index in range(end, -1, -1):
            census = self.censuses[index]
            if census.whole and 2 * census.time_ns >= self.censuses[end].time_ns:
                return index
        return None


def heaps_of(profile: Analysis) -> list[Heap]:
    """Of the JVMs that took a census."""
    censuses, steps = defaultdict(list), defaultdict(list)
    for census in profile.table("censuses", Census):
        censuses[census.recording].append(census)
    for row in profile.table("survivors", SurvivorSteps):
        steps[row.recording].append(row)
    heaps = []
    for jvm, taken in censuses.items():
        scale = profile.whole.once(_scales).get(jvm, 1)
        sites = [_site(row, len(taken), scale) for row in steps[jvm]]
        ran_out = profile.data.recordings[jvm]["heap"].get("out_of_memory_ns") is not None
        kept = _until_full(taken) if ran_out else len(taken)
        heaps.append(Heap(jvm, taken[:kept], [s._replace(alive=s.alive[:kept]) for s in sites]))
    return heaps


def making_lines(profile: Analysis, stack: int) -> tuple[tuple[str, str, int], ...]:
    """The line that made a stack's objects, and its innermost included line if it has one."""
    frames = [profile.data.frames[index] for index in profile.data.frames_of(stack)]
    own = [frame for frame in frames if frame.method is not None]
    return tuple((frame.class_name, frame.name, frame.line) for frame in frames[:1] + own[:1])


def floors_of(profile: Analysis) -> dict[int, list[HeapFloor]]:
    """For each JVM, what its collections left in the heap."""
    floors = defaultdict(list)
    for floor in profile.table("heap", HeapFloor):
        floors[floor.recording].append(floor)
    return dict(floors)


def floor_by_cell(points: list[HeapFloor], end_ns: int, cells: int) -> list[float]:
    """For drawing: in equal cells of time, what the latest collection had left, or 0."""
    times = [point.time_ns for point in points]
    latest = (bisect_right(times, end_ns * (cell + 1) / cells) for cell in range(cells))
    return [points[at - 1].bytes if at else 0 for at in latest]


def floor_sentence(profile: Analysis, jvm: int) -> str:
    points = profile.once(floors_of)[jvm]
    limit = profile.data.recordings[jvm]["jvm"].get("max_heap_bytes")
    most = format_bytes(max(point.bytes for point in points))
    text = f"Heap after each collection: {format_bytes(points[0].bytes)} at first, up to {most}"
    return text + (f", of {format_bytes(limit)}." if limit else ".")


def _scales(whole: Analysis) -> dict[int, float]:
    """For each JVM whose samples add up to more than its heap ever held, what makes them fit."""
    sizes = defaultdict(list)
    totals: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for census in whole.table("censuses", Census):
        sizes[census.recording].append(census.heap_bytes)
    for row in whole.table("survivors", SurvivorSteps):
        for at, alive in enumerate(_expanded(row.steps, len(sizes[row.recording]))):
            totals[row.recording][at] += alive.bytes
    scales = {}
    for jvm, by_census in totals.items():
        room = max(sizes[jvm] + [floor.bytes for floor in whole.once(floors_of).get(jvm, [])])
        if 0 < room < max(by_census.values()):
            scales[jvm] = room / max(by_census.values())
    return scales


def _site(row: SurvivorSteps, censuses: int, scale: float) -> Site:
    alive, ages = _expanded(row.steps, censuses), row.ages or []
    if scale != 1:
        alive = [Alive(round(a.bytes * scale), round(a.objects * scale), a.samples) for a in alive]
        ages = ages[:1] + [round(size * scale) for size in ages[1:]]
    return Site(row.class_ref, row.stack, row.route, alive, ages)


def _expanded(steps: list[int], censuses: int) -> list[Alive]:
    changes = {
        steps[at]: Alive(*steps[at + 1 : at + _STEP])
        for at in range(0, len(steps) - _STEP + 1, _STEP)
    }
    alive, series = Alive(), []
    for census in range(censuses):
        series.append(alive := changes.get(census, alive))
    return series


def _until_full(censuses: list[Census]) -> int:
    """A thread that dies of a full heap lets go of what filled it, and then a census says less."""
    least = _AS_FULL * max(census.heap_bytes for census in censuses)
    return 1 + max(at for at, census in enumerate(censuses) if census.heap_bytes >= least)
