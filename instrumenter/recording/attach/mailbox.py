"""The private folder through which wrench and the agent talk. The other end is Mailbox.java."""

import contextlib
import json
import os
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from instrumenter.errors import WrenchError
from instrumenter.recording.attach.ownership import Owner, files_of
from instrumenter.recording.attach.processes import HAS_PROC, Process
from instrumenter.storage.renaming import replace

PROFILE = "profile.wrench"
ENDED_PROFILE = "ended.wrench"

_POLL_SECONDS = 0.004
_SILENCE_SECONDS = 180
_READ_SAFELY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Progress(NamedTuple):
    """How many classes have been rewritten, or restored."""

    rewriting: bool
    done: int
    total: int


class JvmEnded(WrenchError):
    """The JVM that wrench was attached to has exited."""


class Mailbox:
    """The agent restores the classes once this is closed, or this process has died."""

    peer: Process

    def __init__(self, parent: Path, parent_for_agent: str, owner: Owner = None) -> None:
        self._owner = owner
        with files_of(owner):
            self._make(parent, parent_for_agent)

    def _make(self, parent: Path, parent_for_agent: str) -> None:
        made = Path(tempfile.mkdtemp(prefix=".wrench-", dir=parent))
        self.agent_folder = os.path.join(parent_for_agent, made.name)
        self.on_progress: Callable[[Progress], None] | None = None
        self._folder = made
        self._turn = threading.Lock()
        self._requests = 0
        self._steps_heard = 0
        descriptors = []
        if HAS_PROC:
            # These lead to the same folders after a container has ended or moved things about.
            descriptors.append(os.open(parent, os.O_DIRECTORY))
            descriptors.append(os.open(made, os.O_DIRECTORY | os.O_NOFOLLOW))
            made = Path(f"/proc/self/fd/{descriptors[0]}", made.name)
            self._folder = Path(f"/proc/self/fd/{descriptors[1]}")
        descriptors.append(os.open(self.path("owner"), os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600))
        _lock(descriptors[-1])
        self._close = weakref.finalize(self, _remove, self._folder, made, descriptors, os.getpid())

    @property
    def agent_profile(self) -> str:
        """The profile's path as the agent sees it."""
        return os.path.join(self.agent_folder, PROFILE)

    def path(self, name: str) -> Path:
        return self._folder / name

    def read(self, name: str) -> bytes | None:
        try:
            with open(self.path(name), "rb", opener=_open_safely) as file:
                return file.read()
        except (FileNotFoundError, PermissionError):
            return None

    def ask(self, verb: str, argument: str = "") -> dict[str, Any]:
        """The agent's reply. Raises JvmEnded, or WrenchError if the agent refuses or is silent."""
        with self._turn:
            if not self._close.alive:
                raise WrenchError("this session has ended. Attach again for a new one.")
            self._requests += 1
            try:
                self._send(f"{self._requests}\n{verb}\n{argument}")
                reply = self._await(str(self._requests))
            except OSError as error:
                if not self.peer.is_alive():  # a container or a service takes its /tmp with it
                    raise self._ended() from None
                raise WrenchError(
                    f"cannot reach the agent through {self.agent_folder}: {error.strerror}. "
                    "Make room there, and attach again."
                ) from None
        if "error" in reply:
            raise WrenchError(f"JVM {self.peer.pid}: {reply['error']}.")
        return reply

    def close(self) -> None:
        self._close()

    def _ended(self) -> JvmEnded:
        return JvmEnded(f"JVM {self.peer.pid} has ended.")

    def _send(self, text: str) -> None:
        with files_of(self._owner):
            self.path("unsent").unlink(missing_ok=True)
            with self.path("unsent").open("xb") as file:
                file.write(text.encode())
            replace(self.path("unsent"), self.path("request"))

    def _await(self, number: str) -> dict[str, Any]:
        heard_at = time.monotonic()
        while self._close.alive:
            alive = self.peer.is_alive()
            reply: dict[str, Any] = json.loads(self.read("reply") or "{}")
            for line in (self.read("progress") or b"").split(b"\n")[self._steps_heard : -1]:
                heard_at = time.monotonic()
                self._steps_heard += 1
                if self.on_progress:
                    self.on_progress(Progress(*json.loads(line)))
            if reply.get("number") == number:
                return reply
            if failure := self.read("failure"):
                raise WrenchError(f"JVM {self.peer.pid}: {failure.decode(errors='replace')}.")
            if not alive:
                raise self._ended()
            if time.monotonic() - heard_at > _SILENCE_SECONDS:
                break
            time.sleep(_POLL_SECONDS)
        raise WrenchError(
            f"JVM {self.peer.pid} does not answer: it may be suspended or out of memory. "
            "Its classes are restored once it runs and wrench has left."
        )


def _open_safely(path: str, flags: int) -> int:
    return os.open(path, flags | _READ_SAFELY)


def _lock(descriptor: int) -> None:
    """The kind of lock that Java's FileChannel respects."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1)


def _remove(folder: Path, by_name: Path, descriptors: list[int], maker: int) -> None:
    if os.getpid() != maker:  # a forked child is exiting
        return
    os.close(descriptors.pop())
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            (folder / name).unlink(missing_ok=True)
        by_name.rmdir()
    for descriptor in descriptors:
        os.close(descriptor)
