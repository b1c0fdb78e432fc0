"""What the `java` launcher does only on Windows or macOS."""

import ctypes
import os
import time

_CORE_FOUNDATION = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"
_IDLE_SECONDS = 0.02


def load_agent_library(jvm_library: str) -> None:
    """Windows would seek what the JDK's library for agents links to beside Python.

    ctypes looks beside each library instead. `jli.dll` brings the C runtime for the other two.
    """
    folder = os.path.dirname(os.path.dirname(jvm_library))
    launcher, agents = (os.path.join(folder, name) for name in ("jli.dll", "instrument.dll"))
    if os.path.exists(launcher):
        for library in (launcher, jvm_library, agents):
            ctypes.CDLL(library)


def serve_cocoa() -> None:
    """Run the first thread's event loop for good. AWT hands all its windows to that."""
    library = ctypes.CDLL(_CORE_FOUNDATION)
    mode = ctypes.c_void_p.in_dll(library, "kCFRunLoopDefaultMode")
    while True:
        # It returns at once while the loop has nothing to watch.
        library.CFRunLoopRunInMode(mode, ctypes.c_double(3600), ctypes.c_bool(False))
        time.sleep(_IDLE_SECONDS)
