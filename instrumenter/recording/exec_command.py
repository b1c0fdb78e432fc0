"""Running a command so that every JVM below it loads the agent."""

import functools
import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import agent_options, javaagent_flag
from instrumenter.recording.archives import environment_without_archives, without_archives
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.launch import original_lc_ctype, require_nameable
from instrumenter.recording.launcher_options import split_command
from instrumenter.recording.portable_flags import portable_flags, quoted_for_jvm
from instrumenter.recording.signals import SignalRelay

VARIABLE = "JAVA_TOOL_OPTIONS"
LONGEST_FOR_JAVA_8 = 1023


def tool_options(config: Config, folder: Path) -> str:
    """The user's own options come after wrench's flags, and so win."""
    jar, folder = agent_jar(), folder.resolve()
    require_nameable(jar)
    require_nameable(folder)
    own = os.environ.get(VARIABLE, "").strip()
    flags = quoted_for_jvm(portable_flags(config))
    agent = quoted_for_jvm([javaagent_flag(jar, agent_options(config, folder=folder))])
    return " ".join(filter(None, [flags, own, agent]))


def jvm_that_refuses_agents(program: str) -> Path | None:
    """The home of the JVM that the program will likely use, if no agent lets that one start.

    That is the runtime image which the program is part of, or else the default JVM.
    """
    image = Path(shutil.which(program) or program).resolve().parent.parent
    try:
        jvm = find_jvm(image if (image / "lib/modules").is_file() else None)
    except WrenchError:
        return None
    return None if "java.instrument" in jvm.modules else jvm.home


def options_for_java(command: Sequence[str]) -> list[str]:
    """The JVM's options, if the command is `java` itself."""
    return split_command(command[1:])[0] if Path(command[0]).stem in ("java", "javaw") else []


def run_command(command: Sequence[str], options: str | None) -> int:
    """Returns Popen's code. With no `options`, the command runs as it would without wrench."""
    changes = {"LC_CTYPE": original_lc_ctype(), VARIABLE: options or os.environ.get(VARIABLE)}
    environment = {k: v for k, v in {**os.environ, **changes}.items() if v is not None}
    if options:
        environment = environment_without_archives(environment)
        given = options_for_java(command)
        command = [command[0], *without_archives(given), *command[1 + len(given) :]]
    with SignalRelay() as relay:
        unblock = None
        if relay.blocked:
            unblock = functools.partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, relay.blocked)
        try:
            child = subprocess.Popen(
                command,
                # On Windows this finds mvn.cmd for `mvn`.
                executable=shutil.which(command[0]),
                env=environment,
                close_fds=False,
                preexec_fn=unblock,
            )
        except OSError as error:
            raise WrenchError(
                f"cannot run {command[0]}: {error.strerror}. {_fix(command[0], error)}"
            ) from None
        relay.wait(child)
    return child.returncode


def _fix(program: str, error: OSError) -> str:
    if program.endswith(".jar"):
        return f"For a jar, use `wrench run {program}`."
    if os.path.isfile(program):
        if isinstance(error, FileNotFoundError) and os.sep not in program:
            return f"Write .{os.sep}{program}."
        return "A script must be executable and start with a working #! line."
    if " " in program:
        return "Give the command as separate words, or use `-- sh -c '...'`."
    return "Check its name and PATH."
