"""Self times of one thread, where some of its methods were too hot to time.

Time during which untimed calls ran was still measured, as a whole, by the nearest method above that
had every call timed. Each such pool is divided among the methods that claim it: first by random
timed calls where those are long enough to trust, then by samples. A pool never gives out more than
it holds, and what nobody claims is unattributed, so self times add up to the measured totals.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from instrumenter.analysis.shares import share_out
from instrumenter.analysis.time.attribution_evidence import Evidence, ThreadEvidence
from instrumenter.analysis.time.figures import StackTime
from instrumenter.model import Sample, Site

# A shortfall within two periods of the sampler, or a tenth of the pool, is chance.
_CHANCE_NS = 20_000_000
_CHANCE_PART = 10
_CUT = -1
# In a tight loop a counter costs up to this many times its calibrated least. Samples that show more
# in it have slipped there from the instruction before.
_DEAREST_PROBE = 6
_FEWEST_PROBE_SAMPLES = 10


@dataclass
class _Claim:
    method: int | None
    places: dict[int, tuple[int, int]]  # wall and CPU time by stack, which spread the grant
    wall: int
    cpu: int
    firm: bool = False


@dataclass
class _Pool:
    sites: defaultdict[int, list[Site]] = field(default_factory=lambda: defaultdict(list))
    samples: defaultdict[int, list[Sample]] = field(default_factory=lambda: defaultdict(list))
    wall: int = 0
    cpu: int = 0


class PoolDivider:
    def __init__(self, evidence: Evidence, own: ThreadEvidence, has_cpu: bool) -> None:
        self._evidence = evidence
        self._own = own
        self._has_cpu = has_cpu
        self.unbounded: Counter[int | None] = Counter()
        self.probe_times: list[StackTime] = []
        self._sampled_probes: Counter[int | None] = Counter()
        self._has_jfr = any(sample.unbiased_ns for sample in own.samples)
        # Samples of a thread that waited for a processor claim more CPU time than it had.
        spent = evidence.data.threads[own.thread].cpu_ns
        sampled = sum(sample.cpu_ns or 0 for sample in own.samples)
        self._inflation = max(sampled / (spent + _CHANCE_NS), 1) if spent is not None else 1
        self._owners: dict[int, int | None] = {}
        self._weights: Counter[int] = Counter()
        for site in own.sites:
            self._weights[site.method] += site.weight

    def self_times(self) -> list[StackTime]:
        """The estimated part: all but the time that sites have as their own."""
        pools = self._pools()
        free = pools.pop(None, _Pool())
        times = []
        for owner, pool in pools.items():
            probes = self._take_out_sampled_probes(owner, pool)
            cpu = pool.cpu - probes if self._has_cpu else 0
            times += self._divide(owner, pool, pool.wall - probes, cpu)
        free_times = self._divide_free(free, times)
        for time in free_times:
            self.unbounded[time.method] += time.wall_ns
        return times + free_times

    def probe_ns(self, method: int | None) -> int:
        """What a hot method's own counter cost. Ask after `self_times`."""
        calibrated = self._calibrated_ns(method)
        if not self._has_jfr:
            return calibrated
        # What no sample found cannot have been much, whatever the calibration says.
        return self._sampled_probes[method] or min(calibrated, _CHANCE_NS)

    def _pools(self) -> dict[int | None, _Pool]:
        pools: defaultdict[int | None, _Pool] = defaultdict(_Pool)
        exact = self._own.exact
        placed = [
            (site.method if site.method in exact else self._owner(site.stack), site)
            for site in self._own.sites
        ]
        sizes: Counter[int | None] = Counter()
        for owner, site in placed:
            if owner is not None and owner != _CUT:
                sizes[owner] += site.shared_wall_ns
        # A cut stack hides its owner, and most time lies under the largest.
        likeliest = max(sizes, key=sizes.__getitem__) if sizes.total() else None
        for owner, site in placed:
            pool = pools[likeliest if owner == _CUT else owner]
            pool.sites[site.method].append(site)
            pool.wall += site.shared_wall_ns
            pool.cpu += min(site.shared_cpu_ns or 0, site.shared_wall_ns)
        for sample in self._own.samples:
            method = self._evidence.innermost[sample.stack]
            if method is not None:
                owner = self._owner(sample.stack)
                pools[likeliest if owner == _CUT else owner].samples[method].append(sample)
        return pools

    def _owner(self, stack: int) -> int | None:
        """The innermost method of the stack that had every call measured."""
        data, exact, owners = self._evidence.data, self._own.exact, self._owners
        methods_at = self._evidence.methods_at
        passed = []
        owner: int | None = None
        level: int | None = stack
        while level is not None:
            method = methods_at[level]
            if level in owners or method in exact:
                owner = owners.get(level, method)
                break
            passed.append(level)
            level, frame = data.stacks[level]
            if level is None and not data.frames[frame].class_name:
                owner = _CUT
        owners.update(dict.fromkeys(passed, owner))
        return owner

    def _take_out_sampled_probes(self, owner: int | None, pool: _Pool) -> int:
        """Calibration knows the least that probes cost; samples that land in them find the rest."""
        samples = [sample for each in pool.samples.values() for sample in each]
        share = _probe_share(samples)
        in_probes = sum(each.count * each.probe_ns / max(each.wall_ns, 1) for each in samples)
        if owner is None or in_probes < _FEWEST_PROBE_SAMPLES:
            return 0
        running = pool.cpu if self._has_cpu else pool.wall
        before_calibration = running + self._own.tallies[owner].probe_ns
        most = _DEAREST_PROBE * sum(self._counters_ns(*each) for each in pool.samples.items())
        taken = min(running - int(before_calibration * max(1 - share, 1 / 32)), most)
        sites = [site for site in pool.sites.get(owner, []) if site.shared_wall_ns]
        # It comes out of the owner's calls, so it cannot be more than they measured.
        sizes = [site.cpu_ns or site.wall_ns for site in sites]
        if taken <= 0 or sum(sizes) <= taken:
            return 0
        for site, part in zip(sites, share_out(taken, sizes), strict=True):
            self.probe_times.append(self._time(owner, site.stack, part, part))
        return taken

    def _claims(self, pool: _Pool) -> list[_Claim]:
        claims = []
        for method in pool.sites.keys() | pool.samples.keys():
            sites, samples = pool.sites.get(method, []), pool.samples.get(method, [])
            if method in self._own.exact and not any(site.shared_wall_ns for site in sites):
                continue
            wall = sum(site.own_wall_ns for site in sites)
            cpu = sum(site.own_cpu_ns or 0 for site in sites)
            if timed := self._timed_claim(method, sites):
                claims.append(timed)
                wall, cpu = wall + timed.wall, cpu + timed.cpu
            places = {each.stack: (each.wall_ns, each.cpu_ns or 0) for each in samples}
            sampled_wall, sampled_cpu = _sums(places)
            least = int(self._counters_ns(method, samples) * self._inflation)
            seen = min(int(sampled_cpu * _probe_share(samples)), _DEAREST_PROBE * least)
            probes = min(
                seen if any(each.unbiased_ns for each in samples) else least, sampled_cpu * 15 // 16
            )
            self._sampled_probes[method] += int(probes / self._inflation)
            more_cpu = max(sampled_cpu - probes - cpu, 0)
            more_wall = max(sampled_wall - probes - wall, 0)
            if more_wall:
                claims.append(_Claim(method, places, more_wall, min(more_cpu, more_wall)))
        return claims

    def _counters_ns(self, method: int, samples: list[Sample]) -> int:
        """The least that the method's counter cost, in the part of its samples that these are."""
        part = sum(each.count for each in samples) / max(self._own.sample_counts[method], 1)
        return int(self._calibrated_ns(method) * part) if part else 0

    def _calibrated_ns(self, method: int | None) -> int:
        tally = None if method is None else self._own.tallies.get(method)
        untimed = max(tally.calls - tally.measured, 0) if tally else 0
        return int(untimed * self._evidence.counted_call_ns(self._own.thread))

    def _timed_claim(self, method: int, sites: list[Site]) -> _Claim | None:
        key = self._evidence.recording_of(self._own.thread), method
        tally = self._own.tallies.get(method)
        if tally is None or not self._weights[method] or key not in self._evidence.walk_trust:
            return None
        untimed = max(tally.calls - tally.measured, 0)
        scale = untimed / self._weights[method]
        places = {
            site.stack: (site.weighted_wall_ns, site.weighted_cpu_ns or 0)
            for site in sites
            if site.weight
        }
        # The walked calls themselves are already in the sites' own time.
        walked = sum(site.walks for site in sites) / max(sum(site.weight for site in sites), 1)
        wall, cpu = (int(time * scale * max(1 - walked, 0)) for time in _sums(places))
        # The outliers are mostly waits for a processor, which the CPU time never had in it.
        wall = int(wall * self._evidence.walk_trust[key])
        return _Claim(method, places, wall, min(cpu, wall), firm=True) if wall else None

    def _divide(self, owner: int | None, pool: _Pool, wall: int, cpu: int) -> list[StackTime]:
        if not wall:
            return []
        claims = self._claims(pool)
        shared = {
            site.stack: (site.shared_wall_ns, site.shared_cpu_ns or 0)
            for sites in pool.sites.values()
            for site in sites
            if site.shared_wall_ns
        }
        if not claims and wall <= _CHANCE_NS:
            # Too brief to be sampled: each stretch stays with the call that measured it.
            return [
                self._time(self._evidence.methods_at[stack], stack, spent, min(on_cpu, spent))
                for stack, (spent, on_cpu) in shared.items()
            ]
        firm = [claim.firm for claim in claims]
        on_cpu = _grant(cpu, [claim.cpu for claim in claims], firm)
        waits = [max(claim.wall - got, 0) for claim, got in zip(claims, on_cpu, strict=True)]
        off_cpu = _grant(wall - cpu, waits, firm)
        times = []
        for claim, running, waiting in zip(claims, on_cpu, off_cpu, strict=True):
            times += self._spread(claim.method, claim.places, running, waiting)
        under = {
            site.stack: shared[site.stack]
            for site in (pool.sites.get(owner, []) if owner is not None else [])
            if site.stack in shared
        }
        left = cpu - sum(on_cpu), wall - cpu - sum(off_cpu)
        return times + self._spread(None, under or shared, *left)

    def _divide_free(self, pool: _Pool, pooled: list[StackTime]) -> list[StackTime]:
        """Under no measured method, only the thread's own clocks bound what samples may claim."""
        data = self._evidence.data
        thread = data.threads[self._own.thread]
        claims = self._claims(pool)
        taken = [(time.wall_ns, time.cpu_ns or 0) for time in pooled]
        taken += [(site.own_wall_ns, site.own_cpu_ns or 0) for site in self._own.sites]
        cpu = sum(claim.cpu for claim in claims)
        wall = sum(claim.wall for claim in claims)
        if thread.cpu_ns is not None:
            if not self._own.sites:
                cpu = int(cpu / self._inflation)
            cpu = min(cpu, max(thread.cpu_ns + _CHANCE_NS - sum(time for _, time in taken), 0))
        if duration := data.recordings[thread.recording]["duration_ns"]:
            wall = min(wall, max(duration * thread.members - sum(time for time, _ in taken), 0))
        cpu = max(min(cpu, wall), pool.cpu)
        return self._divide(None, pool, max(wall, pool.wall, cpu), cpu)

    def _spread(
        self, method: int | None, places: dict[int, tuple[int, int]], running: int, waiting: int
    ) -> list[StackTime]:
        if not running + waiting:
            return []
        if not places:
            return [self._time(method, None, running + waiting, running)]
        walls = [max(wall, 1) for wall, _ in places.values()]
        cpus = [cpu for _, cpu in places.values()]
        waits = [max(wall - cpu, 0) for wall, cpu in places.values()]
        on_cpu = share_out(running, cpus if any(cpus) else walls)
        # Time off the CPU beyond the sampled waits was spent ready to run, where the thread ran.
        waited = min(waiting, sum(waits))
        off_cpu = zip(share_out(waited, waits), share_out(waiting - waited, walls), strict=True)
        return [
            self._time(method, stack, cpu + sum(off), cpu)
            for stack, cpu, off in zip(places, on_cpu, off_cpu, strict=True)
            if cpu + sum(off)
        ]

    def _time(self, method: int | None, stack: int | None, wall: int, cpu: int) -> StackTime:
        known = cpu if self._has_cpu else None
        return StackTime(self._own.thread, method, stack, wall, known, estimated=True)


def _probe_share(samples: list[Sample]) -> float:
    return sum(each.probe_ns for each in samples) / max(
        sum(each.unbiased_ns for each in samples), 1
    )


def _sums(places: dict[int, tuple[int, int]]) -> tuple[int, int]:
    return sum(wall for wall, _ in places.values()), sum(cpu for _, cpu in places.values())


def _grant(available: int, claims: list[int], firm: list[bool]) -> list[int]:
    """What each claim gets. Firm ones are served first, and a shortfall by chance is shared out."""
    claimed = sum(claims)
    if claimed <= available:
        by_chance = available - claimed <= max(_CHANCE_NS, available // _CHANCE_PART)
        return share_out(available, claims) if by_chance else claims
    first = [claim * is_firm for claim, is_firm in zip(claims, firm, strict=True)]
    rest = [claim - served for claim, served in zip(claims, first, strict=True)]
    granted = min(sum(first), available)
    shares = zip(share_out(granted, first), share_out(available - granted, rest), strict=True)
    return [sum(both) for both in shares]
