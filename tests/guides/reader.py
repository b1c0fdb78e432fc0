"""Follows a page of the manual as a reader would.

Its `sh` blocks run in one shell, from a copy of the examples. A `text` block right after one must
be found in its output, line by line and in order. There `...` skips anything, spaces and line
breaks are alike, and an estimate or a time stands for any other.
"""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

from tests.support import ROOT, WRENCH, default_jdk, running
from tests.support.commands import TIMEOUT_SECONDS

_STEP = re.compile(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)
_TIME_UNIT = r" (?:[nµm]?s)\b"
_NUMBER = r"\d(?:[\d,.]*\d)?"
_VARYING = rf"~{_NUMBER}(?:{_TIME_UNIT}| [kMGT]?B\b)?|{_NUMBER}{_TIME_UNIT}"
_END_OF_STEP = "--- end of step ---"


def steps_of(page):
    """Pairs of commands and the output shown for them, which may be empty."""
    return _STEP.findall(page.read_text(encoding="utf-8"))


def follow(steps, folder, jvm_options=()):
    """Returns all that was printed."""
    for name in ("examples", "configs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("target"))
    script = "".join(f"{commands}echo '{_END_OF_STEP}'\n" for commands, _ in steps)
    exit_code, printed = _run(script, folder, jvm_options)
    outputs = printed.split(_END_OF_STEP)
    assert exit_code == 0, f"{steps[min(len(outputs), len(steps)) - 1][0]}{outputs[-1]}"
    for (commands, shown), output in zip(steps, outputs, strict=False):
        missing = first_missing(shown, output)
        assert missing is None, f"`{missing}` is not in the output of\n{commands}{output}"
    return printed


def first_missing(shown, output):
    output, position = " ".join(output.split()), 0
    for piece in re.split(r"\.\.\.|\n", shown):
        literals = re.split(_VARYING, " ".join(piece.split()))
        pattern = f"(?:{_VARYING})[?!+]*".join(map(re.escape, literals))
        found = re.compile(pattern).search(output, position)
        if found is None:
            return piece.strip()
        position = found.end()
    return None


def _run(script, folder, jvm_options):
    """Ends whatever the script left in the background."""
    tools = folder / "bin"
    tools.mkdir()
    for name, command in {"wrench": WRENCH, "python": [sys.executable]}.items():
        (tools / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (tools / name).chmod(0o755)
    home = default_jdk().home
    path = os.pathsep.join([str(tools), f"{home}/bin", os.environ["PATH"]])
    env = {"JAVA_HOME": home, "PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}
    env["JAVA_TOOL_OPTIONS"] = " ".join(jvm_options) or None
    with open(folder / "output.txt", "w+", encoding="utf-8") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        shell = ["bash", "-ec", script]
        with running(shell, cwd=folder, env=env, start_new_session=True, **streams) as process:
            try:
                process.wait(TIMEOUT_SECONDS)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return process.returncode, output.read()
