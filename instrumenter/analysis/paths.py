"""Numbers each distinct sequence of names, so that stacks which read alike become one."""

from collections.abc import Hashable, Sequence
from typing import Generic, Protocol, TypeVar

from instrumenter.model import Stack

Name = TypeVar("Name", bound=Hashable)


class HasStacks(Protocol):
    stacks: list[Stack]


class PathTable(Generic[Name]):
    """Path 0 is the empty one, and a path's number is above its parent's."""

    def __init__(self, root: Name) -> None:
        self.steps: list[tuple[int, Name]] = [(0, root)]  # the parent path and the last name
        self._numbers: dict[tuple[int, Name], int] = {}

    def child(self, parent: int, name: Name) -> int:
        step = parent, name
        path = self._numbers.setdefault(step, len(self.steps))
        if path == len(self.steps):
            self.steps.append(step)
        return path

    def of_stacks(
        self, data: HasStacks, frame_names: Sequence[Name | None], restart: Name | None = None
    ) -> list[int]:
        """The path of each stack, without the frames named None, and from below `restart`."""
        paths: list[int] = []
        for parent, frame in data.stacks:
            above, name = 0 if parent is None else paths[parent], frame_names[frame]
            paths.append(
                above if name is None else 0 if name == restart else self.child(above, name)
            )
        return paths

    def names(self, path: int) -> list[Name]:
        """Outermost first."""
        names = []
        while path:
            path, name = self.steps[path]
            names.append(name)
        return names[::-1]
