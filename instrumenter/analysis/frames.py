"""Which frames of each stack a report shows: the choices of `--frames`."""

from collections.abc import Callable
from functools import cached_property

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.names import generated_kind
from instrumenter.analysis.paths import PathTable
from instrumenter.model import HANDED_OFF, NATIVE_CODE, Frame, Stack, frame_name

# An export's own default: a stack down to its innermost included frame.
CALLERS = "callers"

JDK_PACKAGES = ("java.", "jdk.", "sun.", "com.sun.")
_REFLECTION = (
    "java.lang.reflect.",
    "java.lang.invoke.",
    "jdk.internal.reflect.",
    "sun.reflect.",
)


class ShownStacks:
    """A table of stacks like the profile's, and for each of the profile's the one that shows it."""

    def __init__(self, profile: Analysis, stacks: list[Stack], of: list[int | None]) -> None:
        self._profile = profile
        self.stacks, self.of = stacks, of

    def frames_of(self, stack: int | None) -> list[int]:
        """Innermost first."""
        frames = []
        while stack is not None:
            stack, frame = self.stacks[stack]
            frames.append(frame)
        return frames

    @cached_property
    def paths(self) -> tuple[PathTable[int | str], list[int]]:
        """Paths of included methods and of other functions' names, and each of the profile's."""
        return self._paths(HANDED_OFF)

    @cached_property
    def joined(self) -> tuple[PathTable[int | str], list[int]]:
        """The same, with handed-off work below the call that submitted it."""
        return self._paths(None)

    def _paths(self, restart: str | None) -> tuple[PathTable[int | str], list[int]]:
        profile = self._profile
        keys = [
            name if frame.method is None else profile.same_method[frame.method]
            for frame, name in zip(profile.data.frames, profile.once(function_names), strict=True)
        ]
        paths: PathTable[int | str] = PathTable("")
        path_of = paths.of_stacks(self, [_with_brackets(key) for key in keys], restart)
        return paths, [0 if stack is None else path_of[stack] for stack in self.of]


def shown_stacks(profile: Analysis, frames: str) -> ShownStacks:
    return profile.whole.once(_CHOICES[frames])


def function_names(profile: Analysis) -> list[str]:
    """For each frame, its method: with parameters if it is included, so overloads stay apart."""
    return [
        profile.method_names[frame.method]
        if frame.method is not None
        else frame_name(frame)
        if frame.line == NATIVE_CODE or not frame.class_name
        else f"{frame.class_name}.{frame.name}"
        for frame in profile.data.frames
    ]


def source_files(profile: Analysis) -> dict[str, str]:
    """The file of each class. Samples name none, but a walked frame of the same class may."""
    return {frame.class_name: frame.file for frame in profile.data.frames if frame.file}


def is_plumbing(class_name: str) -> bool:
    """Proxies, reflection and the classes of lambdas."""
    return class_name.startswith(_REFLECTION) or generated_kind(class_name) is not None


def _with_brackets(key: int | str) -> int | str:
    """They let a name be read as a method's, although its parameters are unknown."""
    return key if isinstance(key, int) or key.endswith("]") else f"{key}(…)"


def _is_kept(frame: Frame) -> bool:
    return frame.method is not None or not frame.class_name


def _all(profile: Analysis) -> ShownStacks:
    return ShownStacks(profile, profile.data.stacks, list(range(len(profile.data.stacks))))


def _callers(profile: Analysis) -> ShownStacks:
    kept = list(map(_is_kept, profile.data.frames))
    of: list[int | None] = []
    for stack, (parent, frame) in enumerate(profile.data.stacks):
        of.append(stack if kept[frame] or parent is None else of[parent])
    return ShownStacks(profile, profile.data.stacks, of)


def _included(profile: Analysis) -> ShownStacks:
    paths: PathTable[int] = PathTable(0)
    kept = [index if _is_kept(frame) else None for index, frame in enumerate(profile.data.frames)]
    return _of_paths(profile, paths, paths.of_stacks(profile.data, kept))


def _folded(profile: Analysis) -> ShownStacks:
    """Each run of library frames is its first. After a proxy, that is the proxy's target."""
    frames = profile.data.frames
    hidden = [is_plumbing(frame.class_name) for frame in frames]
    proxies = [
        is_hidden and (generated_kind(frame.class_name) or "").endswith(("proxy", "mock"))
        for frame, is_hidden in zip(frames, hidden, strict=True)
    ]
    paths: PathTable[int] = PathTable(0)
    # For each stack: its path, the path above its last run, and the method that a proxy stands for.
    states: list[tuple[int, int, str | None]] = []
    for parent, index in profile.data.stacks:
        path, above, awaited = (0, 0, None) if parent is None else states[parent]
        frame = frames[index]
        if hidden[index]:
            awaited = frame.name if proxies[index] and path == above else awaited
        elif _is_kept(frame):
            path = above = paths.child(above if frame.name == awaited else path, index)
            awaited = None
        elif path == above:
            path, awaited = paths.child(above, index), None if frame.name == awaited else awaited
        elif frame.name == awaited:
            path, awaited = paths.child(above, index), None
        states.append((path, above, awaited))
    return _of_paths(profile, paths, [path for path, _, _ in states])


def _of_paths(profile: Analysis, paths: PathTable[int], path_of: list[int]) -> ShownStacks:
    stacks = [Stack(parent - 1 if parent else None, frame) for parent, frame in paths.steps[1:]]
    return ShownStacks(profile, stacks, [path - 1 if path else None for path in path_of])


_CHOICES: dict[str, Callable[[Analysis], ShownStacks]] = {
    "all": _all,
    "included": _included,
    "folded": _folded,
    CALLERS: _callers,
}
