"""`wrench attach`."""

import os
import re
import sys
import time
from typing import Annotated

import typer

from instrumenter.cli import options
from instrumenter.cli.ending import EndRequest
from instrumenter.cli.messages import announce_pauses
from instrumenter.cli.running import print_summary
from instrumenter.cli.status_line import StatusLine
from instrumenter.cli.watching import require_terminal, watch
from instrumenter.config import Config, load_config
from instrumenter.errors import WrenchError
from instrumenter.recording.attach.checks import attachable
from instrumenter.recording.attach.mailbox import PROFILE, JvmEnded
from instrumenter.recording.attach.processes import Process
from instrumenter.recording.destination import Destination
from instrumenter.recording.discovery import SAMPLED_JAVA
from instrumenter.recording.session import Session, attach
from instrumenter.storage import profile_file

_FIRST_JAVA_THAT_WARNS = 21
_POLL_SECONDS = 0.1
_COPY_SECONDS = 1
_INTERRUPTED = 130


def command(
    pid: Annotated[
        int | None,
        typer.Argument(metavar="[PID]", help="From `wrench ps`. Default: choose from a list."),
    ] = None,
    config: options.ConfigFile = None,
    output: options.Output = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    mode: options.Mode = None,
    delay: options.Delay = None,
    duration: options.Duration = None,
    sampler: options.Sampler = None,
    budget: options.Budget = None,
    heap: options.Heap = False,
    live: options.Live = False,
    quiet: options.Quiet = False,
    java_home: Annotated[
        str | None,
        typer.Option("--java-home", metavar="DIR", help="The JDK whose attach API is used."),
    ] = None,
) -> None:
    """Profile a JVM that is running, and leave it as it was.

    It records until --duration has passed, or until Ctrl-C.
    """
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
    announce_pauses(settings.heap)
    if live:
        require_terminal()
    process = attachable(_choose() if pid is None else pid)
    if live and process.major == SAMPLED_JAVA:
        raise WrenchError(
            f"--live needs Java 11 or later, and JVM {process.pid} is Java 8. Omit it."
        )
    destination = Destination(output, _short_name(process))
    status = StatusLine(quiet)
    try:
        with EndRequest() as end:
            status.show(f"Attaching to {process.pid}")
            with attach(process.pid, settings, java_home=java_home, progress=status.progress) as on:
                _explain(process, settings, status)
                if live:
                    watch(on, destination, end, status)
                else:
                    _wait(on, destination, end, status)
                    on.detach().save(destination.path)
    except JvmEnded:
        if not destination.was_written():
            raise
    except KeyboardInterrupt:
        status.say("left without waiting. The agent restores the classes by itself.", always=True)
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        status.show("")
        if not destination.was_written():
            destination.restore()
    if not process.is_alive():
        status.say(f"JVM {process.pid} has ended.", always=True)
    print_summary(destination.path, quiet)


def _choose() -> int:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise WrenchError("name the JVM: `wrench attach PID`. `wrench ps` lists them.")
    from instrumenter.live.chooser import Chooser

    pid = Chooser().run()
    if pid is None:
        raise typer.Exit(_INTERRUPTED)
    return pid


def _short_name(process: Process) -> str:
    main = os.path.basename(process.main or "jvm")
    return f"{re.sub(r'[.][jw]ar$', '', main).rpartition('.')[2] or 'jvm'}-{process.pid}"


def _explain(process: Process, config: Config, status: StatusLine) -> None:
    if process.major == SAMPLED_JAVA:
        status.say(f"JVM {process.pid} is Java 8, so its flight recorder takes samples.")
    if config.jvm_options:
        status.say(
            "warning: jvm_options cannot change a running JVM, and are ignored.", always=True
        )
    if (process.major or 0) >= _FIRST_JAVA_THAT_WARNS and not process.flag(
        "EnableDynamicAgentLoading"
    ):
        status.say(
            "the JVM printed a warning about the agent on its own standard error. "
            "Starting it with -XX:+EnableDynamicAgentLoading silences that."
        )


def _wait(session: Session, destination: Destination, end: EndRequest, status: StatusLine) -> None:
    """Keeps the latest snapshot in the destination, in case wrench is killed."""
    delay, duration = (session.config.delay or 0) / 1000, (session.config.duration or 0) / 1000
    span = f" for {duration:g} s" if duration else ""
    span += f" after {delay:g} s" if delay else ""
    status.say(f"recording JVM {session.pid}{span}. Ctrl-C ends the recording.")
    started = copy_at = time.monotonic()
    copied = None
    while not end.made and session.is_recording:
        now = time.monotonic()
        recorded = now - started - delay
        status.show(f"Starting in {-recorded:.0f} s" if recorded < 0 else f"{recorded:.0f} s")
        if now >= copy_at:
            copy_at = now + _COPY_SECONDS
            if (snapshot := session.mailbox.read(PROFILE)) and snapshot != copied:
                profile_file.write_atomically(destination.path, [snapshot])
                copied = snapshot
        time.sleep(_POLL_SECONDS)
