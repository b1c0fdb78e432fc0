"""Turns Ctrl-C, SIGTERM and a closed terminal into a request to finish."""

import contextlib
import os
import signal
import stat
from typing import Any

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


class EndRequest:
    """While entered, the first signal sets `made`; a second Ctrl-C raises KeyboardInterrupt."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self._handlers: dict[int, Any] = {}

    @property
    def made(self) -> bool:
        return self.signal is not None

    def __enter__(self) -> "EndRequest":
        for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:
                self._handlers[number] = signal.signal(number, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _receive(self, number: int, frame: object) -> None:
        if self.made and number == signal.SIGINT:
            raise KeyboardInterrupt
        self.signal = number
        if signal.Signals(number).name == "SIGHUP":
            _forget_closed_terminal()


def _forget_closed_terminal() -> None:
    """Writing to it would fail, and keep wrench from saving the profile."""
    for descriptor in range(3):
        with contextlib.suppress(OSError), open(os.devnull, "r+b") as nothing:
            if stat.S_ISCHR(os.fstat(descriptor).st_mode):
                os.dup2(nothing.fileno(), descriptor)
