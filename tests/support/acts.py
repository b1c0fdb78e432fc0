"""A recording of a program with two phases, which share no interval."""

from typing import NamedTuple

import instrumenter
from instrumenter.profile import Profile
from tests.support.cache import scratch_folder
from tests.support.commands import WRENCH, running
from tests.support.profiling import agent_errors
from tests.support.programs import compile_program
from tests.support.waiting import eventually

# A page answers a drag with the nearest window that it holds, whose edge may be an interval off.
PAUSE_MS = 800


class Acts(NamedTuple):
    profile: Profile
    first: tuple[int, int]  # the ends of a window, in nanoseconds
    second: tuple[int, int]


def record_acts(*options):
    """`first` makes 300 million calls of `step`; `second` is called 500 times and formats text."""
    folder = scratch_folder()
    path, config = folder / "acts.wrench", folder / "quick.yaml"
    config.write_text("interval: 100ms")
    program = compile_program("figures", "com.example.Acts")

    def interval_after(epoch_ms):
        profile = path.exists() and instrumenter.load(path)
        if not profile:
            return None
        moment = (epoch_ms - profile.recordings[0]["started_ms"]) * 1_000_000
        # A sample stands for the time until the next, so an act's last one outlasts it.
        for _, start, end in profile.data.intervals[:-1]:
            if start > moment and not profile.between(start, end).rows(match="first|second"):
                return start
        return None

    command = [*WRENCH, "run", *program.wrench_arguments, "-q", "-o", path, "-c", config, *options]
    with running(command) as process:
        began = int(process.stdout.readline())
        windows = []
        for act in ("first", "second"):
            start = eventually(lambda began=began: interval_after(began))
            process.stdin.write(f"{act}\n")
            process.stdin.flush()
            end = int(process.stdout.readline().split()[1])
            windows.append((start, eventually(lambda end=end: interval_after(end))))
            began = end + PAUSE_MS
        process.communicate()
    assert not agent_errors(path)
    return Acts(instrumenter.load(path), *windows)
