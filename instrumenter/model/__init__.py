"""The raw observations of a profile: a typed row for each table of docs/internals/file-format.md.

The annotations are also what the reader checks. A column that is missing or null takes its field's
default, and a field with no default is required.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict, TypeVar

from instrumenter.model.columns import Table, typed_rows

RowT = TypeVar("RowT", bound=tuple[Any, ...])

TRUNCATED = "[truncated]"
OVERFLOW = "[overflow]"
UNATTRIBUTED = "[unattributed]"
UNSAMPLED = "[unsampled]"
OUTSIDE = "[outside]"
WRENCH = "[wrench]"
HANDED_OFF = "[handed off]"  # above it is the call that submitted the work, on another thread
NO_CORE = "[waiting for a core]"
NATIVE_CODE = -3  # the line of a frame that is C, C++ or the kernel's

# The tables whose rows are of one thread, and whose figures add up.
THREAD_TOTALS = (
    "tallies",
    "sites",
    "samples",
    "allocations",
    "allocation_sites",
    "allocation_samples",
    "arrays",
    "array_sites",
    "thread_starts",
)
CHANGES = "_changes"  # ends the name of the table that holds the changes of another, by interval
MERGE_NOTE = "merge"  # the kind of a note about all the JVMs, which the first one carries


class Recording(TypedDict):
    """One JVM. The reader fills in every key, and keeps those that it does not know."""

    id: str | None
    host: str | None
    pid: int | None
    command: str | None
    cpus: int | None
    jvm: dict[str, Any]
    origin: str | None
    started_ms: int | None
    duration_ns: int | None
    state: str | None
    config: dict[str, Any]
    allocated_bytes: int | None
    allocated_bytes_estimated: bool | None
    counts_arrays: bool | None
    counts_thread_starts: bool | None
    heap: dict[str, Any]
    probes: dict[str, Any]
    cost: dict[str, Any]
    sampling: dict[str, Any] | None
    memory: dict[str, Any]
    patterns: list[dict[str, Any]]
    loaded_classes: list[str]
    unmatched_entry_points: list[str]
    own_packages: list[str]
    notes: list[dict[str, Any]]
    errors: list[Any]


class Thread(NamedTuple):
    recording: int
    id: int | None = None
    name: str = ""
    members: int = 1
    virtual: bool = False
    cpu_ns: int | None = None
    wall_ns: int | None = None


class Method(NamedTuple):
    class_name: str
    name: str = ""
    descriptor: str = ""
    loader: str | None = None
    status: str = "instrumented"
    reason: str | None = None


class Frame(NamedTuple):
    class_name: str
    name: str
    file: str | None = None
    line: int = -1
    method: int | None = None


class Stack(NamedTuple):
    parent: int | None
    frame: int


class Tally(NamedTuple):
    thread: int
    method: int
    calls: int
    thrown: int | None = None
    measured: int = 0
    wall_ns: int | None = None
    cpu_ns: int | None = None
    probe_ns: int = 0  # version 1 took this much out of the times


class Site(NamedTuple):
    thread: int
    method: int
    stack: int
    measured: int = 0
    wall_ns: int = 0
    cpu_ns: int | None = None
    own_wall_ns: int = 0
    own_cpu_ns: int | None = None
    shared_wall_ns: int = 0
    shared_cpu_ns: int | None = None
    walks: int = 0
    weight: int = 0
    probe_wall_ns: int = 0
    probe_cpu_ns: int | None = None


class Sample(NamedTuple):
    thread: int
    stack: int
    count: int  # type: ignore[assignment]  # hides tuple.count
    cpu_ns: int = 0
    running_ns: int = 0
    waiting_ns: int = 0


class Latency(NamedTuple):
    recording: int
    method: int
    timed: int
    max_ns: int
    buckets: list[int]


class SlowCall(NamedTuple):
    thread: int
    method: int
    stack: int | None = None
    entry_ns: int | None = None
    exit_ns: int | None = None
    wall_ns: int | None = None
    cpu_ns: int | None = None
    thrown: bool = False
    running: bool = False
    route: str | None = None


class Class(NamedTuple):
    name: str
    loader: str | None = None
    size: int | None = None


class Allocation(NamedTuple):
    thread: int
    class_ref: int
    count: int  # type: ignore[assignment]


class AllocationSite(NamedTuple):
    thread: int
    class_ref: int
    stack: int
    measured: int = 0
    weight: int = 0


class AllocationSample(NamedTuple):
    thread: int
    class_ref: int
    stack: int | None
    count: int  # type: ignore[assignment]
    bytes: int


class Arrays(NamedTuple):
    thread: int
    class_ref: int
    stack: int | None
    count: int  # type: ignore[assignment]
    bytes: int


class ThreadStarts(NamedTuple):
    thread: int
    class_ref: int
    stack: int | None
    count: int  # type: ignore[assignment]


class Interval(NamedTuple):
    recording: int
    start_ns: int
    end_ns: int


ROW_TYPES: dict[str, Any] = {
    "intervals": Interval,
    "threads": Thread,
    "methods": Method,
    "frames": Frame,
    "stacks": Stack,
    "tallies": Tally,
    "sites": Site,
    "samples": Sample,
    "latencies": Latency,
    "slow_calls": SlowCall,
    "classes": Class,
    "allocations": Allocation,
    "allocation_sites": AllocationSite,
    "allocation_samples": AllocationSample,
    "arrays": Arrays,
    "array_sites": Arrays,
    "thread_starts": ThreadStarts,
}


@dataclass(repr=False)
class ProfileData:
    """The recordings and tables of one file. Tables without a field here are in `other`."""

    recordings: list[Recording] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    latencies: list[Latency] = field(default_factory=list)
    slow_calls: list[SlowCall] = field(default_factory=list)
    classes: list[Class] = field(default_factory=list)
    allocations: list[Allocation] = field(default_factory=list)
    allocation_sites: list[AllocationSite] = field(default_factory=list)
    allocation_samples: list[AllocationSample] = field(default_factory=list)
    arrays: list[Arrays] = field(default_factory=list)
    array_sites: list[Arrays] = field(default_factory=list)
    thread_starts: list[ThreadStarts] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)
    other: dict[str, Table] = field(default_factory=dict)

    def table(self, name: str, row_type: type[RowT]) -> list[RowT]:
        """A table of `other` as rows of a NamedTuple, checked against its annotations.

        A missing table is empty. Raises MalformedError if a value has the wrong type.
        """
        return typed_rows(name, self.other[name], row_type) if name in self.other else []

    def tables(self) -> dict[str, Table]:
        """Every table under its name in the file. The rows are shared, not copied."""
        known = {
            name: Table.of(row_type, getattr(self, name)) for name, row_type in ROW_TYPES.items()
        }
        return known | self.other

    def frames_of(self, stack: int | None) -> list[int]:
        """The indexes of a stack's frames, innermost first."""
        frames = []
        while stack is not None:
            stack, frame = self.stacks[stack]
            frames.append(frame)
        return frames


_PRIMITIVES = {
    "B": "byte",
    "C": "char",
    "D": "double",
    "F": "float",
    "I": "int",
    "J": "long",
    "S": "short",
    "Z": "boolean",
}


def _types_in(descriptors: str) -> list[str]:
    types = []
    dimensions = position = 0
    while position < len(descriptors):
        code = descriptors[position]
        position += 1
        if code == "[":
            dimensions += 1
            continue
        name = _PRIMITIVES.get(code, code)
        if code == "L":
            end = descriptors.find(";", position)
            end = len(descriptors) if end < 0 else end
            name, position = descriptors[position:end].replace("/", "."), end + 1
        types.append(name + "[]" * dimensions)
        dimensions = 0
    return types


def class_name(name: str) -> str:
    """A class as Java source writes it: `[I` is `int[]`. A marker such as `[overflow]` stays."""
    return "".join(_types_in(name)) if name.startswith("[") and name[-1] != "]" else name


def method_name(method: Method) -> str:
    """`com.example.Cart.add(java.lang.String, int[])`, or the class if the row stands for one."""
    if not method.name:
        return method.class_name
    return f"{method.class_name}.{method.name}({_parameters(method.descriptor)})"


@lru_cache(maxsize=4096)
def _parameters(descriptor: str) -> str:
    return ", ".join(_types_in(descriptor[1:].rpartition(")")[0]))


def frame_name(frame: Frame) -> str:
    """`com.example.Cart.add(Cart.java:41)`, or a marker such as `[truncated]`."""
    if not frame.class_name:
        return frame.name
    if frame.line == NATIVE_CODE:
        return f"{frame.name} [{frame.class_name}]"
    place = "Native Method" if frame.line == -2 else frame.file or "Unknown Source"
    if frame.line >= 0:
        place += f":{frame.line}"
    return f"{frame.class_name}.{frame.name}({place})"
