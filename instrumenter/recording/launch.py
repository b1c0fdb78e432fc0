"""Running an application with the agent in a host process."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording import launcher_options
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import agent_options, javaagent_flag
from instrumenter.recording.application import Application
from instrumenter.recording.archives import environment_without_archives, without_archives
from instrumenter.recording.destination import Destination
from instrumenter.recording.discovery import Jvm
from instrumenter.recording.flags import profiling_flags
from instrumenter.recording.host.job import Job, write_job

_START_HOST = (
    "import sys; sys.path += sys.argv[2:]; "
    "from instrumenter.recording.host.main import main; main(sys.argv[1])"
)
_SET_BY_PYTHON = ("C.UTF-8", "C.utf8", "UTF-8")

Wait = Callable[["subprocess.Popen[bytes]"], object]


@dataclass(frozen=True)
class Outcome:
    """How the JVM ended. `profile` is None if that was before the agent's first snapshot."""

    exit_code: int
    killed_by: int | None
    profile: Path | None


def launch(
    application: Application,
    arguments: Sequence[str],
    config: Config,
    jvm: Jvm,
    output: str | os.PathLike[str] | None,
    wait: Wait,
    signals_to_unblock: Sequence[int] = (),
    agent_keys: Mapping[str, str] | None = None,
    **popen_options: Any,
) -> Outcome:
    """Run to the end; `wait` returns once the host has exited.

    Raises WrenchError, with `output` as it was, if the application does not get to start.
    """
    if "java.instrument" not in jvm.modules:
        raise WrenchError(
            f"the JVM in {jvm.home} lacks the module java.instrument, which every agent needs. "
            "Add it to jlink's --add-modules, or choose another JVM with --java-home."
        )
    user_options = without_archives(launcher_options.jvm_options(config.jvm_options))
    first_thread = launcher_options.FIRST_THREAD
    jar = agent_jar()
    destination = Destination(output, application.name)
    folder = tempfile.mkdtemp(prefix="wrench-")
    try:
        require_nameable(destination.real_path)
        options = agent_options(
            config, output=destination.real_path, hosted="true", **(agent_keys or {})
        )
        job = Job(
            library=str(jvm.library),
            options=[
                *profiling_flags(config.mode, config.include),
                *(option for option in user_options if option != first_thread),
                *_launcher_properties(application, arguments),
                *_native_access(user_options),
                javaagent_flag(jar, options),
            ],
            class_path=os.pathsep.join(application.class_path),
            is_jar=application.is_jar,
            target=application.target,
            arguments=list(arguments),
            patterns=list(config.patterns),
            stack_bytes=launcher_options.main_stack_bytes(user_options),
            on_first_thread=first_thread in user_options,
            lc_ctype=original_lc_ctype(),
            parent_pid=os.getpid(),
            signals_to_unblock=list(signals_to_unblock),
        )
        status = _host(job, folder, wait, popen_options)
        if os.path.exists(folder):
            from instrumenter.recording.refusals import explain_failed_start

            destination.restore()
            if error := explain_failed_start(Path(folder), status, application, config):
                raise error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if not (written := destination.was_written()):
            destination.restore()
    return Outcome(
        exit_code=128 - status if status < 0 else status,
        killed_by=-status if status < 0 else None,
        profile=destination.path if written else None,
    )


def has_reached_main(host: "subprocess.Popen[bytes]") -> bool:
    """The host removes its job's folder just before it calls `main`."""
    assert isinstance(host.args, list)
    return not os.path.exists(host.args[host.args.index(_START_HOST) + 1])


def original_lc_ctype() -> str | None:
    """LC_CTYPE without the value that Python gives it in the C locale."""
    current = os.environ.get("LC_CTYPE")
    if current not in _SET_BY_PYTHON:
        return current
    try:
        at_start = Path("/proc/self/environ").read_bytes().split(b"\0")
    except OSError:
        return None if sys.flags.utf8_mode else current
    prefix = b"LC_CTYPE="
    return next((os.fsdecode(v[len(prefix) :]) for v in at_start if v.startswith(prefix)), None)


def require_nameable(path: Path) -> None:
    locale = os.environ.get("LC_ALL") or original_lc_ctype() or os.environ.get("LANG") or "C"
    if sys.platform == "linux" and locale in ("C", "POSIX") and not str(path).isascii():
        raise WrenchError(
            f"in the {locale} locale Java cannot write to {path}, which is not ASCII. "
            "Set LC_ALL=C.UTF-8, or give -o another path."
        )


def _launcher_properties(application: Application, arguments: Sequence[str]) -> list[str]:
    # JPype takes only valid text. The application itself gets its arguments' exact bytes.
    command = " ".join([application.target, *arguments]).encode(errors="replace").decode()
    return [f"-Dsun.java.command={command}", "-Dsun.java.launcher=SUN_STANDARD"]


def _native_access(user_options: Sequence[str]) -> list[str]:
    """JPype needs it, but asks for it only if the user names no module."""
    named = any(option.startswith("--enable-native-access") for option in user_options)
    return ["--enable-native-access=ALL-UNNAMED"] if named else []


def _host(job: Job, folder: str, wait: Wait, popen_options: dict[str, Any]) -> int:
    write_job(job, folder)
    command = [sys.executable, "-I", "-S", "-c", _START_HOST, folder, *_import_roots()]
    environment = environment_without_archives(popen_options.pop("env", None) or os.environ)
    # Inherited descriptors stay open, as for `java -jar app.jar <(command)`.
    with subprocess.Popen(command, close_fds=False, env=environment, **popen_options) as host:
        try:
            wait(host)
        finally:
            host.terminate()
            host.wait()  # Popen itself does not, after Ctrl-C
    return host.returncode


def _import_roots() -> list[str]:
    jpype = importlib.util.find_spec("jpype")
    if jpype is None or jpype.origin is None:
        raise WrenchError("JPype is missing from this Python. Install wrench again with pip.")
    return [str(Path(__file__).parents[2]), str(Path(jpype.origin).parents[1])]
