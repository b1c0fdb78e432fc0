"""Running `wrench` and `java` as a user would."""

import contextlib
import os
import subprocess
import sys

from tests.support.cache import ROOT, scratch_folder
from tests.support.jdks import default_jdk

WRENCH = [sys.executable, "-m", "instrumenter"]
TIMEOUT_SECONDS = 300


def environment(changes=None):
    """This process's environment, with this checkout importable. A change to None unsets."""
    # Without cached bytecode, each of the many runs would compile wrench again.
    usual = {"PYTHONPATH": ROOT, "COLUMNS": 120, "PYTHONDONTWRITEBYTECODE": None}
    usual["MAVEN_OPTS"] = "-XX:TieredStopAtLevel=1"  # a short build is quicker without C2
    merged = {**os.environ, **usual, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def execute(command, *, cwd=None, env=None, stdin="", exit_code=0, timeout=TIMEOUT_SECONDS):
    """Run to the end, by default in a new folder. An `exit_code` of None accepts any."""
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd or scratch_folder(),
        env=environment(env),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        timeout=timeout,
    )
    assert exit_code in (None, result.returncode), (
        f"{result.args} exited with {result.returncode}, not {exit_code}\n"
        f"stdout:\n{result.stdout[-4000:]}\nstderr:\n{result.stderr[-4000:]}"
    )
    return result


def wrench(*arguments, **options):
    """Run the command line, with the options of `execute`. A Python traceback fails the test."""
    result = execute([*WRENCH, *arguments], **options)
    assert "Traceback (most recent call last)" not in result.stderr, result.stderr
    return result


def java(*arguments, jdk=None, **options):
    return execute([(jdk or default_jdk()).tool("java"), *arguments], **options)


@contextlib.contextmanager
def running(command, *, cwd=None, env=None, **popen_options):
    """A process with three text pipes, killed at the end of the block if it still runs."""
    with subprocess.Popen(
        [str(word) for word in command],
        cwd=cwd or scratch_folder(),
        env=environment(env),
        encoding="utf-8",
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | popen_options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
