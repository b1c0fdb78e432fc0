"""How well self CPU times agree with async-profiler's samples of the untouched program.

python -m benchmarks.accuracy [--programs ...] [--rounds N]

A sample belongs to its innermost included frame. Overlap is the sum, over methods, of the smaller
of two shares. Overloads count as one method, since collapsed stacks do not tell them apart.
[unattributed] counts against wrench. [wrench], which the untouched program lacks, is left out.
"""

import argparse
import re
import statistics
from collections import Counter

from tabulate import tabulate

import instrumenter
from benchmarks import profilers
from benchmarks.programs import NAMES, workload
from tests.support import ROOT, compile_program
from tests.support.cache import scratch_folder

WAYS = {"adaptive": (), "--twice": ("--twice",)}


def _innermost(frames, load):
    """`frames` are Class.method, innermost first."""
    included = re.compile("|".join(load.include))
    for frame in frames:
        owner = frame.rpartition(".")[0]
        if included.fullmatch(owner) and "$$Lambda" not in owner:
            return frame
    return None


def async_profiler_times(load):
    path = scratch_folder() / "stacks"
    options = f"event=itimer,interval=4ms,collapsed,dot,file={path}"
    profilers.measure(profilers.async_profiler(load.java_arguments, options))
    times = Counter()
    for line in path.read_text().splitlines():
        stack, _, count = line.rpartition(" ")
        times[_innermost(reversed(stack.replace("/", ".").split(";")), load)] += int(count)
    return times


def wrench_times(load, *options):
    path = scratch_folder() / "run.wrench"
    profilers.measure(profilers.wrench(load.program, load.args, load.include, *options, "-o", path))
    times = Counter()
    for row in instrumenter.load(path).rows():
        times[row["method"].partition("(")[0]] += row["self_cpu_ns"] or 0
    return times


def agreement(truth, times):
    """The overlap, and how many of the true ten hottest it has, and its share of [unattributed]."""
    shares = []
    for counts in (truth, times):
        known = {name: count for name, count in counts.items() if name not in (None, "[wrench]")}
        shares.append(Counter({name: count / sum(known.values()) for name, count in known.items()}))
    true_ten, other_ten = ({name for name, _ in each.most_common(10)} for each in shares)
    overlap = 100 * (shares[0] & shares[1]).total()
    return overlap, len(true_ten & other_ten), 100 * shares[1]["[unattributed]"]


def _spread(figures):
    """The median, and the range."""
    return f"{statistics.median(figures):.1f} ({min(figures):.1f} to {max(figures):.1f})"


def _summarise(rounds):
    return [_spread(figures) for figures in zip(*rounds, strict=True)]


def agreements(load):
    truth = async_profiler_times(load)
    others = [async_profiler_times(load), *(wrench_times(load, *way) for way in WAYS.values())]
    return [agreement(truth, times) for times in others]


def strings_against_integers(thread):
    """The ratio that the plain program measures of itself, and those that wrench reports."""
    program = compile_program(ROOT / "examples" / "strings-vs-integers", "Compare")
    printed = profilers.measure(profilers.java([*program.java_arguments, thread])).stdout
    strings, integers = map(int, re.findall(r"(\d+) ms", printed))
    ratios = [strings / integers]
    for way in WAYS.values():
        path = scratch_folder() / "run.wrench"
        profilers.measure(profilers.wrench(program, [thread], (), *way, "-o", path))
        profile = instrumenter.load(path)
        strings, integers = (
            row["wall_ns"] - row["probe_ns"]
            for kind in ("Strings", "Integers")
            for row in profile.rows(match=f"compare{kind}", limit=1)
        )
        ratios.append(strings / integers)
    return ratios


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", nargs="*", choices=NAMES, default=NAMES[:4])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args(arguments)
    rows = []
    for name in options.programs:
        rounds = [agreements(workload(name, long=True)) for _ in range(options.rounds)]
        for tool, figures in zip(["async-profiler", *WAYS], zip(*rounds, strict=True), strict=True):
            rows.append([name, tool, *_summarise(figures)])
    headers = ["", "", "overlap, %", "of the hottest ten", "[unattributed], %"]
    print(tabulate(rows, headers), end="\n\n", flush=True)
    rows = [
        [thread, *_summarise(strings_against_integers(thread) for _ in range(3 * options.rounds))]
        for thread in ("main", "worker")
    ]
    print(tabulate(rows, ["strings / integers", "true", *WAYS]))


if __name__ == "__main__":
    main()
