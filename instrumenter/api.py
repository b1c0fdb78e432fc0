"""`instrumenter.run`: profile an application from Python."""

import contextlib
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from typing import IO, Any

from instrumenter.config import ConfigSource, Strings, load_config
from instrumenter.errors import ApplicationFailed, WrenchError
from instrumenter.profile import Profile, load
from instrumenter.recording import launcher_options
from instrumenter.recording.application import ClassPath, PathLike, find_application
from instrumenter.recording.archives import archive_warning
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.launch import launch

Stream = IO[Any] | int | None


def run(
    target: PathLike,
    args: Sequence[PathLike] = (),
    config: ConfigSource = None,
    *,
    classpath: ClassPath = None,
    output: PathLike | None = None,
    include: Strings = None,
    exclude: Strings = None,
    mode: str | None = None,
    delay: str | None = None,
    duration: str | None = None,
    sampler: str | None = None,
    budget: str | None = None,
    heap: bool = False,
    jvm_options: Strings = None,
    java_home: PathLike | None = None,
    check: bool = False,
    stdin: Stream = None,
    stdout: Stream = None,
    stderr: Stream = None,
) -> Profile:
    """Run a jar, or a main class on `classpath`, in a JVM of its own and return its profile.

    `config` is a YAML file or a dict of the same keys; the keywords are the options of
    `wrench run`. A file is kept only if `output` names one. The application shares this
    process's streams unless it is given open files or `subprocess.DEVNULL`.

    An exit code other than 0 is a RuntimeWarning, or with `check` an ApplicationFailed. A mistake
    in the call or the config raises WrenchError before the application starts.
    """
    if isinstance(args, str):
        raise WrenchError(f"args takes a list of words: write args={args.split()!r}.")
    streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
    if subprocess.PIPE in streams.values():
        raise WrenchError("nothing would read subprocess.PIPE. Pass an open file instead.")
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
        jvm_options=jvm_options,
    )
    application = find_application(target, classpath)
    jvm = find_jvm(java_home)
    if left_out := archive_warning(launcher_options.jvm_options(settings.jvm_options), os.environ):
        warnings.warn(left_out, RuntimeWarning, stacklevel=2)
    words = [os.fspath(each) if isinstance(each, os.PathLike) else str(each) for each in args]
    with contextlib.suppress(AttributeError, ValueError):
        sys.stdout.flush()
    with tempfile.TemporaryDirectory(prefix="wrench-") as scratch:
        wait = subprocess.Popen.wait
        outcome = launch(
            application, words, settings, jvm, output or scratch, wait, (), None, **streams
        )
        ending = f"{application.target} exited with code {outcome.exit_code}"
        if outcome.profile is None:
            raise WrenchError(f"{ending} before the agent could save a profile.")
        profile = load(outcome.profile)
    if outcome.exit_code and check:
        raise ApplicationFailed(ending, outcome.exit_code)
    if outcome.exit_code:
        warnings.warn(ending, RuntimeWarning, stacklevel=2)
    return profile
