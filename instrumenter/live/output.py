"""The Output tab, and the streams of a launched application while the view has the terminal."""

import codecs
import contextlib
import os
import re
import shutil
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from typing import IO, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Log

from instrumenter.live.feed import Feed
from instrumenter.live.pane import Pane
from instrumenter.views.cells import printable

_KEPT_LINES = 5000
_LONGEST_LINE = 2000
_CHUNK = 1 << 16
_DRAIN_SECONDS = 2
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Relay:
    """Copies one of the application's streams to wrench's own, and its text to `unseen`.

    What is bound for the terminal waits in a file until `release`.
    """

    def __init__(self, source: IO[bytes], target: IO[bytes], unseen: deque[str]) -> None:
        self._source, self._target, self._unseen = source, target, unseen
        self._held = tempfile.TemporaryFile() if target.isatty() else None  # noqa: SIM115
        self._turn = threading.Lock()
        self._thread = threading.Thread(target=self._copy, daemon=True)
        self._thread.start()

    def release(self) -> None:
        with self._turn, contextlib.suppress(OSError):
            held, self._held = self._held, None
            if held:
                with held:
                    held.seek(0)
                    shutil.copyfileobj(held, self._target)
                    self._target.flush()

    def drain(self) -> None:
        """A child of the application may keep the pipe open, so only a slow reader prolongs it."""
        self._thread.join(_DRAIN_SECONDS)
        while self._turn.locked():
            with self._turn:
                pass
            self._thread.join(_DRAIN_SECONDS)

    def _copy(self) -> None:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        with contextlib.suppress(OSError, ValueError):
            while chunk := os.read(self._source.fileno(), _CHUNK):
                self._unseen.append(decode(chunk))
                with self._turn, contextlib.suppress(OSError):
                    (self._held or self._target).write(chunk)
                    (self._held or self._target).flush()


class Streams:
    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self.unseen: deque[str] = deque(maxlen=_KEPT_LINES)
        self._stdin = stdin
        self._relays = [
            Relay(stdout, sys.stdout.buffer, self.unseen),
            Relay(stderr, sys.stderr.buffer, self.unseen),
        ]

    def send(self, data: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):
            os.write(self._stdin.fileno(), data)

    def release(self) -> None:
        """Prints what was held back, and lets the rest through."""
        for relay in self._relays:
            relay.release()

    def forward_keyboard(self) -> None:
        def forward() -> None:
            with contextlib.suppress(OSError):
                while typed := os.read(0, _CHUNK):
                    self.send(typed)
                self._stdin.close()

        threading.Thread(target=forward, daemon=True).start()

    def drain(self) -> None:
        for relay in self._relays:
            relay.drain()


class OutputPane(Pane):
    DEFAULT_CSS = "OutputPane > Log { scrollbar-size: 1 1; overflow: auto; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "type", "type a line", priority=True),
        Binding("escape", "leave", "leave the field"),
    ]

    def __init__(self, streams: Streams) -> None:
        super().__init__()
        self._streams = streams
        self.lines = Log(max_lines=_KEPT_LINES)
        self._typed = Input(placeholder="A line for the application's input", compact=True)

    def compose(self) -> ComposeResult:
        yield from (self.lines, self._typed)

    def on_mount(self) -> None:
        self.set_interval(0.2, self._take)

    def enter(self) -> None:
        self.lines.focus()

    def gather(self, feed: Feed) -> Callable[[], None]:
        return self._take

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = self.screen.focused is self._typed
        return {"type": not is_typing, "leave": is_typing}.get(action, True)

    def action_type(self) -> None:
        self.screen.set_focus(self._typed)

    def action_leave(self) -> None:
        self.enter()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._streams.send(f"{event.value}\n".encode())
        self._typed.clear()

    def _take(self) -> None:
        unseen = self._streams.unseen
        if text := "".join(unseen.popleft() for _ in range(len(unseen))):
            lines = text.replace("\r\n", "\n").split("\n")[-_KEPT_LINES:]
            plain = (_COLOUR.sub("", line[:_LONGEST_LINE]).expandtabs() for line in lines)
            self.lines.write("\n".join(map(printable, plain)), self.lines.is_vertical_scroll_end)
