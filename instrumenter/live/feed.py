"""What the live view shows: a session's recordings, and where each tab's data begins."""

import contextlib
import os
from collections.abc import Iterable

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.profile import Profile
from instrumenter.recording.attach.mailbox import PROFILE, JvmEnded
from instrumenter.recording.session import Session
from instrumenter.storage.merger import Merger

DATA_TABS = ("routes", "cpu", "memory", "threads", "locks", "gc")


class Feed:
    """For use on one thread.

    The agent can only clear everything. So clearing one tab, or changing the config, closes the
    recording, and it is kept here for as long as some tab shows it.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.current: Profile | None = None
        self.state = "recording"
        self._closed: list[Profile] = []
        self._first = dict.fromkeys(DATA_TABS, 0)
        self._stamp: object = None
        self._merged: dict[int, Profile] = {}
        with contextlib.suppress(JvmEnded):
            session.mailbox.ask("watch")

    def poll(self) -> bool:
        """Reads the agent's latest profile, and says whether anything has changed."""
        before = self.state, self._stamp
        recording = self.session.is_recording
        with contextlib.suppress(FileNotFoundError):
            facts = os.stat(self.session.mailbox.path(PROFILE))
            if (stamp := (facts.st_ino, facts.st_mtime_ns, facts.st_size)) != self._stamp:
                self.current, self._stamp, self._merged = self.session.latest(), stamp, {}
        if not recording:
            self.state = "stopped" if self.session.mailbox.peer.is_alive() else "ended"
        elif self.current and self.current.recordings[0]["state"] == "waiting":
            self.state = "waiting"
        else:
            self.state = "recording"
        return before != (self.state, self._stamp)

    def recordings(self, tab: str) -> list[Profile]:
        """The recordings since the tab was last cleared, oldest first."""
        return self._from(self._first[tab])

    def profile(self, tab: str | None = None) -> Profile | None:
        """The tab's recordings as one; with no tab, all that any tab shows."""
        first = self._first[tab] if tab else 0
        parts = self._from(first)
        if len(parts) <= 1:
            return next(iter(parts), None)
        if first not in self._merged:
            merger = Merger()
            for part in parts:
                merger.add(part.data, part.jvms)
            self._merged[first] = Profile(merger.data)
        return self._merged[first]

    def clear(self, tabs: Iterable[str] = DATA_TABS) -> None:
        tabs = set(tabs)
        if not self.session.is_recording:
            raise WrenchError("Nothing is being recorded, so these figures stay.")
        if tabs == set(DATA_TABS):
            self.session.clear()
            self._restart(None, tabs)
        else:
            self._restart(self.session.cut(), tabs)

    def apply(self, config: Config, *, clear: bool) -> None:
        """With `clear`, each feature that this starts or changes begins with no data."""
        stopped = not self.session.is_recording
        old, new = _features(self.session.config), _features(config)
        started = {tab for tab in DATA_TABS if new[tab] and (stopped or new[tab] != old[tab])}
        self._restart(self.session.reconfigure(config), started if clear else set())

    def snapshot(self) -> Profile | None:
        with contextlib.suppress(JvmEnded):
            self.session.mailbox.ask("snapshot")
        self.poll()
        return self.profile()

    def finish(self) -> Profile:
        """Restores the classes, and returns all that the tabs still showed."""
        try:
            self.current, self._merged = self.session.detach(), {}
        except JvmEnded:
            if self.current is None:
                raise
        return self.profile() or self.current

    def _from(self, first: int) -> list[Profile]:
        return [*self._closed[first:], *([self.current] if self.current else [])]

    def _restart(self, closed: Profile | None, cleared: set[str]) -> None:
        if closed and closed.recordings[0]["state"] != "waiting":
            self._closed.append(closed)
        self._first |= dict.fromkeys(cleared, len(self._closed))
        unseen = min(self._first.values())
        del self._closed[:unseen]
        self._first = {tab: first - unseen for tab, first in self._first.items()}
        self.current, self._stamp, self._merged = None, None, {}
        self.poll()


def _features(config: Config) -> dict[str, object]:
    """For each tab, the settings that shape its data; None if it is switched off."""
    selection = config.match, config.include, config.exclude
    calls = None if config.mode == "off" else (config.mode, selection)
    locks = config.locks or "contention"
    return {
        "routes": (calls, config.requests, config.entry_points, config.sql),
        "cpu": calls,
        "memory": calls,
        "threads": None if config.threads == 0 else (config.threads,),
        "locks": None if locks == "off" else (locks, locks == "trace" and selection),
        "gc": None if config.gc == 0 else (config.gc,),
    }
