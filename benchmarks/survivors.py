"""What following survivors costs, how right their bytes are, and what finding holders takes.

python -m benchmarks.survivors [cost] [bytes] [holders] [--rounds N] [--programs NAME ...]
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import time

from tabulate import tabulate

import instrumenter
from benchmarks.programs import SOURCES, workload
from tests.safety.agent import agent_flag, under_agent
from tests.support import all_jdks, compile_program
from tests.support.cache import scratch_folder

COLLECTORS = ("G1", "Parallel", "Z")
LEAKED = {"byte[]": "[B", "short[]": "[S", "long[]": "[J", "double[]": "[D"}


def measured(*arguments):
    """The wall and CPU seconds and the peak megabytes of one JVM."""
    start = time.perf_counter()
    command = [all_jdks()[-1].tool("java"), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=scratch_folder())
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def cost(options):
    rows, pairs = [], []
    for name in options.programs:
        load, ratios = workload(name, long=options.long), []
        for turn in range(options.rounds):
            times = {}
            for on in (True, False)[:: 1 if turn % 2 else -1]:
                flag = agent_flag(scratch_folder() / "run.wrench", list(load.few), survivors=on)
                times[on] = measured(flag, *load.java_arguments)
            ratios.append([times[True][at] / times[False][at] for at in (0, 1)])
        rows.append(_means(name, ratios))
        pairs += ratios
    headers = ["with survivors, as a multiple of without", "wall", "error", "CPU", "error"]
    print(tabulate([*rows, _means("all", pairs)], headers, floatfmt=".3f"))


def _means(name, ratios):
    """The geometric mean of each figure, and its standard error."""
    row = [name]
    for figures in zip(*ratios, strict=True):
        error = statistics.stdev(map(math.log, figures)) / math.sqrt(len(figures))
        row += [statistics.geometric_mean(figures), error]
    return row


def accuracy(_):
    program, rows = compile_program("heap", "com.example.Leaks"), []
    for collector in COLLECTORS:
        flags = [f"-XX:+Use{collector}GC", "-Xmx1g"]
        arguments = "leaky", 5000, "histogram"
        run = under_agent(
            program, *arguments, jdk=all_jdks()[-1], jvm=flags, verify=False, include=r"com\..*"
        )
        true = {name: int(size) for size, name in re.findall(r"(\d+)  (\[\w) ", run.stdout)}
        found = run.rows("survivors")
        sums = [sum(row["bytes"] for row in found if row["class"] == made) for made in LEAKED]
        rows.append([collector, *(s / true[n] for s, n in zip(sums, LEAKED.values(), strict=True))])
    print(tabulate(rows, ["bytes, as a multiple of a histogram's", *LEAKED], floatfmt=".2f"))


def holders(options):
    program, rows = compile_program(SOURCES / "heap", "Hoard"), []
    for collector in options.collectors:
        path = scratch_folder() / "run.wrench"
        rest = [f"-XX:+Use{collector}GC", "-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"]
        rest += [*program.java_arguments, 1000]
        plain, held = measured(*rest), measured(agent_flag(path, "Hoard.*", heap=True), *rest)
        profile = instrumenter.load(path)
        facts = profile.recordings[0]["heap"]
        pauses = facts["pauses"], facts["paused_ns"] / 1e9, facts["longest_pause_ns"] / 1e9
        holder = profile.rows("survivors")[0]["holder"]
        rows.append([collector, held[0] - plain[0], held[2] - plain[2], *pauses, holder])
    headers = ["1 GB", "added s", "added MB", "pauses", "paused s", "longest s", "holder"]
    print(tabulate(rows, headers, floatfmt=".1f"))


def main(arguments=None):
    parts = {"cost": cost, "bytes": accuracy, "holders": holders}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--programs", nargs="+", default=["rhino", "h2", "server"])
    parser.add_argument("--long", action="store_true", help="about ten seconds a run")
    parser.add_argument("--collectors", nargs="+", default=COLLECTORS, choices=COLLECTORS)
    options = parser.parse_args(arguments)
    for part in options.parts or parts:
        parts[part](options)


if __name__ == "__main__":
    main()
