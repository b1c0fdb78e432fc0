"""Finds the source files of classes in the folders and jars that `--source` names."""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from instrumenter.errors import WrenchError

LARGEST_FILE_BYTES = 8 << 20

_Read = Callable[[], bytes]


class Sources:
    def __init__(self, places: Iterable[str]) -> None:
        self._files: defaultdict[str, list[tuple[str, _Read]]] = defaultdict(list)
        self._lines: dict[str, list[bytes]] = {}
        for place in places:
            for path, read in _listing(place):
                self._files[path.rpartition("/")[2]].append((path, read))

    def line(self, class_name: str, file: str | None, number: int) -> str | None:
        """None if the file is not there, or is not told apart from others of its name."""
        file = file or self._named_after(class_name)
        wanted = "/".join(["", *class_name.split(".")[:-1], file or ""])
        if wanted not in self._lines:
            named = self._files.get(file or "", [])
            # Kotlin and Scala let a file lie outside its package's folder.
            found = [read for path, read in named if path.endswith(wanted)]
            found = found or [read for _, read in named if len(named) == 1]
            try:
                self._lines[wanted] = found[0]().splitlines() if found else []
            except (OSError, zipfile.BadZipFile) as error:
                raise WrenchError(f"--source: cannot read {file}: {error}.") from None
        lines = self._lines[wanted]
        if not 0 < number <= len(lines):
            return None
        return lines[number - 1].decode("utf-8-sig", errors="replace").expandtabs(4).strip()

    def _named_after(self, class_name: str) -> str | None:
        """A sampler does not tell a class's file, but Java names it after the outermost class."""
        outermost = class_name.rpartition(".")[2].partition("$")[0]
        names = (outermost + ending for ending in (".java", ".kt", ".scala", ".groovy"))
        return next((name for name in names if name in self._files), None)


def _listing(place: str) -> Iterator[tuple[str, _Read]]:
    if os.path.isdir(place):
        for folder, below, names in os.walk(os.path.abspath(place)):
            below[:] = sorted(name for name in below if not name.startswith("."))
            for path in (Path(folder, name) for name in names):
                yield path.as_posix(), partial(_start_of, partial(io.FileIO, path))
        return
    try:
        jar = zipfile.ZipFile(place)
    except (OSError, zipfile.BadZipFile):
        raise WrenchError(
            f"--source {place} is neither a folder nor a jar. Name one that holds the sources, "
            "such as src/main/java."
        ) from None
    for name in jar.namelist():
        yield f"{place}/{name}", partial(_start_of, partial(jar.open, name))


def _start_of(opener: Callable[[], IO[bytes]]) -> bytes:
    with opener() as file:
        return file.read(LARGEST_FILE_BYTES)
