"""What attaching leaves behind in an H2 server.

python -m benchmarks.attach throughput    queries a second, against a twin that is left alone
python -m benchmarks.attach memory        what the JVM holds as attaches add up
"""

import re
import statistics
import sys
import time

import instrumenter
from tests.attach.h2_server import h2_under_load
from tests.support import default_jdk
from tests.support.commands import execute

SLICE_SECONDS = 0.1
SLICES = 30
ROUNDS = 3
CYCLES = 50
CYCLE_INCLUDE = r"org\.h2\.(command|expression)\..*"


def rate(load, seconds):
    before, started = load.counts("resume")[0], time.perf_counter()
    time.sleep(seconds)
    done, failed = load.counts("pause")
    assert not failed, f"{failed} requests failed"
    return (done - before) / (time.perf_counter() - started)


def against_twin(load, twin, slices):
    """Short turns put both under the same noise."""
    return statistics.median(
        rate(load, SLICE_SECONDS) / rate(twin, SLICE_SECONDS) for _ in range(slices)
    )


def throughput():
    with h2_under_load(clients=1) as (server, load), h2_under_load(clients=1) as (_, twin):
        time.sleep(20)
        load.counts("pause"), twin.counts("pause")
        before = against_twin(load, twin, 2 * SLICES)
        print(f"before attaching: {before:.1%} of the twin's throughput", flush=True)
        # Each round compiles the server afresh, and the JIT does not always do equally well.
        for _ in range(ROUNDS):
            with instrumenter.attach(server.pid):
                rate(load, 3)
            rate(load, 10)
            after = against_twin(load, twin, SLICES)
            print(
                f"detached: {after:.1%} of the twin's, {after / before:.1%} of before", flush=True
            )


def held(pid):
    """Kilobytes of live objects, of class metadata, and of the JVM's own serviceability memory."""

    def jcmd(*words):
        return execute([default_jdk().tool("jcmd"), pid, *words]).stdout

    heap = int(re.search(r"Total\s+\d+\s+(\d+)", jcmd("GC.class_histogram"))[1]) // 1024
    native = jcmd("VM.native_memory", "summary")
    metadata = sum(map(int, re.findall(r"used=(\d+)KB", native)))
    kinds = re.findall(r"(?:Internal|Serviceability|Other) \(\S+ committed=(\d+)KB", native)
    return heap, metadata, sum(map(int, kinds))


def memory():
    with h2_under_load("-XX:NativeMemoryTracking=summary", clients=1) as (server, load):
        load.counts("pause")
        print("attaches  heap KB  metadata KB  native KB")
        for cycle in range(CYCLES + 1):
            if cycle:
                with instrumenter.attach(server.pid, include=CYCLE_INCLUDE):
                    rate(load, 0.1)
            if cycle in (0, 1) or cycle % 10 == 0:
                print("{:8}  {:7}  {:11}  {:9}".format(cycle, *held(server.pid)), flush=True)


if __name__ == "__main__":
    {"throughput": throughput, "memory": memory}.get(sys.argv[-1], lambda: sys.exit(__doc__))()
