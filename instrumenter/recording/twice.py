"""`run --twice`: one run with probes for the counts, and one with none for the times."""

import contextlib
import dataclasses
import io
import itertools
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.launch import Outcome
from instrumenter.storage import profile_file
from instrumenter.storage.joining import join_runs

_STDIN, _STDOUT = 0, 1
_FIRST_CODE_OF_A_SIGNAL = 129
_MISFIT = ", so the counts and the times may be of different work."


def launch_twice(
    launch: Callable[..., Outcome],
    config: Config,
    output: str | None,
    tell: Callable[[str], None],
    quiet: bool,
) -> Outcome:
    """The outcome is the first run's. `launch` takes `config`, `output` and the three streams."""
    _check(config)
    with tempfile.TemporaryDirectory(prefix="wrench-") as folder:
        given, printed, printed_again = (Path(folder, name) for name in ("in", "out", "again"))
        with _copied_input(given) as stdin, _copied_output(printed) as stdout:
            first = launch(config=config, output=output, stdin=stdin, stdout=stdout)
        if first.profile is None:
            return first
        if first.exit_code >= _FIRST_CODE_OF_A_SIGNAL:
            tell("wrench: a signal ended the first run, so there is no second.")
            return first
        if not quiet:
            tell("wrench: running it again with no probes, and with its output hidden.")
        with given.open("rb") as again_in, printed_again.open("wb") as again_out:
            second = launch(
                config=dataclasses.replace(config, mode="sample", requests=False, sql=False),
                output=folder,
                stdin=again_in,
                stdout=again_out,
                stderr=subprocess.DEVNULL,
            )
        if second.profile is None or second.exit_code >= _FIRST_CODE_OF_A_SIGNAL:
            tell("wrench: the second run was cut short, so the profile is that of the first.")
            return first
        warnings = list(_differences(first, second, printed, printed_again))
        runs = profile_file.read(first.profile), profile_file.read(second.profile)
        profile_file.write(join_runs(*runs, warnings), first.profile)
    return first


def _check(config: Config) -> None:
    if config.mode in ("sample", "off"):
        raise WrenchError(f"mode {config.mode} has no probes, so --twice gains nothing. Drop one.")
    if config.locks == "trace":
        raise WrenchError("`locks: trace` puts probes in both runs. Drop it, or --twice.")


def _differences(first: Outcome, second: Outcome, *outputs: Path) -> Iterator[str]:
    if first.exit_code != second.exit_code:
        yield f"The two runs exited with {first.exit_code} and {second.exit_code}{_MISFIT}"
    with outputs[0].open("rb") as before, outputs[1].open("rb") as after:
        pairs = enumerate(itertools.zip_longest(before, after), 1)
        if line := next((number for number, (old, new) in pairs if old != new), None):
            yield f"The output of the two runs differs from line {line:,}{_MISFIT}"


@contextlib.contextmanager
def _copied_input(copy: Path) -> Iterator[IO[bytes]]:
    """Its thread may wait for input that never comes, so nobody waits for it."""
    reading, writing = os.pipe()
    _start_copying(_STDIN, writing, copy, writing)
    with io.FileIO(reading) as pipe:
        yield pipe


@contextlib.contextmanager
def _copied_output(copy: Path) -> Iterator[IO[bytes]]:
    reading, writing = os.pipe()
    thread = _start_copying(reading, _STDOUT, copy, reading)
    with io.FileIO(writing, "w") as pipe:
        yield pipe
    thread.join()


def _start_copying(source: int, target: int, copy: Path, pipe_end: int) -> threading.Thread:
    kept = io.FileIO(copy, "w")

    def run() -> None:
        # Closing the pipe passes an end of input, or a reader that has gone, on to the application.
        with contextlib.suppress(OSError), kept, open(target, "wb", closefd=False) as out:
            while chunk := os.read(source, io.DEFAULT_BUFFER_SIZE):
                kept.write(chunk)
                out.write(chunk)
                out.flush()
        os.close(pipe_end)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
