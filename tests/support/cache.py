"""Folders that are built once and shared between test processes."""

import atexit
import functools
import hashlib
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
_CACHE = ROOT / "target" / "test-cache"


def cached_folder(name, key, build):
    """The folder that `build(folder)` filled for this `key`, whose repr must be stable."""
    folder = _CACHE / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}"
    if not folder.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with tempfile.TemporaryDirectory(dir=_CACHE) as parent:
                    unfinished = Path(parent, "unfinished")
                    unfinished.mkdir()
                    build(unfinished)
                    unfinished.rename(folder)
    return folder


def scratch_folder():
    """A new folder that lasts as long as this process."""
    return Path(tempfile.mkdtemp(dir=_scratch_root()))


@functools.cache
def _scratch_root():
    root = tempfile.mkdtemp(prefix="wrench-test-")
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root
