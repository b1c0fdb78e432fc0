"""Totals and sites of one thread's hot methods, summed from the self times below them."""

from collections import Counter, defaultdict

from instrumenter.analysis.shares import share_out
from instrumenter.analysis.time.attribution_evidence import Evidence, ThreadEvidence
from instrumenter.analysis.time.figures import MethodFigures, SiteFigures, StackTime
from instrumenter.model import Site

_ESTIMATED = frozenset({"calls", "wall_ns", "cpu_ns"})
_LEAST_WALKED_PART = 5


class TimeBelow:
    """The wall and CPU time under each call on a thread's stacks."""

    def __init__(self, evidence: Evidence, own: ThreadEvidence, times: list[StackTime]) -> None:
        self._evidence = evidence
        self._own = own
        self.recursive: set[int] = set()
        self.of_method: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
        self._sums = sum_upwards(evidence, times)
        self._stacks: defaultdict[int, list[int]] = defaultdict(list)
        methods_at, exact, recursive = evidence.methods_at, own.exact, evidence.recursive
        for stack, (wall, cpu) in self._sums.items():
            method = methods_at[stack]
            if method is None or method in exact:
                continue
            self._stacks[method].append(stack)
            if stack in recursive:
                self.recursive.add(method)
            else:
                total = self.of_method[method]
                total[0] += wall
                total[1] += cpu

    def sites(self, figures: MethodFigures, walked: list[Site]) -> list[SiteFigures]:
        assert figures.method is not None
        below, a_stack = self._by_caller(figures.method)
        calls = self._calls_by_stack(figures.method, walked)
        if calls and 2 * calls.get(None, 0) <= sum(calls.values()):
            return self._counted_sites(figures, calls, below)
        # Samples tell each stack's time, but the few calls that were walked are not its count.
        parents = self._evidence.data.stacks
        a_stack.update((parents[site.stack].parent, site.stack) for site in walked)
        count = None if calls else figures.calls
        sites = [self._site(figures, a_stack[key], count, *time) for key, time in below.items()]
        return [*sites, self._site(figures, None, figures.calls, 0, 0)] if calls else sites

    def _by_caller(self, method: int) -> tuple[dict[int | None, list[int]], dict[int | None, int]]:
        """The times and one sampled stack for each caller's stack: a call's own line changes."""
        below: dict[int | None, list[int]] = {}
        a_stack: dict[int | None, int] = {}
        for sampled in self._stacks.get(method, ()):
            caller = self._evidence.data.stacks[sampled].parent
            a_stack.setdefault(caller, sampled)
            both = zip(below.get(caller, (0, 0)), self._sums[sampled], strict=True)
            below[caller] = [sum(times) for times in both]
        return below, a_stack

    def _counted_sites(
        self,
        figures: MethodFigures,
        calls: dict[int | None, int],
        below: dict[int | None, list[int]],
    ) -> list[SiteFigures]:
        parents = self._evidence.data.stacks
        unmatched = dict(below)
        times = [
            [0, 0] if stack is None else list(unmatched.pop(parents[stack].parent, (0, 0)))
            for stack in calls
        ]
        # Samples also find stacks that no walk did; their time goes by the calls.
        for column, total in enumerate((figures.wall_ns, figures.cpu_ns)):
            rest = max((total or 0) - sum(time[column] for time in times), 0)
            for time, share in zip(times, share_out(rest, list(calls.values())), strict=True):
                time[column] += share
        return [
            self._site(figures, stack, count, *time)
            for (stack, count), time in zip(calls.items(), times, strict=True)
        ]

    def _calls_by_stack(self, method: int, walked: list[Site]) -> dict[int | None, int]:
        """The measured calls, and the rest of the exact count shared out by the random walks."""
        tally = self._own.tallies.get(method)
        calls: Counter[int | None] = Counter({site.stack: site.measured for site in walked})
        rest = tally.calls - calls.total() if tally else 0
        if rest > 0:
            key = self._evidence.recording_of(self._own.thread), method
            weights = {site.stack: site.weight for site in walked if site.weight}
            everywhere = self._evidence.walk_weights.get(key, Counter[int]())
            weights = weights or everywhere
            # The hottest methods of a wide filter stop walking, and early walks say little of
            # the calls that came long after.
            covered = sum(everywhere.values())
            known = (
                rest if covered * _LEAST_WALKED_PART >= rest else min(sum(weights.values()), rest)
            )
            shares = share_out(known, list(weights.values()))
            calls.update(dict(zip(weights, shares, strict=True)))
            calls[None] = rest - known
        return {stack: count for stack, count in calls.items() if count}

    def _site(
        self, of: MethodFigures, stack: int | None, calls: int | None, wall: int, cpu: int
    ) -> SiteFigures:
        assert of.method is not None
        known_cpu = cpu if wall and of.cpu_ns is not None else None
        return SiteFigures(of.thread, of.method, stack, calls, wall or None, known_cpu, _ESTIMATED)


def sum_upwards(evidence: Evidence, times: list[StackTime]) -> dict[int, list[int]]:
    """For each stack, the wall and CPU time at it and below it."""
    stacks = evidence.data.stacks
    sums: dict[int, list[int]] = {}
    for time in times:
        if time.stack is None:
            continue
        total = sums.setdefault(time.stack, [0, 0])
        total[0] += time.wall_ns
        total[1] += time.cpu_ns or 0
        level = stacks[time.stack].parent
        while level is not None and level not in sums:
            sums[level] = [0, 0]
            level = stacks[level].parent
    for stack in sorted(sums, reverse=True):
        if (parent := stacks[stack].parent) is not None:
            total, (wall, cpu) = sums[parent], sums[stack]
            total[0] += wall
            total[1] += cpu
    return sums


def take_out_probes(
    evidence: Evidence,
    probe_times: list[StackTime],
    methods: list[MethodFigures],
    sites: list[SiteFigures],
) -> None:
    """Lowers the measured totals above the probe time that samples found, and marks them."""
    stacks = evidence.data.stacks
    of_method: Counter[int | None] = Counter()
    of_call: Counter[tuple[int | None, int | None]] = Counter()
    for stack, (time, _) in sum_upwards(evidence, probe_times).items():
        of_call[evidence.methods_at[stack], stacks[stack].parent] += time
        if stack not in evidence.recursive:
            of_method[evidence.methods_at[stack]] += time
    for method in methods:
        if time := of_method[method.method]:
            method.probe_ns += time
            method.sampled_probe_ns = time
            _lower(method, time, method.self_wall_ns or 0, method.self_cpu_ns or 0)
    for site in sites:
        if site.stack is not None and (time := of_call[site.method, stacks[site.stack].parent]):
            _lower(site, time, 1, 0)


def _lower(figures: MethodFigures | SiteFigures, by: int, least_wall: int, least_cpu: int) -> None:
    figures.estimated |= {"wall_ns", "cpu_ns"}
    if figures.wall_ns is not None:
        figures.wall_ns = max(figures.wall_ns - by, least_wall)
    if figures.cpu_ns is not None:
        figures.cpu_ns = max(figures.cpu_ns - by, least_cpu)
