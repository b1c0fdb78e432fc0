"""What wrench costs the Spring Boot, Hibernate and H2 service of examples/ under steady load.

python -m benchmarks.service [--warm-up TURNS] [--turns N]

Four copies run: untouched, launched by wrench and attached to, both with the default config, and
under OpenTelemetry's agent, which makes its spans and exports none. They take turns
of half a second under load, so that all meet the same noise. Linux only.
"""

import argparse
import contextlib
import os
import shutil
import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from tabulate import tabulate

import instrumenter
from benchmarks import profilers
from instrumenter.reports.cost import cost_lines
from tests.support import ROOT, Program, maven_jar, running
from tests.support.cache import cached_folder, scratch_folder
from tests.support.commands import execute

CLIENTS = 2
TURN_SECONDS = 0.5
ARGUMENTS = ("--server.port=0", "--store.stall-millis=0")
# Left alone, G1 shrinks the heap at start-up, and chance then decides how often it marks.
HEAP = ("-Xms512m", "-Xmx512m")
OPENTELEMETRY = "io.opentelemetry.javaagent:opentelemetry-javaagent:2.20.1"


def store_jar():
    source = ROOT / "examples" / "service"
    files = [source / "pom.xml", *sorted(source.glob("src/**/*.*"))]

    def build(folder):
        shutil.copytree(source, folder, dirs_exist_ok=True)
        execute([shutil.which("mvn"), "--batch-mode", "--quiet", "package"], cwd=folder)

    return cached_folder("service", [f.read_bytes() for f in files], build) / "target" / "store.jar"


class Copy:
    """One JVM of the service, and what its turns have measured."""

    def __init__(self, process):
        self.port = int(process.stdout.readline().split()[-1])
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        self.pid = int(children[0]) if children else process.pid
        self.cpu_seconds, self.latencies = [], []

    def take_turn(self):
        before, end = self._cpu_seconds(), time.perf_counter() + TURN_SECONDS
        with ThreadPoolExecutor(CLIENTS) as pool:
            latencies = [time for each in pool.map(self._client, [end] * CLIENTS) for time in each]
        self.cpu_seconds.append(self._cpu_seconds() - before)
        self.latencies.append(latencies)

    def figures(self, turns):
        """CPU time for each request, the median latency and the 99th percentile, in seconds."""
        latencies = [time for turn in self.latencies[-turns:] for time in turn]
        percentiles = statistics.quantiles(latencies, n=100)
        return sum(self.cpu_seconds[-turns:]) / len(latencies), percentiles[49], percentiles[98]

    def _client(self, end):
        latencies = []
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            while (start := time.perf_counter()) < end:
                connection.request("GET", f"/customers/{1 + len(latencies) % 20}/orders")
                response = connection.getresponse()
                assert response.read() and response.status == 200
                latencies.append(time.perf_counter() - start)
        return latencies

    def _cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def take_turns(copies, turns):
    for _ in range(turns):
        for copy in copies:
            copy.take_turn()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=int, default=100, help="turns of each copy")
    parser.add_argument("--turns", type=int, default=40)
    options = parser.parse_args(arguments)
    program, path = Program(None, (store_jar(),)), scratch_folder() / "launched.wrench"
    plain = profilers.java([*program.java_arguments, *ARGUMENTS], *HEAP)
    otel = [f"-javaagent:{maven_jar(OPENTELEMETRY)}", "-Dotel.javaagent.logging=none"]
    otel += [f"-Dotel.{signals}.exporter=none" for signals in ("traces", "metrics", "logs")]
    traced = profilers.java([*program.java_arguments, *ARGUMENTS], *HEAP, *otel)
    flags = [f"-J{flag}" for flag in HEAP]
    commands = plain, profilers.wrench(program, ARGUMENTS, (), "-o", path, *flags), plain, traced
    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(running(command)) for command in commands]
        untouched, launched, attached, other = copies = [Copy(process) for process in processes]
        stack.callback(os.kill, launched.pid, signal.SIGKILL)
        take_turns(copies, options.warm_up // 2)
        with instrumenter.attach(attached.pid) as session:
            take_turns(copies, options.warm_up // 2 + options.turns)
    base = untouched.figures(options.turns)
    rows = [["untouched, ms", *(1000 * figure for figure in base)]]
    for name, copy in (("launched", launched), ("attached", attached), ("OpenTelemetry", other)):
        rows.append(
            [name, *(a / b for a, b in zip(copy.figures(options.turns), base, strict=True))]
        )
    print(tabulate(rows, ["", "CPU for each request", "median", "p99"], floatfmt=".2f"))
    print(*cost_lines(instrumenter.load(path)), *cost_lines(session.profile), sep="\n")


if __name__ == "__main__":
    main()
