"""`instrumenter.attach` and `instrumenter.record`: steer the recording of a running JVM."""

import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from instrumenter.config import Config, ConfigSource, Strings, load_config
from instrumenter.errors import WrenchError
from instrumenter.profile import Profile
from instrumenter.recording.agent_options import agent_options, bad_pattern
from instrumenter.recording.attach.checks import attachable
from instrumenter.recording.attach.loading import load_agent
from instrumenter.recording.attach.mailbox import (
    ENDED_PROFILE,
    PROFILE,
    JvmEnded,
    Mailbox,
    Progress,
)
from instrumenter.recording.reader import Reader
from instrumenter.storage import flight_file


class Matches(NamedTuple):
    """The loaded classes that a config selects. `names` has the first 2,000 of them."""

    classes: int
    names: list[str]


class Session:
    """A recording in a running JVM. Leaving a `with` block, or `detach`, ends it.

    Each method returns once the agent has acted, so a count covers exactly the calls that were
    made between two of them.
    """

    def __init__(self, mailbox: Mailbox, config: Config, reader: Reader | None = None) -> None:
        self.mailbox = mailbox
        self.config = config
        self._reader = reader or Reader()
        self._final: Profile | None = None
        self._detached = False

    @property
    def pid(self) -> int:
        return self.mailbox.peer.pid

    @property
    def profile(self) -> Profile:
        """The final profile once detached, and until then a new snapshot."""
        return self.detach() if self._detached else self.snapshot()

    @property
    def is_recording(self) -> bool:
        """False once it was stopped, its duration has passed, or the JVM has ended."""
        try:
            return not self._detached and bool(self.mailbox.ask("status")["recording"])
        except JvmEnded:
            return False

    def clear(self) -> None:
        """Forget what was recorded, and record on."""
        self._restart_window("clear")

    def cut(self) -> Profile:
        """Like `clear`, but return what was recorded."""
        self._restart_window("cut")
        return self._read(ENDED_PROFILE)

    def snapshot(self) -> Profile:
        """The profile so far. The recording goes on."""
        self.mailbox.ask("snapshot")
        return self._read(PROFILE)

    def reconfigure(
        self,
        config: ConfigSource = None,
        *,
        include: Strings = None,
        exclude: Strings = None,
        mode: str | None = None,
        delay: str | None = None,
        duration: str | None = None,
        sampler: str | None = None,
        budget: str | None = None,
        heap: bool = False,
    ) -> Profile:
        """Start a new recording, and return the one that it ends.

        With no `config`, the settings in force stay but for those that the keywords replace.
        A mistake raises WrenchError, and leaves the recording as it is.
        """
        if config is None:
            kept_exclude = self.config.exclude if exclude is None else ()
            config = dataclasses.replace(self.config, delay=None, exclude=kept_exclude)
        self.start(
            load_config(
                config,
                include=include,
                exclude=exclude,
                mode=mode,
                delay=delay,
                duration=duration,
                sampler=sampler,
                budget=budget,
                heap=heap,
            )
        )
        return self._read(ENDED_PROFILE)

    def start(self, config: Config) -> None:
        """Start a recording, in place of any other."""
        self._ask_about(config, "start")
        self.config = config

    def matches(self, config: ConfigSource) -> Matches:
        """What a config would select now. Under `match: method`, the classes that it might."""
        reply = self._ask_about(load_config(config), "match")
        return Matches(reply["classes"], reply["names"])

    def stop(self) -> None:
        """End the recording and restore the classes. `reconfigure` can start another."""
        self.mailbox.ask("stop")

    def detach(self) -> Profile:
        """Restore the classes, leave the JVM, and return the final profile.

        If the JVM has ended meanwhile, that is the last profile that it wrote.
        """
        if not self._detached:
            self._detached = True
            try:
                with contextlib.suppress(JvmEnded):
                    self.stop()
                self._final = self.latest()
            finally:
                self.mailbox.close()
        if self._final is None:
            raise self._nothing_written()
        return self._final

    def latest(self) -> Profile | None:
        """The profile that the agent wrote last, without asking it for a new one."""
        return self._read(PROFILE) if self._written(PROFILE) else None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            self.detach()
        except WrenchError:
            if error is None:
                raise

    def __repr__(self) -> str:
        return f"<Session {'detached from' if self._detached else 'attached to'} JVM {self.pid}>"

    def _restart_window(self, verb: str) -> None:
        if not self.mailbox.ask(verb)["cleared"]:
            raise WrenchError("the recording has stopped. Start another with reconfigure().")

    def _ask_about(self, config: Config, verb: str) -> dict[str, Any]:
        reply = self.mailbox.ask(verb, agent_options(config, output=self.mailbox.agent_profile))
        if "problem" in reply:
            raise bad_pattern(config, reply["pattern"], reply["problem"])
        return reply

    def _written(self, name: str) -> Path | None:
        """Java 8 writes a flight recording, whose file is empty at first."""
        paths = (self.mailbox.path(name + ending) for ending in ("", flight_file.SUFFIX))
        return next((path for path in paths if path.exists() and path.stat().st_size), None)

    def _read(self, name: str) -> Profile:
        path = self._written(name)
        if path is None:
            raise self._nothing_written()
        return Profile(self._reader.read(path))

    def _nothing_written(self) -> WrenchError:
        temporary = os.path.dirname(self.mailbox.agent_folder)
        if self.mailbox.peer.is_alive():
            return WrenchError(f"JVM {self.pid} wrote no profile. Make room in its {temporary}.")
        return JvmEnded(
            f"JVM {self.pid} has ended and left no profile: that was too soon, or its {temporary} "
            "was full or went with it. Detach before the JVM ends."
        )


def attach(
    pid: int,
    config: ConfigSource = None,
    *,
    include: Strings = None,
    exclude: Strings = None,
    mode: str | None = None,
    delay: str | None = None,
    duration: str | None = None,
    sampler: str | None = None,
    budget: str | None = None,
    heap: bool = False,
    java_home: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Session:
    """Start recording in a running JVM of this user. It records by the time that this returns.

    `config` is a YAML file or a dict of the same keys; the keywords are the options of
    `wrench attach`. `progress` hears how many classes have been rewritten or restored.

    Raises:
        WrenchError: the config is wrong, or the process cannot be attached to.
    """
    if isinstance(pid, bool) or not isinstance(pid, int):
        raise WrenchError(f"pid takes the number of a process, not {pid!r}.")
    settings = load_config(
        config,
        include=include,
        exclude=exclude,
        mode=mode,
        delay=delay,
        duration=duration,
        sampler=sampler,
        budget=budget,
        heap=heap,
    )
    session = Session(load_agent(attachable(pid), java_home), settings, Reader(None, java_home))
    session.mailbox.on_progress = progress
    try:
        session.start(settings)
    except BaseException:
        session.mailbox.close()
        raise
    return session


def record(
    config: ConfigSource = None,
    *,
    include: Strings = None,
    exclude: Strings = None,
    mode: str | None = None,
    delay: str | None = None,
    duration: str | None = None,
    sampler: str | None = None,
    budget: str | None = None,
    heap: bool = False,
) -> Session:
    """Like `attach`, for the JVM that JPype has started in this process."""
    jpype = sys.modules.get("jpype")
    if jpype is None or not jpype.isJVMStarted():
        raise WrenchError("this process has no JVM yet. Call jpype.startJVM() before record().")
    home = Path(str(jpype.JClass("java.lang.System").getProperty("java.home")))
    return attach(
        os.getpid(),
        config,
        include=include,
        exclude=exclude,
        mode=mode,
        delay=delay,
        duration=duration,
        sampler=sampler,
        budget=budget,
        heap=heap,
        java_home=home if (home / "legal" / "jdk.attach").exists() else None,
    )
