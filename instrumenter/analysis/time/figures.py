"""The leaves of the tree of time, and the sums that views make of them.

`thread`, `method` and `stack` index the profile's tables. A figure of None is unknown, and
`estimated` names the fields that rest on samples.
"""

from dataclasses import dataclass

from instrumenter.model import UNATTRIBUTED, WRENCH

Subject = int | str  # a method, or a marker that has a row of its own


@dataclass(slots=True)
class SelfTime:
    """Time at one stack itself, or in `marker` just below it. A thread's add up to its total."""

    thread: int
    stack: int | None
    method: int | None  # the innermost included one
    marker: str | None
    wall_ns: int
    cpu_ns: int | None
    estimated: bool  # samples chose the method, and not only the place below it
    samples: int = 0
    has_line: bool = False  # a sample found it there; a timed call's own line is only its first
    bounded: bool = True  # it is part of a measured call

    @property
    def subject(self) -> Subject | None:
        """Whose self time it is. None for time outside the included methods."""
        if self.marker == UNATTRIBUTED or (self.marker == WRENCH and self.method is not None):
            return self.marker
        return self.method

    @property
    def plain_marker(self) -> str | None:
        """Its marker, unless that counts as the included method's own time."""
        return self.marker if self.marker in (UNATTRIBUTED, WRENCH) else None


@dataclass(slots=True)
class MethodFigures:
    """One method, or marker, on one thread."""

    thread: int
    method: Subject
    calls: int | None = None
    thrown: int | None = None
    wall_ns: int | None = None
    self_wall_ns: int | None = None
    cpu_ns: int | None = None
    self_cpu_ns: int | None = None
    estimated: frozenset[str] = frozenset()
    samples: int = 0
    probe_ns: int = 0  # the part of `wall_ns` that is [wrench]
    idle_ns: int = 0  # the part of `self_wall_ns` that was a wait for work
    hot_and_flat: bool = False  # too hot to time, and never seen to call itself
    lacks_callees: bool = False  # some of its thread's stacks have lost their callers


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
