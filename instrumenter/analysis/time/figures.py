"""What attribution makes of a profile's raw tables: the figures that every view adds up.

`thread`, `method`, `stack` and `class_ref` index the profile's tables. A figure of None is unknown,
and `estimated` names the fields that rest on samples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property


@dataclass(slots=True)
class MethodFigures:
    """One method on one thread. `method` is None for the time that no sample explains."""

    thread: int
    method: int | None
    calls: int | None
    thrown: int | None
    wall_ns: int | None
    self_wall_ns: int | None
    cpu_ns: int | None
    self_cpu_ns: int | None
    estimated: frozenset[str]
    samples: int = 0
    probe_ns: int = 0
    hot_and_flat: bool = False  # too hot to time, and never seen to call itself
    sampled_probe_ns: int = 0  # the part of probe_ns that the measured latencies still hold
    unbounded_ns: int = 0  # self time under no measured call, which moves the sum of all


@dataclass(slots=True)
class SiteFigures:
    """One stack that reached a method, with its callees' time. No stack: none was walked."""

    thread: int
    method: int
    stack: int | None
    calls: int | None
    wall_ns: int | None
    cpu_ns: int | None
    estimated: frozenset[str]


@dataclass(slots=True)
class StackTime:
    """Self time at one stack; a thread's rows add up to the self times of its methods.

    `method` is the innermost included method, which a sampled stack may go on below. It is None for
    unattributed time, whose stack is then the call that it was spent under, if that is known.
    """

    thread: int
    method: int | None
    stack: int | None
    wall_ns: int
    cpu_ns: int | None
    estimated: bool


class Attribution:
    """Sharing out the sites of hot methods is slow, so it waits until a view asks for them."""

    def __init__(
        self,
        methods: list[MethodFigures],
        sites: list[SiteFigures],
        self_times: list[StackTime],
    ) -> None:
        self.methods = methods
        self.self_times = self_times
        self.ready_sites = sites
        self.pending_sites: list[Callable[[], list[SiteFigures]]] = []

    @cached_property
    def sites(self) -> list[SiteFigures]:
        return self.ready_sites + [site for make in self.pending_sites for site in make()]
