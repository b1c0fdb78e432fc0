"""Slowdown and memory of whole processes, as medians of ratios to a plain run in the same round.

python -m benchmarks.overhead [--rounds N] [--lengths short long] [--programs ...] [--tools ...]
"""

import argparse
import statistics
import sys
from collections import defaultdict

from tabulate import tabulate

import instrumenter
from benchmarks import profilers
from benchmarks.programs import NAMES, workload
from tests.support import compile_program
from tests.support.cache import scratch_folder

TOOLS = ("adaptive", "few classes", "count", "sample", "monitors", "async-profiler", "JFR timing")
# It takes tens of times as long, so it runs only on the short inputs.
_SHORT_ONLY = {"JFR timing"}


def command_for(tool, load):
    folder = scratch_folder()
    if tool == "async-profiler":
        return profilers.async_profiler(
            load.java_arguments, f"event=itimer,collapsed,file={folder / 'out'}"
        )
    if tool == "JFR timing":
        settings = {"period": "endChunk", "filter": ";".join(_classes_that_run(load))}
        return profilers.flight_recorder(
            load.java_arguments, "jdk.MethodTiming", settings, folder / "out.jfr"
        )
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


def compare(load, tools, rounds, fixed):
    """The plain run's seconds, and for each tool its ratios: whole, start-up aside, and memory."""
    commands = {tool: command_for(tool, load) for tool in tools}
    plain_seconds, ratios = [], defaultdict(list)
    for number in range(rounds):
        plain = profilers.measure(profilers.java(load.java_arguments))
        plain_seconds.append(plain.seconds)
        for tool in tools[:: -1 if number % 2 else 1]:
            run = profilers.measure(commands[tool])
            assert run.stdout == plain.stdout, f"{tool} changed the output"
            aside = run.seconds - (0 if tool in ("async-profiler", "JFR timing") else fixed)
            memory = run.peak_bytes / plain.peak_bytes if plain.peak_bytes else float("nan")
            ratios[tool].append((run.seconds / plain.seconds, aside / plain.seconds, memory))
    medians = {
        tool: [statistics.median(each) for each in zip(*ratios[tool], strict=True)]
        for tool in tools
    }
    return statistics.median(plain_seconds), medians


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--lengths", nargs="+", choices=("short", "long"), default=("short", "long")
    )
    parser.add_argument("--programs", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    options = parser.parse_args(arguments)
    fixed = fixed_seconds()
    print(f"JDK {profilers.JDK.major}; wrench's fixed start-up is {fixed:.2f} s")
    print("Each cell: slowdown (with that start-up aside), peak memory")
    for length in options.lengths:
        tools = [tool for tool in options.tools if length == "short" or tool not in _SHORT_ONLY]
        if profilers.JDK.major < 25:
            tools = [tool for tool in tools if tool != "JFR timing"]
        results = {
            name: compare(workload(name, length == "long"), tools, options.rounds, fixed)
            for name in options.programs
        }
        rows = [["plain", *(f"{seconds:.1f} s" for seconds, _ in results.values())]]
        for tool in tools:
            cells = [medians[tool] for _, medians in results.values()]
            mean = statistics.geometric_mean(cell[0] for cell in cells)
            rows.append(
                [tool, *("{:.2f} ({:.2f}), {:.1f}".format(*cell) for cell in cells), f"{mean:.2f}"]
            )
        rows[0].append("")
        print(tabulate(rows, [length, *results, "geometric mean"]), end="\n\n", flush=True)


if __name__ == "__main__":
    sys.exit(main())
