"""What each tool adds to one call of a small method, in nanoseconds of CPU time.

python -m benchmarks.call_cost
"""

import statistics

from tabulate import tabulate

from benchmarks import profilers
from benchmarks.programs import SOURCES
from tests.support import compile_program
from tests.support.cache import scratch_folder

_METHOD = "Calls$Target::step"
_MANY, _SOME, _FEW = 20_000_000, 1_000_000, 30_000


def main():
    program = compile_program(SOURCES / "calls", "Calls")
    output = scratch_folder() / "out.jfr"

    def plain(workers, calls):
        return [*program.java_arguments, workers, calls]

    def wrench(mode, workers, calls):
        return profilers.wrench(program, (workers, calls), [r"Calls\$Target"], "--mode", mode)

    def nanoseconds(command):
        lines = profilers.measure(command).stdout.splitlines()
        return statistics.mean(float(line[3:]) for line in lines if line.startswith("ns "))

    traced = f"trace={_METHOD.replace('::', '.')},jfr,file={output}"
    cases = [
        ("adaptive, main thread", 0, wrench("adaptive", 0, _MANY)),
        ("adaptive, one worker", 1, wrench("adaptive", 1, _MANY)),
        ("adaptive, two workers", 2, wrench("adaptive", 2, _MANY)),
        ("exact, with its stack", 0, wrench("exact", 0, _FEW)),
        ("async-profiler trace", 0, profilers.async_profiler(plain(0, _FEW), traced)),
    ]
    if profilers.JDK.major >= 25:
        timing = "jdk.MethodTiming", {"filter": _METHOD, "period": "endChunk"}, output
        tracing = "jdk.MethodTrace", {"filter": _METHOD, "stackTrace": "true"}, output
        cases += [
            ("JFR method timing", 0, profilers.flight_recorder(plain(0, _SOME), *timing)),
            ("JFR method tracing", 0, profilers.flight_recorder(plain(0, _FEW), *tracing)),
        ]
    bare = [nanoseconds(profilers.java(plain(workers, _MANY))) for workers in range(3)]
    rows = [(name, nanoseconds(command) - bare[workers]) for name, workers, command in cases]
    print(tabulate(rows, ["tool", "ns added to a call"], floatfmt=".1f"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
