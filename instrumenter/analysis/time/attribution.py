"""Turns a profile's raw tables into the figures that views add up, one thread at a time."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from instrumenter.analysis.time.attribution_evidence import Evidence, ThreadEvidence
from instrumenter.analysis.time.attribution_pools import PoolDivider
from instrumenter.analysis.time.attribution_totals import TimeBelow, take_out_probes
from instrumenter.analysis.time.figures import Attribution, MethodFigures, SiteFigures, StackTime
from instrumenter.model import ProfileData, Site

_EXACT: frozenset[str] = frozenset()
_SELF_TIMES = frozenset({"self_wall_ns", "self_cpu_ns"})
_TIMES = _SELF_TIMES | {"wall_ns", "cpu_ns"}

# A thread's CPU time is read between samples, so the two never quite agree.
_LEAST_MISSED_NS = 30_000_000


def attribute(data: ProfileData) -> Attribution:
    evidence = Evidence(data)
    result = Attribution([], [], [])
    for own in evidence.threads:
        if own.sites or own.samples:
            _attribute_thread(evidence, own, result)
        else:
            _count_thread(evidence, own, result)
    return result


def _mode(evidence: Evidence, own: ThreadEvidence) -> object:
    return evidence.data.recordings[evidence.recording_of(own.thread)]["config"].get("mode")


def _count_thread(evidence: Evidence, own: ThreadEvidence, result: Attribution) -> None:
    """A thread with no timed call and no sample still has its counts."""
    below = None if _mode(evidence, own) == "count" else TimeBelow(evidence, own, [])
    for method, tally in own.tallies.items():
        figures = MethodFigures(
            own.thread, method, tally.calls, tally.thrown, None, None, None, None, _EXACT
        )
        result.methods.append(figures)
        if below is not None:
            result.pending_sites.append(partial(below.sites, figures, []))


def _attribute_thread(evidence: Evidence, own: ThreadEvidence, result: Attribution) -> None:
    has_cpu = all(site.own_cpu_ns is not None for site in own.sites) and all(
        sample.cpu_ns is not None for sample in own.samples
    )
    exact = own.exact
    times = [
        StackTime(
            own.thread,
            site.method,
            site.stack,
            site.own_wall_ns,
            site.own_cpu_ns if has_cpu else None,
            estimated=site.method not in exact,
        )
        for site in own.sites
        if site.own_wall_ns or not site.shared_wall_ns
    ]
    shared = {site.method for site in own.sites if site.shared_wall_ns}
    divider = PoolDivider(evidence, own, has_cpu)
    if shared or own.samples or len(exact) < len(own.tallies):
        times += divider.self_times()
    if _mode(evidence, own) == "sample" and times:
        times += _missed_by_samples(evidence, own)
    result.self_times += times

    self_times: defaultdict[int | None, list[int]] = defaultdict(lambda: [0, 0])
    for time in times:
        self_times[time.method][0] += time.wall_ns
        self_times[time.method][1] += time.cpu_ns or 0
    measured = []
    for method in exact:
        tally, (wall, cpu) = own.tallies[method], self_times.pop(method, (0, 0))
        figures = MethodFigures(
            own.thread,
            method,
            tally.calls,
            tally.thrown,
            wall_ns=max(tally.wall_ns or 0, wall),
            self_wall_ns=wall,
            cpu_ns=max(tally.cpu_ns or 0, cpu) if has_cpu else None,
            self_cpu_ns=cpu if has_cpu else None,
            estimated=_SELF_TIMES if method in shared else _EXACT,
            samples=own.sample_counts[method],
            probe_ns=tally.probe_ns,
        )
        measured.append(figures)
    sites = [
        SiteFigures(
            own.thread, each.method, each.stack, each.measured, each.wall_ns, each.cpu_ns, _EXACT
        )
        for each in own.sites
        if each.method in exact
    ]
    if divider.probe_times:
        take_out_probes(evidence, divider.probe_times, measured, sites)
    result.methods += measured
    result.ready_sites += sites
    if unexplained := self_times.pop(None, None):
        wall, known = unexplained[0], unexplained[1] if has_cpu else None
        result.methods.append(
            MethodFigures(own.thread, None, None, None, wall, wall, known, known, _TIMES)
        )
    if len(exact) < len(own.tallies) or own.samples:
        below = TimeBelow(evidence, own, times)
        walked: defaultdict[int | None, list[Site]] = defaultdict(list)
        for site in own.sites:
            walked[site.method].append(site)
        for figures in _estimates(evidence, own, below, self_times, has_cpu):
            figures.unbounded_ns = divider.unbounded[figures.method]
            figures.probe_ns = divider.probe_ns(figures.method)
            result.methods.append(figures)
            result.pending_sites.append(partial(below.sites, figures, walked[figures.method]))


def _estimates(
    evidence: Evidence,
    own: ThreadEvidence,
    below: TimeBelow,
    self_times: dict[int | None, list[int]],
    has_cpu: bool,
) -> Iterator[MethodFigures]:
    counted = _mode(evidence, own) != "sample"
    for method in sorted((own.tallies.keys() | below.of_method.keys()) - own.exact):
        self_wall, self_cpu = self_times.get(method, (0, 0))
        wall, cpu = below.of_method.get(method, (0, 0))
        # A method with samples and no tally was already running when the recording began.
        calls = thrown = 0 if counted else None
        if tally := own.tallies.get(method):
            calls, thrown = tally.calls, tally.thrown
            wall, cpu = max(wall, tally.wall_ns or 0), max(cpu, tally.cpu_ns or 0)
        # A sampled method that no sample found on top spent too little there to tell.
        has_self = self_wall > 0 or (wall > 0 and not counted)
        yield MethodFigures(
            own.thread,
            method,
            calls,
            thrown,
            wall_ns=max(wall, self_wall) or None,
            self_wall_ns=self_wall if has_self else None,
            cpu_ns=max(cpu, self_cpu) if has_cpu and wall else None,
            self_cpu_ns=self_cpu if has_cpu and has_self else None,
            estimated=_TIMES,
            samples=own.sample_counts[method],
            hot_and_flat=method not in below.recursive,
        )


def _missed_by_samples(evidence: Evidence, own: ThreadEvidence) -> list[StackTime]:
    """Where no call is timed, the thread's CPU clock shows what the samples missed."""
    spent = evidence.data.threads[own.thread].cpu_ns or 0
    missed = spent - sum(sample.cpu_ns or 0 for sample in own.samples)
    if missed <= max(_LEAST_MISSED_NS, spent // 10):
        return []
    return [StackTime(own.thread, None, None, missed, missed, estimated=True)]
