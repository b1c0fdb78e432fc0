"""Reported times against those that the programs measure of themselves.

python -m benchmarks.times [--milliseconds N]
"""

import argparse

from tabulate import tabulate

from benchmarks.profilers import JDK
from tests.support import compile_program, profile
from tests.support.known_times import CASES, FIGURES, by_name, litter_share, record_cases


def ratios(mode, milliseconds):
    """Each figure as a multiple of the truth."""
    run = record_cases(CASES, milliseconds, "--mode", mode)
    truth = {name: int(figure) for name, figure in map(str.split, run.stdout.splitlines())}
    found = {
        f"{case}: {clock} of {method}": by_name(run, case)[method][f"self_{clock}_ns"]
        / truth[f"{case}-{clock}"]
        for case, method, clock in FIGURES
    }
    cpu = {name: row["self_cpu_ns"] or 0 for name, row in by_name(run, "short").items()}
    whole = cpu["heavy"] + cpu["light"] + cpu["brief"]
    found["short: share of heavy"] = cpu["heavy"] / whole / 0.75
    found["short: share of light"] = cpu["light"] / whole / 0.25
    program = compile_program("virtual", "com.example.Booking", release=21)
    queue = profile(program, "--mode", mode, args=["lock", 40, 1, milliseconds // 40], jdk=JDK)
    waited = int(queue.stdout.split()[0]) + milliseconds * 1_000_000
    found["virtual threads: wall of book"] = queue.row("methods", ".book(")["wall_ns"] / waited
    if mode == "sample":
        found["short-lived threads: share of bytes"] = litter_share() / 0.5
    return found


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--milliseconds", type=int, default=1000, help="the length of each case")
    options = parser.parse_args(arguments)
    adaptive, sample = (ratios(mode, options.milliseconds) for mode in ("adaptive", "sample"))
    rows = [[name, adaptive.get(name), ratio] for name, ratio in sample.items()]
    print(tabulate(rows, ["reported / true", "adaptive", "sample"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
