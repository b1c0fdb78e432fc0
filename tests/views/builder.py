"""Profiles built by hand, whose true answers are known."""

import itertools
from collections import Counter, defaultdict

from instrumenter import model
from instrumenter.profile import Profile
from instrumenter.storage.checks import complete_recording

MS = 1_000_000
_IDS = itertools.count(1)


def bucket_of(nanoseconds):
    shift = max(0, nanoseconds.bit_length() - 5)
    return nanoseconds if nanoseconds < 16 else 16 * (shift + 1) + (nanoseconds >> shift) - 16


class Builder:
    """Records calls as the agent would if it measured every one.

    A path is frames from the outermost, such as "a.Main.main:3 -x.Lib.each:9 a.Cart.add:41". A
    frame that starts with `-` is not included, and one in square brackets is a marker.
    """

    def __init__(self, mode="exact", **recording):
        number = next(_IDS)
        defaults = {"id": f"r{number}", "host": "host", "pid": number, "command": "app.jar input"}
        defaults |= {"state": "final", "duration_ns": 1000 * MS, "config": {"mode": mode}}
        self.data = model.ProfileData([complete_recording(defaults | recording)])
        self._timed = mode != "count"
        self._indexes = defaultdict(dict)
        self._calls = defaultdict(Counter)

    def row(self, table, row):
        indexes, rows = self._indexes[table], getattr(self.data, table)
        if row not in indexes:
            indexes[row] = len(rows)
            rows.append(row)
        return indexes[row]

    def thread(self, name):
        return self.row("threads", model.Thread(0, None, name))

    def method(self, name, loader="app", descriptor="()V", **more):
        owner, _, member = name.rpartition(".")
        return self.row("methods", model.Method(owner, member, descriptor, loader, **more))

    def stack(self, path, loader="app"):
        stack = None
        for word in path.split():
            name, _, line = word.lstrip("-").partition(":")
            owner, _, member = name.rpartition(".")
            method = None if word[0] in "-[" else self.method(name, loader)
            file = owner.rpartition(".")[2].partition("$")[0] + ".java"
            frame = model.Frame(owner, member, file, int(line or 1), method)
            stack = self.row("stacks", model.Stack(stack, self.row("frames", frame)))
        return stack

    def call(self, path, calls=1, wall=0, cpu=0, thread="main", loader="app", thrown=0):
        """`calls` calls at the end of `path` that took `wall` and `cpu` ns of self time in all."""
        key = self.thread(thread), self.stack(path, loader)
        self._calls[key].update(calls=calls, wall=wall, cpu=cpu, thrown=thrown)
        return self

    def made(self, name, count, sites=(), thread="main", size=16):
        """`count` instances; each of `sites` is a path, its measured count and its weight."""
        place = self.thread(thread), self.row("classes", model.Class(name, "app", size))
        self.data.allocations.append(model.Allocation(*place, count))
        for path, measured, weight in sites:
            site = model.AllocationSite(*place, self.stack(path), measured, weight)
            self.data.allocation_sites.append(site)
        return self

    def profile(self):
        data = self.data
        below = defaultdict(Counter)
        for (thread, stack), own in self._calls.items():
            while stack is not None:
                below[thread, stack].update(wall=own["wall"], cpu=own["cpu"])
                stack = data.stacks[stack].parent
        tallies, durations = defaultdict(Counter), defaultdict(Counter)
        for (thread, stack), own in self._calls.items():
            method, *above = (data.frames[frame].method for frame in data.frames_of(stack))
            total = below[thread, stack]
            tallies[thread, method].update(calls=own["calls"], thrown=own["thrown"])
            if not self._timed:
                continue
            if method not in above:
                tallies[thread, method].update(total)
            times = total["wall"], total["cpu"], own["wall"], own["cpu"], 0, 0
            data.sites.append(model.Site(thread, method, stack, own["calls"], *times))
            durations[method][total["wall"] // own["calls"]] += own["calls"]
        for key, sums in tallies.items():
            timing = (sums["calls"], sums["wall"], sums["cpu"]) if self._timed else ()
            data.tallies.append(model.Tally(*key, sums["calls"], sums["thrown"], *timing))
        for method, calls in durations.items():
            buckets = [n for duration in calls for n in (bucket_of(duration), calls[duration])]
            data.latencies.append(model.Latency(0, method, calls.total(), max(calls), buckets))
        return Profile(data, "app.wrench")

    def save(self, path):
        self.profile().save(path)
        return path


MAIN = "shop.Main.main:3"
WORKER = "-java.lang.Thread.run:840 shop.jobs.Import.run:12"


def shop(mode="exact", adds=100, **recording):
    """A program with two threads, a callback through the JDK, recursion and allocations."""
    builder = Builder(mode, **recording)
    builder.call(MAIN, wall=100 * MS, cpu=10 * MS)
    through_jdk = f"{MAIN} -java.util.ArrayList.forEach:1511 shop.Cart.add:41"
    builder.call(through_jdk, calls=adds, wall=2 * adds * MS, cpu=2 * adds * MS, thrown=2)
    builder.call(f"{through_jdk} shop.Cart.check:50", calls=adds, wall=adds * MS, cpu=adds * MS)
    builder.call(f"{MAIN} shop.Tax.of:7", wall=30 * MS, cpu=30 * MS)
    builder.call(f"{MAIN} shop.Tax.of:7 shop.Tax.of:7", calls=2, wall=20 * MS, cpu=20 * MS)
    builder.call(WORKER, wall=500 * MS, cpu=MS, thread="worker")
    builder.call(f"{WORKER} shop.Cart.add:41", calls=5, wall=50 * MS, cpu=39 * MS, thread="worker")
    builder.made("shop.Item", adds, [(through_jdk, adds, 0)], size=24)
    builder.made("shop.Item", 5, [(WORKER, 5, 0)], "worker", size=24)
    builder.made("shop.Cart", 1, [(MAIN, 1, 0)])
    builder.method("shop.Cart.huge", status="skipped", reason="it would pass 64 KB")
    for thread, path, entry in (("main", through_jdk, 10), ("worker", WORKER, 400)):
        stack = builder.stack(path)
        method = builder.data.frames[builder.data.stacks[stack].frame].method
        times = entry * MS, 2 * entry * MS, entry * MS, MS
        builder.data.slow_calls.append(
            model.SlowCall(builder.thread(thread), method, stack, *times)
        )
    return builder


def named(rows, field="method"):
    return {row[field]: row for row in rows}
