"""A folder into which many JVMs write their profiles."""

import itertools
import os
import re
import tempfile
import time
from pathlib import Path

from instrumenter.errors import WrenchError


class ProfileFolder:
    """A writable folder that knows which profiles it held before."""

    def __init__(self, requested: str | os.PathLike[str] | None, name: str) -> None:
        """With none requested, a new one here is named by `name` and the time."""
        self.path = Path(requested or ".")
        if self.path.suffix == ".wrench" and not self.path.is_dir():
            raise WrenchError(
                f"each JVM writes a profile of its own, so {self.path} must be a folder. Name one, "
                f"and join the profiles afterwards with `wrench merge FOLDER -o {self.path}`."
            )
        try:
            self._is_new = not (requested and self.path.exists())
            if requested:
                self.path.mkdir(parents=True, exist_ok=True)
            else:
                self.path = _new_dated_folder(name)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise WrenchError(
                f"cannot write profiles into {self.path.absolute()}: {cause}. "
                "Name a folder that is writable."
            ) from None
        self.earlier = self._profiles()

    def new_profiles(self) -> list[Path]:
        return sorted(self._profiles() - self.earlier)

    def unfinished_java_8(self) -> list[int]:
        """The processes whose recording, HOST-PID-UNIQUE.wrench.jfr, is not yet written."""
        empty = (path.name for path in self.new_profiles() if not path.stat().st_size)
        found = (re.search(r"-(\d+)-\w+\.wrench\.jfr$", name) for name in empty)
        return [int(each[1]) for each in found if each]

    def abandon(self) -> None:
        if self._is_new:
            self.path.rmdir()

    def _profiles(self) -> set[Path]:
        return {*self.path.glob("*.wrench"), *self.path.glob("*.wrench.jfr")}


def _new_dated_folder(name: str) -> Path:
    stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:60] + time.strftime("-%Y%m%d-%H%M%S")
    folder, suffixes = Path(stem), itertools.count(2)
    while True:
        try:
            folder.mkdir()
            return folder
        except FileExistsError:
            folder = Path(f"{stem}-{next(suffixes)}")
