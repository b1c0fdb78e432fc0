"""Putting a finished file in another's place."""

import os
import time
from pathlib import Path

# Windows refuses for as long as a reader has either file open.
_TRIES = 200 if os.name == "nt" else 1
_PAUSE_SECONDS = 0.01


def replace(source: Path, target: Path) -> None:
    for _ in range(_TRIES - 1):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    return os.replace(source, target)
