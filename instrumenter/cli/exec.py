"""`wrench exec`."""

import os
import signal
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from instrumenter.cli import options
from instrumenter.cli.messages import announce_pauses, tell
from instrumenter.config import load_config
from instrumenter.errors import WrenchError
from instrumenter.recording import exec_command
from instrumenter.recording.archives import archive_warning
from instrumenter.recording.portable_flags import check_patterns_if_possible
from instrumenter.recording.profile_folder import ProfileFolder

if TYPE_CHECKING:
    from instrumenter.profile import Profile

# All that follows the command's name is the command's, even without `--`.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}
_GRACE_SECONDS = 5


def command(
    words: Annotated[list[str], typer.Argument(metavar="COMMAND", help="Such as: -- mvn test")],
    config: options.ConfigFile = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Gets a profile for each JVM. Default: a new, dated folder here.",
        ),
    ] = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    mode: options.Mode = None,
    delay: options.Delay = None,
    duration: options.Duration = None,
    sampler: options.Sampler = None,
    budget: options.Budget = None,
    heap: options.Heap = False,
    quiet: options.Quiet = False,
) -> None:
    """Profile every JVM that a command starts.

    Standard input, standard output and the exit code are the command's. Each JVM prints a line
    "Picked up JAVA_TOOL_OPTIONS" to standard error, where the summary of them all follows.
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
    check_patterns_if_possible(settings)
    if home := exec_command.jvm_that_refuses_agents(words[0]):
        tell(
            f"wrench: warning: the JVM in {home} lacks the module java.instrument, so the command "
            "runs unprofiled. Add the module to jlink's --add-modules, or set JAVA_HOME to the "
            "JVM that the command uses."
        )
        raise typer.Exit(_exit_code(exec_command.run_command(words, None)))
    of_java = exec_command.options_for_java(words)
    if warning := archive_warning([*settings.jvm_options, *of_java], os.environ):
        tell(f"wrench: warning: {warning}")
    folder = ProfileFolder(output, Path(words[0]).stem)
    try:
        tool_options = exec_command.tool_options(settings, folder.path)
        _warn_if_long(tool_options)
        status = exec_command.run_command(words, tool_options)
    except WrenchError:
        folder.abandon()
        raise
    try:
        _report(folder, status, quiet)
    except WrenchError as error:
        tell(f"wrench: {error}")
    raise typer.Exit(_exit_code(status))


def _exit_code(status: int) -> int:
    return 128 - status if status < 0 else status


def _warn_if_long(tool_options: str) -> None:
    too_long = len(os.fsencode(tool_options)) > exec_command.LONGEST_FOR_JAVA_8
    if too_long and os.environ.get(exec_command.VARIABLE):
        tell(
            f"wrench: warning: {exec_command.VARIABLE} is now so long that Java 8 would ignore it, "
            "and your own options with it. If the command starts Java 8, use fewer patterns."
        )


def _report(folder: ProfileFolder, status: int, quiet: bool) -> None:
    from instrumenter.model.units import counted
    from instrumenter.reports.summary import render_summary, render_warnings

    if status < 0:
        tell(f"wrench: the command was ended by signal {-status} ({signal.strsignal(-status)}).")
    if not folder.new_profiles():
        tell(_why_no_profile(folder.path, status))
        return
    _await_exits(folder.unfinished_java_8())
    profile = _merged(folder)
    if _await_exits([each["pid"] for each in profile.recordings if each["state"] == "snapshot"]):
        profile = _merged(folder)
    tell(render_warnings(profile) if quiet else render_summary(profile, folder.path))
    if folder.earlier:
        tell(
            f"wrench: warning: {folder.path} also holds {counted(len(folder.earlier), 'profile')} "
            "from before, which a report on the folder adds in. Give each run a folder of its own."
        )


def _merged(folder: ProfileFolder) -> "Profile":
    from instrumenter.profile import Profile
    from instrumenter.recording.reader import Reader
    from instrumenter.storage.merging import merge_files

    data = merge_files(folder.new_profiles(), skip_damaged=True, read=Reader().read)
    return Profile(data, str(folder.path))


def _await_exits(pids: Sequence[int | None]) -> bool:
    """A JVM may outlast its script a moment, as after Ctrl-C. True if any was unfinished."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while time.monotonic() < deadline and any(os.path.exists(f"/proc/{pid}/exe") for pid in pids):
        time.sleep(0.05)
    return bool(pids)


def _why_no_profile(folder: Path, status: int) -> str:
    text = (
        "wrench: warning: no profile was written. The command started no JVM of Java 8 or later, "
        f"or did not pass {exec_command.VARIABLE} on, as sudo, ssh and containers do not (use "
        "`wrench agent` there), or gave the work to a daemon (`gradle --no-daemon` does not). "
        f"A JVM that it left running will write to {folder}."
    )
    if status:
        text += (
            " If a JVM would not start, remove the options for class-data archives and AOT caches "
            "from its script, or add java.instrument to its jlink --add-modules."
        )
    return text
