"""Files that root makes for another user's JVM."""

import contextlib
import ctypes
import os
from collections.abc import Iterator

Owner = tuple[int, int] | None


@contextlib.contextmanager
def files_of(owner: Owner) -> Iterator[None]:
    """On Linux, this thread alone uses files as that user and group. None changes nothing.

    What it makes is then theirs, and no link of theirs can lead it to a file of root's.
    """
    if owner is None:
        yield
        return
    libc = ctypes.CDLL(None)
    libc.setfsgid(owner[1])
    libc.setfsuid(owner[0])
    try:
        yield
    finally:
        libc.setfsuid(os.geteuid())
        libc.setfsgid(os.getegid())
