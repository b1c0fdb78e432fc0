"""What `run` and `demo` share: launch, relay signals, and print the summary."""

import importlib
import signal
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from instrumenter.cli.messages import tell
from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.application import Application
from instrumenter.recording.discovery import Jvm
from instrumenter.recording.launch import launch
from instrumenter.recording.signals import SignalRelay


def run_and_report(
    application: Application,
    arguments: Sequence[str],
    config: Config,
    jvm: Jvm,
    output: str | None,
    quiet: bool,
    twice: bool = False,
) -> int:
    """Returns the application's exit code."""
    agent_jar()  # a checkout may have to build it, and Ctrl-C must be able to stop that
    with SignalRelay() as relay:

        def wait(host: "subprocess.Popen[bytes]") -> None:
            # While the JVM starts, these cost the user no time.
            importlib.import_module("instrumenter.profile")
            importlib.import_module("instrumenter.reports.summary")
            relay.wait(host)

        once = partial(
            launch, application, arguments, jvm=jvm, wait=wait, signals_to_unblock=relay.blocked
        )
        if twice:
            from instrumenter.recording.twice import launch_twice

            outcome = launch_twice(once, config, output, tell, quiet)
        else:
            outcome = once(config=config, output=output)
    if outcome.killed_by:
        cause = f"signal {outcome.killed_by} ({signal.strsignal(outcome.killed_by)})"
        tell(f"wrench: the JVM was ended by {cause}.")
    if outcome.profile is None:
        tell("wrench: no profile was written: the JVM ended before the agent could save one.")
    else:
        print_summary(outcome.profile, quiet)
    return outcome.exit_code


def print_summary(path: Path, quiet: bool) -> None:
    """Never fails, for the exit code belongs to the application."""
    from instrumenter.profile import load
    from instrumenter.reports.summary import render_summary, render_warnings
    from instrumenter.storage.profile_file import paused_gc

    try:
        with paused_gc():
            profile = load(path)
            tell(render_warnings(profile) if quiet else render_summary(profile, path))
    except WrenchError as error:
        tell(f"wrench: {error}")
