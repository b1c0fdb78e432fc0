"""A profile's data together with all that has been computed from it."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar

from instrumenter.analysis.names import ReadableNames
from instrumenter.analysis.query import Query, searcher
from instrumenter.errors import WrenchError
from instrumenter.model import (
    TRUNCATED,
    UNSAMPLED,
    ProfileData,
    Recording,
    RowT,
    class_name,
    frame_name,
    method_name,
)
from instrumenter.model.columns import MalformedError
from instrumenter.model.routes import KeptRequest

T = TypeVar("T")


class Analysis:
    """What views and reports read: a whole profile, or the part that some of its JVMs recorded.

    A part shares the whole's threads, methods, frames, stacks and classes, so an index means the
    same in both. Its `jvms` and `thread_indexes` say which recordings and threads are its own.
    """

    def __init__(self, data: ProfileData, path: str | None = None) -> None:
        self.data = data
        self.path = path
        self.read_with: tuple[str, ...] = ()  # the options that another command on `path` needs
        self.whole: Analysis = self
        self.jvms: list[int] = list(range(len(data.recordings)))
        self.thread_indexes: Iterable[int] = range(len(data.threads))
        self.window: tuple[int, int] | None = None  # if it holds only that part of the time
        self.routes: tuple[str, ...] | None = None  # if it holds only the work done for these
        self.request: KeptRequest | None = None  # or for this one of their requests
        self.shows_library_allocations = True
        self._results: dict[object, Any] = {}

    @property
    def recordings(self) -> list[Recording]:
        """For each JVM: its process, command, config, duration and notes."""
        return [self.data.recordings[jvm] for jvm in self.jvms]

    @property
    def modes(self) -> set[str]:
        return {recording["config"].get("mode") or "adaptive" for recording in self.recordings}

    def once(self, compute: "Callable[[Analysis], T]") -> T:
        """The result of `compute(self)`, which is kept for later calls."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result

    def table(self, name: str, row_type: type[RowT]) -> list[RowT]:
        """A table that the model has no field for, as checked rows of the NamedTuple `row_type`."""
        if (name, row_type) not in self._results:
            try:
                self._results[name, row_type] = self.data.table(name, row_type)
            except MalformedError as error:
                raise WrenchError(
                    f"{self.path or 'The profile'} is corrupt: {error}. Record it again."
                ) from None
        rows: list[RowT] = self._results[name, row_type]
        return rows

    def threads(self, query: Query) -> set[int]:
        """The indexes of the threads that `--thread` keeps."""
        keeps, threads = searcher(query.thread, "--thread"), self.data.threads
        return {index for index in self.thread_indexes if keeps(threads[index].name)}

    @property
    def names(self) -> ReadableNames:
        return self.whole.once(_readable_names)

    def matcher(self, query: Query) -> Callable[[str | None], bool]:
        """The test of `--match`, which finds a name as the JVM or as a table writes it."""
        if query.match is None:
            return lambda _: True
        search, readable = searcher(query.match, "--match"), self.names.readable
        known: dict[str | None, bool] = {None: False}

        def matches(name: str | None) -> bool:
            if name is not None and name not in known:
                known[name] = search(name) or search(readable(name))
            return known[name]

        return matches

    @cached_property
    def method_names(self) -> list[str]:
        if self.whole is not self:
            return self.whole.method_names
        return list(map(method_name, self.data.methods))

    @cached_property
    def class_names(self) -> list[str]:
        if self.whole is not self:
            return self.whole.class_names
        return [class_name(made.name) for made in self.data.classes]

    def method_label(self, method: int | str) -> str:
        return method if isinstance(method, str) else self.method_names[method]

    @cached_property
    def same_method(self) -> list[int]:
        """For each method, the first row of it: merged JVMs may each give it another status."""
        if self.whole is not self:
            return self.whole.same_method
        first: dict[tuple[Any, ...], int] = {}
        return [first.setdefault(row[:4], index) for index, row in enumerate(self.data.methods)]

    @property
    def frame_names(self) -> list[str]:
        return self.whole.once(_frame_names)

    def stack(self, index: int | None) -> list[str]:
        """The frames of a stack, innermost first, as far as its cut."""
        if index is None:
            return [UNSAMPLED]
        names = self.frame_names
        frames = [names[frame] for frame in self.data.frames_of(index)]
        return frames[: frames.index(TRUNCATED) + 1] if TRUNCATED in frames else frames

    def jvm_label(self, jvm: int) -> str:
        """`host:pid`, numbered if several recordings share it."""
        return self.whole.once(_jvm_labels)[jvm]


def _readable_names(profile: Analysis) -> ReadableNames:
    return ReadableNames(profile.data)


def _frame_names(profile: Analysis) -> list[str]:
    # Samples name no file, but a walked frame of the same class may.
    files = {frame.class_name: frame.file for frame in profile.data.frames if frame.file}
    return [
        frame_name(frame if frame.file else frame._replace(file=files.get(frame.class_name)))
        for frame in profile.data.frames
    ]


def _jvm_labels(profile: Analysis) -> list[str]:
    labels = []
    seen: Counter[str] = Counter()
    for recording in profile.data.recordings:
        label = ":".join(str(part) for part in (recording["host"], recording["pid"]) if part)
        seen[label] += 1
        labels.append(label if label and seen[label] == 1 else f"{label}#{seen[label]}")
    return labels
