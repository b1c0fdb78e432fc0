"""Numbers the names and stacks that a page shows, so that it holds each of them once."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.paths import PathTable
from instrumenter.views.cells import printable


class Catalog:
    def __init__(self, profile: Analysis) -> None:
        self._readable = profile.names.readable
        self._twins = _in_several_loaders(profile)
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self._stacks: PathTable[int] = PathTable(0)
        self._paths: defaultdict[Analysis, dict[int | None, int]] = defaultdict(lambda: {None: 0})
        self._frames: defaultdict[Analysis, dict[int, int]] = defaultdict(dict)
        self._included_frames: set[int] = set()

    def name(self, name: str, loader: str | None = None) -> int:
        """The number of a method, class or frame. Its loader shows only if that tells two apart."""
        key = f"{name} [{loader}]" if loader and name in self._twins else name
        number = self._numbers.get(key)
        if number is None:
            number = self._numbers[key] = len(self._names)
            self._names.append(printable(self._readable(name) + key[len(name) :]))
        return number

    def stack(self, profile: Analysis, stack: int | Sequence[str] | None) -> int:
        """The number of a row of `profile`'s stacks, or of frames listed from the innermost."""
        if stack is None or isinstance(stack, int):
            return self._recorded_stack(profile.whole, stack)
        path = 0
        for frame in reversed(stack):
            path = self._stacks.child(path, self.name(frame))
        return path

    def without_line(self, stack: int) -> int:
        """The same stack, with no line in its innermost frame."""
        parent, frame = self._stacks.steps[stack]
        bare = self.name(re.sub(r":\d+\)$", ")", self._names[frame]))
        if frame in self._included_frames:
            self._included_frames.add(bare)
        return self._stacks.child(parent, bare)

    def sections(self) -> dict[str, object]:
        """To be called last. Stack 0 is the empty one."""
        parents, frames = zip(*self._stacks.steps, strict=True)
        stacks = {"parents": parents, "frames": frames, "included": sorted(self._included_frames)}
        return {"names": self._names, "stacks": stacks}

    def _recorded_stack(self, profile: Analysis, stack: int | None) -> int:
        paths, frames, data = self._paths[profile], self._frames[profile], profile.data
        new = []
        while stack is not None and stack not in paths:
            new.append(stack)
            stack = data.stacks[stack].parent
        path = paths[stack]
        for stack in reversed(new):
            frame = data.stacks[stack].frame
            if frame not in frames:
                frames[frame] = self.name(profile.frame_names[frame])
                if data.frames[frame].method is not None:
                    self._included_frames.add(frames[frame])
            path = paths[stack] = self._stacks.child(path, frames[frame])
        return path


def _in_several_loaders(profile: Analysis) -> set[str]:
    data = profile.data
    loaders = {
        *zip(profile.method_names, (method.loader for method in data.methods), strict=True),
        *zip(profile.class_names, (made.loader for made in data.classes), strict=True),
    }
    known = Counter(name for name, loader in loaders if loader)  # a sample does not name one
    return {name for name, count in known.items() if count > 1}
