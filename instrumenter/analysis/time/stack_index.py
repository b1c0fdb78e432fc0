"""What is known of each stack, whatever its thread. Parents come first, so each is one pass."""

from functools import cached_property

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.paths import PathTable
from instrumenter.analysis.time.figures import Subject
from instrumenter.model import HANDED_OFF, OVERFLOW, TRUNCATED


def stack_index(profile: Analysis) -> "StackIndex":
    return profile.whole.once(StackIndex)


class StackIndex:
    def __init__(self, profile: Analysis) -> None:
        self._data = data = profile.data
        keys: list[Subject | None] = []
        for frame in data.frames:
            if frame.name in (TRUNCATED, OVERFLOW, HANDED_OFF) and not frame.class_name:
                keys.append(frame.name)
            elif frame.method is None or data.methods[frame.method].status == "skipped":
                keys.append(None)
            else:
                keys.append(profile.same_method[frame.method])
        methods = [frame.method for frame in data.frames]
        self.methods_at = [methods[frame] for _, frame in data.stacks]
        self.paths: PathTable[Subject] = PathTable("")
        # A thread's time is its own, so here a stack ends where its work was handed off.
        self.parents = [None if keys[at] == HANDED_OFF else parent for parent, at in data.stacks]
        self.path_of = self.paths.of_stacks(data, keys, HANDED_OFF)  # of included methods and cuts
        self._keys = keys

    @cached_property
    def joined(self) -> tuple[PathTable[Subject], list[int]]:
        """The same paths, with handed-off work below the call that submitted it."""
        paths: PathTable[Subject] = PathTable("")
        return paths, paths.of_stacks(self._data, self._keys)

    @cached_property
    def innermost(self) -> list[int | None]:
        """For each stack, its innermost included method."""
        found: list[int | None] = []
        for parent, method in zip(self.parents, self.methods_at, strict=True):
            found.append(method if method is not None or parent is None else found[parent])
        return found

    @cached_property
    def rootless(self) -> list[bool]:
        """For each path, whether its outermost frames are unknown."""
        found = [False]
        for parent, name in self.paths.steps[1:]:
            found.append(found[parent] if parent else isinstance(name, str))
        return found

    @cached_property
    def recursive(self) -> set[int]:
        return repeating(self.paths)

    def split_marker(self, stack: int) -> tuple[int | None, str | None]:
        """The stack without a last frame such as [gc], and that frame."""
        parent, index = self._data.stacks[stack]
        frame = self._data.frames[index]
        if frame.class_name or parent is None or frame.name in (TRUNCATED, OVERFLOW):
            return stack, None
        return parent, frame.name


def repeating(paths: PathTable[Subject]) -> set[int]:
    """The paths whose last name is also further out."""
    steps = paths.steps
    # Numbered depth first, each path is followed by all that lie below it.
    sizes = [1] * len(steps)
    for path in range(len(steps) - 1, 0, -1):
        sizes[steps[path][0]] += sizes[path]
    in_order, next_below = [0] * len(steps), [1] * len(steps)
    for path in range(1, len(steps)):
        parent = steps[path][0]
        place = next_below[parent]
        in_order[place] = path
        next_below[parent], next_below[path] = place + sizes[path], place + 1
    found = set()
    open_until: dict[Subject, int] = {}
    for place, path in enumerate(in_order):
        name = steps[path][1]
        if place < open_until.get(name, 0):
            found.add(path)
        else:
            open_until[name] = place + sizes[path]
    return found
