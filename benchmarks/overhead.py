"""Slowdown and memory of whole processes, as medians of ratios to a plain run in the same round.

python -m benchmarks.overhead [--rounds N] [--lengths short long] [--programs ...] [--tools ...]
"""

import argparse
import statistics
import sys
from collections import defaultdict
from typing import NamedTuple

from tabulate import tabulate

import instrumenter
from benchmarks import profilers
from benchmarks.programs import NAMES, workload
from tests.support import compile_program
from tests.support.cache import scratch_folder

TOOLS = (
    "adaptive",
    "few classes",
    "count",
    "sample",
    "monitors",
    "lock tracing",
    "async-profiler",
    "JaCoCo",
    "JFR timing",
)
# It takes tens of times as long, so it runs only once, on the short inputs.
_SLOW = {"JFR timing"}


def command_for(tool, load):
    folder = scratch_folder()
    if tool == "async-profiler":
        return profilers.async_profiler(
            load.java_arguments, f"event=itimer,collapsed,file={folder / 'out'}"
        )
    if tool == "JaCoCo":
        return profilers.jacoco(load.java_arguments, load.include)
    if tool == "JFR timing":
        settings = {"period": "endChunk", "filter": ";".join(_classes_that_run(load))}
        return profilers.flight_recorder(
            load.java_arguments, "jdk.MethodTiming", settings, folder / "out.jfr"
        )
    if tool == "lock tracing":
        config = folder / "trace.yaml"
        config.write_text("mode: off\nlocks: trace\n")
        return profilers.wrench(load.program, load.args, load.include, "--config", config)
    mode = {"few classes": "adaptive", "monitors": "off"}.get(tool, tool)
    include = load.few if tool == "few classes" else load.include
    return profilers.wrench(load.program, load.args, include, "--mode", mode)


def _classes_that_run(load):
    path = scratch_folder() / "count.wrench"
    profilers.measure(
        profilers.wrench(load.program, load.args, load.include, "--mode", "count", "-o", path)
    )
    return [row["method"] for row in instrumenter.load(path).rows(group_by="class")]


def fixed_seconds():
    """What `wrench run` adds to a program that does nothing."""
    program = compile_program("nothing", "com.example.Nothing")
    commands = profilers.wrench(program, (), ()), profilers.java(program.java_arguments)
    pairs = [[profilers.measure(command).seconds for command in commands] for _ in range(4)]
    return statistics.median(profiled - plain for profiled, plain in pairs[1:])


class Slowdown(NamedTuple):
    """Medians of the paired ratios, and the ratio of the quickest runs, which noise harms least."""

    whole: float
    start_up_aside: float
    memory: float
    quickest: float
    quickest_aside: float


def compare(load, tools, rounds, fixed):
    """The plain run's seconds, and each tool's slowdown."""
    commands = {tool: command_for(tool, load) for tool in tools}
    plain_runs, pairs = [], defaultdict(list)
    for number in range(rounds):
        plain = profilers.measure(profilers.java(load.java_arguments))
        plain_runs.append(plain.seconds)
        for tool in tools[:: -1 if number % 2 else 1]:
            if number == 0 or tool not in _SLOW:
                run = profilers.measure(commands[tool])
                assert run.stdout == plain.stdout, f"{tool} changed the output"
                pairs[tool].append((run, plain))
    slowdowns = {}
    for tool in tools:
        start_up = 0 if tool in ("async-profiler", "JaCoCo", "JFR timing") else fixed
        ratios = [
            (
                run.seconds / plain.seconds,
                (run.seconds - start_up) / plain.seconds,
                run.peak_bytes / plain.peak_bytes if plain.peak_bytes else float("nan"),
            )
            for run, plain in pairs[tool]
        ]
        quickest = min(run.seconds for run, _ in pairs[tool])
        slowdowns[tool] = Slowdown(
            *map(statistics.median, zip(*ratios, strict=True)),
            quickest / min(plain_runs),
            (quickest - start_up) / min(plain_runs),
        )
    return statistics.median(plain_runs), slowdowns


def _tables(length, tools, results):
    """One table for each of the ratios."""
    for field in Slowdown._fields:
        rows = []
        for tool in tools:
            cells = [getattr(slowdowns[tool], field) for _, slowdowns in results.values()]
            rows.append([tool, *cells, statistics.geometric_mean(cells)])
        names = [f"{name} {seconds:.1f} s" for name, (seconds, _) in results.items()]
        title = f"{length}: {field.replace('_', ' ')}"
        yield tabulate(rows, [title, *names, "geometric mean"], floatfmt=".2f")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--lengths", nargs="+", choices=("short", "long"), default=("short", "long")
    )
    parser.add_argument("--programs", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    options = parser.parse_args(arguments)
    fixed = fixed_seconds()
    print(f"JDK {profilers.JDK.major}; wrench's fixed start-up is {fixed:.2f} s")
    for length in options.lengths:
        tools = [tool for tool in options.tools if length == "short" or tool not in _SLOW]
        if profilers.JDK.major < 25:
            tools = [tool for tool in tools if tool != "JFR timing"]
        results = {
            name: compare(workload(name, length == "long"), tools, options.rounds, fixed)
            for name in options.programs
        }
        print(*_tables(length, tools, results), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    sys.exit(main())
