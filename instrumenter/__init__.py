"""wrench, a JVM profiler: exact counts, fair times and a mark on every estimate."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from instrumenter.api import run as run
    from instrumenter.errors import ApplicationFailed as ApplicationFailed
    from instrumenter.errors import WrenchError as WrenchError
    from instrumenter.loading import load as load
    from instrumenter.profile import Profile as Profile
    from instrumenter.recording.session import Session as Session
    from instrumenter.recording.session import attach as attach
    from instrumenter.recording.session import record as record

# Imported on first use, so that `import instrumenter` costs nothing.
_MODULE_OF = {
    "ApplicationFailed": "instrumenter.errors",
    "Profile": "instrumenter.profile",
    "Session": "instrumenter.recording.session",
    "WrenchError": "instrumenter.errors",
    "attach": "instrumenter.recording.session",
    "load": "instrumenter.loading",
    "record": "instrumenter.recording.session",
    "run": "instrumenter.api",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULE_OF]
