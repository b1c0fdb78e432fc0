"""Passing wrench's signals on to a child, each once."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from types import TracebackType
from typing import Any

_RELAYED = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1")
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")


class SignalRelay:
    """Enter, start the child in wrench's process group, then `wait`.

    A key such as Ctrl-C reaches the whole group, so only other senders are passed on. Linux tells
    who sent a blocked signal; the child inherits the block and must lift it for `blocked`.
    """

    def __init__(self) -> None:
        self.blocked: list[int] = []
        self._pending: list[int] = []
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> "SignalRelay":
        if threading.current_thread() is not threading.main_thread():
            return self
        numbers = [int(getattr(signal, name)) for name in _RELAYED if hasattr(signal, name)]
        numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
        if sys.platform == "linux":
            numbers.append(int(signal.SIGCHLD))
            already = signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
            self.blocked = [number for number in numbers if number not in already]
        else:
            self._handlers = {number: signal.signal(number, self._keep) for number in numbers}
        return self

    def wait(self, child: "subprocess.Popen[bytes]") -> None:
        while child.poll() is None:
            if sys.platform == "linux" and self.blocked:
                received = signal.sigtimedwait(self.blocked, 1)
                if received and received.si_signo != signal.SIGCHLD:
                    self._relay(received.si_signo, received.si_code > 0, child)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(0.1)
                while self._pending:
                    self._relay(self._pending.pop(0), _owns_a_terminal(), child)

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if sys.platform == "linux" and self.blocked:
            while signal.sigtimedwait(self.blocked, 0):
                pass  # meant for the child, which has ended
            signal.pthread_sigmask(signal.SIG_UNBLOCK, self.blocked)

    def _keep(self, number: int, frame: object) -> None:
        self._pending.append(number)

    @staticmethod
    def _relay(number: int, from_terminal: bool, child: "subprocess.Popen[bytes]") -> None:
        if not (from_terminal and signal.Signals(number).name in _FROM_KEYBOARD):
            child.send_signal(number)


def _owns_a_terminal() -> bool:
    if os.name == "nt":
        return True
    try:
        with open("/dev/tty", "rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
