"""Sorts what was recorded of a thread into spans: times that clocks measured, with their samples.

A measured method has a span for each set of measured callers. It holds the time of its calls less
that of the measured calls below them. What is left of the thread's own clocks is the root span.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.time.stack_index import StackIndex
from instrumenter.model import Sample, Site, Tally

# The measured methods on a stack, each once and outermost first, and the innermost of them.
_Key = tuple[tuple[int, ...], int | None]
_ROOT: _Key = ((), None)


@dataclass
class Observations:
    """The rows of one platform thread, or of all the virtual threads of one JVM.

    Virtual threads go together because a sample on a carrier cannot tell which one it saw.
    """

    threads: list[int] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)

    @cached_property
    def measured(self) -> frozenset[int]:
        """The methods that had every call timed."""
        hot = {tally.method for tally in self.tallies if not _all_timed(tally)}
        return frozenset(tally.method for tally in self.tallies) - hot


def _all_timed(tally: Tally) -> bool:
    # In a window, a call that began earlier has time and no count.
    return tally.measured >= tally.calls and bool(tally.measured or tally.wall_ns)


@dataclass
class Span:
    sites: list[Site] = field(default_factory=list)  # its method's; the root has none
    hot_sites: list[Site] = field(default_factory=list)  # the few timed calls of hot methods in it
    samples: list[Sample] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        """Whether methods other than its own ran in it."""
        return bool(self.hot_sites) or any(site.shared_wall_ns for site in self.sites)

    @property
    def clocks(self) -> tuple[int, int | None]:
        """The wall and CPU time of its timed calls."""
        wall = cpu = 0
        has_cpu = True
        for site in self.sites + self.hot_sites:
            wall += site.own_wall_ns + site.shared_wall_ns + site.probe_wall_ns
            cpu += (site.own_cpu_ns or 0) + (site.shared_cpu_ns or 0) + (site.probe_cpu_ns or 0)
            has_cpu &= site.own_cpu_ns is not None
        return wall, min(cpu, wall) if has_cpu else None


def observations(profile: Analysis) -> list[Observations]:
    data = profile.data
    groups: defaultdict[object, Observations] = defaultdict(Observations)
    of_thread = {}
    for index in profile.thread_indexes:
        thread = data.threads[index]
        of_thread[index] = groups[(thread.recording,) if thread.virtual else index]
        of_thread[index].threads.append(index)
    for tally in data.tallies:
        of_thread[tally.thread].tallies.append(tally)
    for site in data.sites:
        of_thread[site.thread].sites.append(site)
    for sample in data.samples:
        of_thread[sample.thread].samples.append(sample)
    return list(groups.values())


def spans_of(profile: Analysis, index: StackIndex, seen: Observations) -> tuple[Span, list[Span]]:
    """The root span, and those of the measured methods."""
    whole = Span(seen.sites)
    is_all_measured = seen.measured.issuperset(site.method for site in seen.sites)
    if seen.sites and is_all_measured and not (seen.samples or whole.is_shared):
        return Span(), [whole]  # with nothing to divide, as in `mode: exact`, one will do
    measured = {profile.same_method[method] for method in seen.measured}
    steps, keys = index.paths.steps, {0: _ROOT}

    def key_of(stack: int) -> _Key:
        path, missing = index.path_of[stack] if measured else 0, []
        while path not in keys:
            missing.append(path)
            path = steps[path][0]
        key = keys[path]
        for path in reversed(missing):
            method = steps[path][1]
            if method in measured and isinstance(method, int):
                key = key[0] if method in key[0] else (*key[0], method), method
            keys[path] = key
        return key

    spans = {_ROOT: Span()}
    for site in seen.sites:
        if site.method in seen.measured:
            key = key_of(site.stack)[0], profile.same_method[site.method]
            spans.setdefault(key, Span()).sites.append(site)
    # For a stack with unknown callers: the span with most time to share, in all and by method.
    likeliest: dict[int | None, Span] = {}
    for (_, method), span in sorted(spans.items(), key=lambda each: _likelihood(each[1])):
        likeliest[method] = span
        if span.is_shared:
            likeliest[None] = span

    def span_at(stack: int) -> Span:
        callers, _ = key = key_of(stack)
        is_cut = index.rootless[index.path_of[stack]] and index.innermost[stack] is not None
        if is_cut and (key == _ROOT or key not in spans):
            return likeliest.get(key[1], likeliest[None])
        while key not in spans:  # as for a call that began before the recording
            key = (callers, callers[-1]) if callers else _ROOT
            callers = callers[:-1]
        return spans[key]

    for site in seen.sites:
        if site.method not in seen.measured:
            span_at(site.stack).hot_sites.append(site)
    for sample in seen.samples:
        span_at(sample.stack).samples.append(sample)
    return spans.pop(_ROOT), list(spans.values())


def _likelihood(span: Span) -> tuple[bool, int]:
    return span.is_shared, span.clocks[0]
