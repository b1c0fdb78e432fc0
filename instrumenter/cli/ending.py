"""Turns Ctrl-C, SIGTERM and a closed terminal into a request to finish."""

import contextlib
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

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

    @contextlib.contextmanager
    def on_failed_write(self) -> Iterator[None]:
        """Takes a failed write of the view's for a closed terminal, with or without a signal.

        Textual's writing thread would die of it, and the view then wait for that thread for ever.
        """
        original = sys.__stderr__
        assert original is not None
        vars(sys)["__stderr__"] = _Guarded(original, self._lose_terminal)
        try:
            yield
        finally:
            vars(sys)["__stderr__"] = original

    def _lose_terminal(self) -> None:
        self.signal = self.signal or signal.SIGTERM
        _forget_closed_terminal()

    def _receive(self, number: int, frame: object) -> None:
        if self.made and number == signal.SIGINT:
            raise KeyboardInterrupt
        self.signal = number
        if signal.Signals(number).name == "SIGHUP":
            _forget_closed_terminal()


class _Guarded:
    """A stream that calls `on_failure` instead of raising."""

    def __init__(self, stream: IO[str], on_failure: Callable[[], None]) -> None:
        self._stream, self._on_failure = stream, on_failure

    def write(self, text: str) -> None:
        self._attempt(self._stream.write, text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError:
            self._on_failure()


def _forget_closed_terminal() -> None:
    """Writing to it would fail, and keep wrench from saving the profile."""
    for descriptor in range(3):
        with contextlib.suppress(OSError), open(os.devnull, "r+b") as nothing:
            if stat.S_ISCHR(os.fstat(descriptor).st_mode):
                os.dup2(nothing.fileno(), descriptor)
