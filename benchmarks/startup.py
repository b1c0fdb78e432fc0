"""How long `wrench run` takes on a program that does nothing, against a bare JPype start.

python -m benchmarks.startup [--rounds N] [--java-home DIR]

Exits 1 if the default mode, with its summary, takes more than 3 times as long.
"""

import argparse
import statistics
import sys
import time

from instrumenter.recording.discovery import find_jvm
from tests.support import WRENCH, compile_program
from tests.support.commands import execute

MOST_TIMES_BARE = 3


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--java-home")
    options = parser.parse_args(arguments)
    jvm = find_jvm(options.java_home)
    program = compile_program("nothing", "com.example.Nothing")
    run = [*WRENCH, "run", *program.wrench_arguments, "--java-home", jvm.home]
    commands = {
        "bare JPype": [sys.executable, "-c", f"import jpype; jpype.startJVM({str(jvm.library)!r})"],
        "wrench run": run,
        "wrench run --mode count": [*run, "--mode", "count"],
    }
    seconds = {name: [] for name in commands}
    for _ in range(options.rounds + 1):
        for name, command in commands.items():
            start = time.perf_counter()
            execute(command)
            seconds[name].append(time.perf_counter() - start)
    # The first round builds the jar and fills the caches.
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    print(f"Java {jvm.major}, medians of {options.rounds} alternating rounds")
    for name, median in medians.items():
        print(f"{name:26}{median:6.2f} s {median / medians['bare JPype']:6.1f}x")
    return int(medians["wrench run"] > MOST_TIMES_BARE * medians["bare JPype"])


if __name__ == "__main__":
    sys.exit(main())
