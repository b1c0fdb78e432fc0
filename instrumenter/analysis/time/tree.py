"""The tree of time: clocks give totals, and samples give proportions. See docs/internals/time.md.

Nothing else computes time. Every view, export and page is a sum over what `self_times` returns.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.shares import share_out
from instrumenter.analysis.time.figures import SelfTime
from instrumenter.analysis.time.idle import never_works
from instrumenter.analysis.time.spans import Observations, Span, observations, spans_of
from instrumenter.analysis.time.stack_index import stack_index
from instrumenter.model import NO_CORE, UNATTRIBUTED, WRENCH, Sample, Site


class Tree(NamedTuple):
    seen: Observations
    leaves: list[SelfTime]


class _Division(NamedTuple):
    leaves: list[SelfTime]
    wall_left: int  # with `cpu_left` in it
    cpu_left: int


def trees(profile: Analysis) -> list[Tree]:
    """One for each platform thread, and one for the virtual threads of each JVM."""
    return profile.once(_trees)


def self_times(profile: Analysis) -> list[SelfTime]:
    """The leaves at and below included methods, and the time that no sample explains."""
    return profile.once(_included)


def shown_times(profile: Analysis, frames: str) -> list[SelfTime]:
    """With `--frames all`, also the time outside the included methods."""
    if frames != "all":
        return self_times(profile)
    return [leaf for tree in trees(profile) for leaf in tree.leaves]


def _trees(profile: Analysis) -> list[Tree]:
    return [Tree(seen, _Builder(profile, seen).leaves()) for seen in observations(profile)]


def _included(profile: Analysis) -> list[SelfTime]:
    return [leaf for tree in trees(profile) for leaf in tree.leaves if leaf.subject is not None]


class _Builder:
    def __init__(self, profile: Analysis, seen: Observations) -> None:
        self._profile, self._seen, self._index = profile, seen, stack_index(profile)
        self._thread = profile.data.threads[seen.threads[0]]
        recording = profile.data.recordings[self._thread.recording]
        self._counts_calls = recording["config"].get("mode") != "sample"
        self._sees_all = (recording["sampling"] or {}).get("source") == "async-profiler"

    def leaves(self) -> list[SelfTime]:
        if not (self._seen.sites or self._seen.samples or self._thread.wall_ns):
            return []
        root, spans = spans_of(self._profile, self._index, self._seen)
        leaves: list[SelfTime] = []
        for span in spans:
            leaves += self._shared(span) if span.is_shared else self._own(span)
        outside = self._root(root, spans)
        for leaf in outside:
            leaf.bounded = False
        return leaves + outside

    def _own(self, span: Span) -> Iterator[SelfTime]:
        """No other included method ran, so samples only say where in this one the time went."""
        if not span.samples:
            yield from _as_measured(span.sites, estimated=False)
            return
        path_of = self._index.path_of
        samples, sites = defaultdict(list), defaultdict(list)
        for sample in span.samples:
            if self._index.split_marker(sample.stack)[1] != WRENCH:
                samples[sample.thread, path_of[sample.stack]].append(sample)
        for site in span.sites:
            sites[site.thread, path_of[site.stack]].append(site)
            yield from _at(site, WRENCH, site.probe_wall_ns, site.probe_cpu_ns)
        for place, alike in sites.items():
            walls = [site.own_wall_ns for site in alike]
            cpus = [min(site.own_cpu_ns or 0, site.own_wall_ns) for site in alike]
            has_cpu = alike[0].own_cpu_ns is not None
            if place in samples:
                division = self._divide(samples[place], sum(walls), sum(cpus) if has_cpu else None)
                for leaf in division.leaves:
                    leaf.estimated, leaf.method = False, alike[0].method
                yield from division.leaves
                walls, cpus = _share_left(division, walls, cpus)
            for site, wall, cpu in zip(alike, walls, cpus, strict=True):
                if wall or place not in samples:
                    yield _leaf(site, None, wall, cpu if has_cpu else None)

    def _shared(self, span: Span) -> Iterator[SelfTime]:
        if not span.samples:
            yield from _as_measured(span.sites + span.hot_sites)
            return
        wall, cpu = span.clocks
        division = self._divide(span.samples, wall, cpu)
        yield from division.leaves
        walls = [site.own_wall_ns + site.shared_wall_ns + 1 for site in span.sites]
        cpus = [0] * len(walls)
        for site, left, on_cpu in zip(span.sites, *_share_left(division, walls, cpus), strict=True):
            yield from _at(site, UNATTRIBUTED, left, None if cpu is None else on_cpu, True)
            yield _leaf(site, None, 0, None if cpu is None else 0, True)  # marks its self time

    def _root(self, span: Span, others: list[Span]) -> list[SelfTime]:
        """What the measured methods leave of the thread's clocks."""
        clocks = [other.clocks for other in others]
        least_wall, least_cpu = span.clocks
        if self._thread.cpu_ns is None:
            cpu = sum(sample.cpu_ns for sample in span.samples)
        else:
            cpu = self._thread.cpu_ns - sum(cpu or 0 for _, cpu in clocks)
        cpu = max(cpu, least_cpu or 0)
        if self._thread.wall_ns is None:
            wall = max(cpu, sum(sample.running_ns for sample in span.samples))
            wall += sum(sample.waiting_ns for sample in span.samples)
        else:
            wall = self._thread.wall_ns - sum(wall for wall, _ in clocks)
        division = self._divide(span.samples, max(wall, least_wall, cpu), cpu)
        leaves, wall_left, cpu_left = division
        if not span.samples:
            leaves = list(_as_measured(span.hot_sites))
            wall_left, cpu_left = wall_left - least_wall, cpu_left - (least_cpu or 0)
            cpu_left = min(cpu_left, wall_left)
        thread = self._seen.threads[0]

        def rest(marker: str | None, wall: int, cpu: int) -> list[SelfTime]:
            return [SelfTime(thread, None, None, marker, wall, cpu, True)] if wall else []

        # What is left is outside the included methods, unless they may have run in it unseen.
        untimed = bool(self._seen.tallies) and not others
        all_seen = self._sees_all and span.samples
        unsampled = not (self._counts_calls or all_seen or never_works(self._thread))
        if untimed or unsampled or any(leaf.method is not None for leaf in leaves):
            return leaves + rest(UNATTRIBUTED, wall_left, cpu_left)
        if self._counts_calls:
            return leaves + rest(None, wall_left, cpu_left)
        return leaves + rest(UNATTRIBUTED, cpu_left, cpu_left) + rest(None, wall_left - cpu_left, 0)

    def _divide(self, samples: Sequence[Sample], wall: int, cpu: int | None) -> _Division:
        """CPU time goes by the CPU samples, and the rest by the samples that found a wait."""
        on_cpu = [sample.cpu_ns for sample in samples]
        running = [sample.running_ns for sample in samples]
        waits = [sample.waiting_ns for sample in samples]
        if cpu is None:
            weights = map(sum, zip(running if any(running) else on_cpu, waits, strict=True))
            cpus, waited = [0] * len(samples), self._grant(wall, list(weights))
            queued = cpus
        else:
            cpus = self._grant(cpu, on_cpu if any(on_cpu) else running)
            # A thread that was ready to run for longer than it ran was waiting for a core.
            queued = share_out(max(sum(running) - cpu, 0), running)
            off_cpu = self._grant(wall - cpu, waits + queued)
            waited, queued = off_cpu[: len(samples)], off_cpu[len(samples) :]
        leaves = []
        innermost, split_marker = self._index.innermost, self._index.split_marker
        for sample, ran, slept, stood in zip(samples, cpus, waited, queued, strict=True):
            stack, marker = split_marker(sample.stack)
            place = sample.thread, stack, innermost[sample.stack]
            if marker == WRENCH:
                slept, stood = slept + stood, 0
            if ran or slept:
                known = None if cpu is None else ran
                leaves.append(
                    SelfTime(*place, marker, ran + slept, known, True, sample.count, True)
                )
            if stood:
                count = 0 if ran or slept else sample.count
                leaves.append(SelfTime(*place, NO_CORE, stood, 0, True, count, True))
        left = wall - sum(cpus) - sum(waited) - sum(queued)
        return _Division(leaves, left, (cpu or 0) - sum(cpus))

    def _grant(self, total: int, weights: list[int]) -> list[int]:
        """A sampler with blind spots is not scaled up, which would blame bystanders for them."""
        return share_out(total if self._sees_all else min(total, sum(weights)), weights)


def _as_measured(sites: list[Site], estimated: bool = True) -> Iterator[SelfTime]:
    """With no sample, only the clocks can speak."""
    for site in sites:
        if site.measured or site.own_wall_ns or site.shared_wall_ns or not estimated:
            yield _leaf(site, None, site.own_wall_ns, site.own_cpu_ns, estimated)
        if site.probe_wall_ns:
            yield _leaf(site, WRENCH, site.probe_wall_ns, site.probe_cpu_ns)
        if site.shared_wall_ns:
            yield _leaf(site, UNATTRIBUTED, site.shared_wall_ns, site.shared_cpu_ns, True)


def _share_left(
    division: _Division, walls: list[int], cpus: list[int]
) -> tuple[list[int], list[int]]:
    """The wall and CPU time that a division left, shared among sites by the times given."""
    waits = [wall - cpu for wall, cpu in zip(walls, cpus, strict=True)]
    ran = share_out(division.cpu_left, cpus if any(cpus) else walls)
    waited = share_out(division.wall_left - division.cpu_left, waits)
    return [sum(both) for both in zip(ran, waited, strict=True)], ran


def _at(
    site: Site, marker: str, wall: int, cpu: int | None, estimated: bool = False
) -> list[SelfTime]:
    return [_leaf(site, marker, wall, cpu, estimated)] if wall else []


def _leaf(
    site: Site, marker: str | None, wall: int, cpu: int | None, estimated: bool = False
) -> SelfTime:
    known = None if site.own_cpu_ns is None else min(cpu or 0, wall)
    return SelfTime(site.thread, site.stack, site.method, marker, wall, known, estimated)
