"""The file that a recording goes to."""

import itertools
import os
import re
import tempfile
import time
from pathlib import Path

from instrumenter.errors import WrenchError


class Destination:
    """A writable path that knows what it held before."""

    def __init__(self, requested: str | os.PathLike[str] | None, name: str) -> None:
        """With no file requested, a new one in the folder is named by `name` and the time."""
        self.path = Path(requested or ".")
        self._earlier: bytes | None = None
        try:
            if self.path.is_dir() or os.fspath(requested or "").endswith(("/", os.sep)):
                self.path = _reserve_dated_file(self.path, name)
            else:
                tempfile.TemporaryFile(dir=self.real_path.parent).close()
                self._earlier = _earlier_profile(self.path)
        except OSError as error:
            raise WrenchError(
                f"cannot write the profile to {self.path.absolute()}: {error.strerror}. "
                "Give -o a path in a folder that exists and is writable."
            ) from None

    @property
    def real_path(self) -> Path:
        """What the agent replaces: a link's target, wherever the application runs."""
        return Path(os.path.realpath(self.path))

    def was_written(self) -> bool:
        try:
            size = self.path.stat().st_size
            earlier = self._earlier or b""
            return size > 0 and (size != len(earlier) or self.path.read_bytes() != earlier)
        except OSError:
            return False

    def restore(self) -> None:
        """Leave the path as it was found."""
        if self._earlier is None:
            self.real_path.unlink(missing_ok=True)
        elif self.was_written():
            self.path.write_bytes(self._earlier)


def _reserve_dated_file(folder: Path, name: str) -> Path:
    stem = re.sub(r"[^\w.-]", "_", name)[:60] + time.strftime("-%Y%m%d-%H%M%S")
    suffixes = itertools.count(2)
    path = folder / f"{stem}.wrench"
    while True:
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            path = folder / f"{stem}-{next(suffixes)}.wrench"


def _earlier_profile(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if path.is_file():
        with path.open("r+b") as file:
            if path.suffix == ".wrench" or _starts_like_a_profile(file.read(1024)):
                file.seek(0)
                return file.read()
    raise WrenchError(f"{path} exists and is no profile, so it stays. Give -o another path.")


def _starts_like_a_profile(head: bytes) -> bool:
    import zlib

    try:
        return not head or zlib.decompressobj(31).decompress(head).startswith(b'{"format":"wrench"')
    except zlib.error:
        return False
