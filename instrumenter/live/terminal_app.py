"""The base of the apps that take over the terminal."""

import signal
from typing import Any, TypeVar

from textual.app import App
from textual.driver import Driver

T = TypeVar("T")

_JOB_CONTROL = [getattr(signal, name) for name in ("SIGTSTP", "SIGCONT") if hasattr(signal, name)]


class TerminalApp(App[T]):
    """Leaves job control as it was.

    Textual starts another keyboard thread on every SIGCONT, even after the app has ended. A
    terminal that closes sends one, and the thread that is then forgotten can prevent the exit.
    """

    def _build_driver(self, *arguments: Any, **options: Any) -> Driver:
        before = {number: signal.getsignal(number) for number in _JOB_CONTROL}
        driver = super()._build_driver(*arguments, **options)
        for number, handler in before.items():
            signal.signal(number, handler)
        return driver
