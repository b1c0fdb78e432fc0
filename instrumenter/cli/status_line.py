"""The line on standard error that says what an attached wrench is doing."""

import contextlib
import sys

from instrumenter.model.units import counted
from instrumenter.recording.attach.mailbox import Progress
from instrumenter.reports.style import Style
from instrumenter.views.cells import printable

_BAR_CELLS = 24


class StatusLine:
    """It is redrawn on a terminal. A file gets only the lines that stay."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._redraws = not quiet and sys.stderr.isatty()
        self._style = Style.of(sys.stderr)

    def show(self, text: str) -> None:
        if self._redraws:
            self._write(f"\r{text[: self._style.width - 1]}\x1b[K")

    def say(self, text: str, *, always: bool = False) -> None:
        self.show("")
        if always or not self._quiet:
            self._write(self._style.spell(f"wrench: {printable(text)}") + "\n")

    def progress(self, progress: Progress) -> None:
        rewriting, done, total = progress
        if done == total:
            # The counts would differ: classes load meanwhile, and some have no code to change.
            rewrote = f"rewrote {counted(total, 'class', 'classes')}."
            self.say(rewrote if rewriting else "restored the classes.")
        else:
            bar = self._style.bar(100 * done / total, _BAR_CELLS)
            self.show(f"{'Rewriting' if rewriting else 'Restoring'} [{bar}] {done:,} of {total:,}")

    @staticmethod
    def _write(text: str) -> None:
        with contextlib.suppress(OSError):  # the terminal may have closed
            sys.stderr.write(text)
            sys.stderr.flush()
