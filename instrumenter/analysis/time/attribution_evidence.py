"""Sorts a profile's raw rows by thread, with what estimation needs to know across threads."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from instrumenter.analysis.time.latency import bucket_start
from instrumenter.model import ProfileData, Sample, Site, Tally

# Shorter calls are too disturbed by the stack walk before them to stand for the untimed ones.
_SHORTEST_TRUSTED_CALL_NS = 2_000
_FEWEST_TRUSTED_WALKS = 200


@dataclass
class ThreadEvidence:
    thread: int
    tallies: dict[int, Tally] = field(default_factory=dict)
    sites: list[Site] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    sample_counts: Counter[int | None] = field(default_factory=Counter)

    @cached_property
    def exact(self) -> set[int]:
        """The methods that had every call measured."""
        return {key for key, tally in self.tallies.items() if 0 < tally.measured == tally.calls}


class Evidence:
    def __init__(self, data: ProfileData) -> None:
        self.data = data
        self.threads = [ThreadEvidence(index) for index in range(len(data.threads))]
        for tally in data.tallies:
            self.threads[tally.thread].tallies[tally.method] = tally
        for site in data.sites:
            self.threads[site.thread].sites.append(site)
        for sample in data.samples:
            self.threads[sample.thread].samples.append(sample)
            self.threads[sample.thread].sample_counts[self.innermost[sample.stack]] += sample.count

    def recording_of(self, thread: int) -> int:
        return self.data.threads[thread].recording

    def counted_call_ns(self, thread: int) -> float:
        cost = self.data.recordings[self.recording_of(thread)]["probes"].get("counted_call_ns")
        return cost if isinstance(cost, int | float) and 0 < cost < 1e6 else 0

    @cached_property
    def methods_at(self) -> list[int | None]:
        """For each stack, the method of its innermost frame if that is included."""
        frames = self.data.frames
        return [frames[stack.frame].method for stack in self.data.stacks]

    @cached_property
    def innermost(self) -> list[int | None]:
        """For each stack, its innermost included method."""
        found: list[int | None] = []
        for (parent, _), method in zip(self.data.stacks, self.methods_at, strict=True):
            found.append(method if method is not None or parent is None else found[parent])
        return found

    @cached_property
    def recursive(self) -> set[int]:
        """The stacks whose innermost frame is of a method that is also further out."""
        # Numbered depth first, each stack is followed by all that lie below it.
        parents = [-1 if parent is None else parent for parent, _ in self.data.stacks]
        sizes = [1] * (len(parents) + 1)
        for index in reversed(range(len(parents))):
            sizes[parents[index]] += sizes[index]
        in_order, next_below = [0] * len(parents), [0] * len(sizes)
        for index, parent in enumerate(parents):
            place = next_below[parent]
            in_order[place] = index
            next_below[parent], next_below[index] = place + sizes[index], place + 1
        found = set()
        methods_at, open_until = self.methods_at, [0] * len(self.data.methods)
        for place, index in enumerate(in_order):
            if (method := methods_at[index]) is None:
                continue
            if place < open_until[method]:
                found.add(index)
            else:
                open_until[method] = place + sizes[index]
        return found

    @cached_property
    def walk_weights(self) -> dict[tuple[int, int], Counter[int]]:
        """By recording and method, the calls that each stack's walks stand for on all threads."""
        weights: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        for site in self.data.sites:
            if site.weight:
                weights[self.recording_of(site.thread), site.method][site.stack] += site.weight
        return weights

    @cached_property
    def walk_trust(self) -> dict[tuple[int, int], float]:
        """By recording and method, how much of the time that random timed calls suggest to believe.

        One pause in one such call would be multiplied by its weight, so the slowest tenth counts
        as no slower than the rest. Samples find the time of real outliers. A method that gave up
        its walks early was timed only while it was cold, and is not trusted at all.
        """
        walks: Counter[tuple[int, int]] = Counter()
        for site in self.data.sites:
            walks[self.recording_of(site.thread), site.method] += site.walks
        untimed: Counter[tuple[int, int]] = Counter()
        for tally in self.data.tallies:
            untimed[self.recording_of(tally.thread), tally.method] += tally.calls - tally.measured
        trust = {}
        for latency in self.data.latencies:
            key = latency.recording, latency.method
            covered = self.walk_weights.get(key, Counter[int]()).total()
            if walks[key] >= _FEWEST_TRUSTED_WALKS and 2 * covered >= untimed[key]:
                pairs = zip(latency.buckets[::2], latency.buckets[1::2], strict=True)
                calls = sorted((bucket_start(bucket), count) for bucket, count in pairs if count)
                if calls and _quantile(calls, 0.1) >= _SHORTEST_TRUSTED_CALL_NS:
                    cap = _quantile(calls, 0.9)
                    capped = sum(min(time, cap) * count for time, count in calls)
                    trust[key] = capped / sum(time * count for time, count in calls)
        return trust


def _quantile(calls: list[tuple[int, int]], share: float) -> int:
    left = share * sum(count for _, count in calls)
    for time, count in calls:
        left -= count
        if left <= 0:
            return time
    return calls[-1][0]
