"""`wrench report` against `jfr view hot-methods`, on a large recording of a real program.

python -m benchmarks.flight_speed [--megabytes N]

H2 is recorded with dense samples, and the file's chunks are repeated with later start times.
"""

import argparse
import statistics
import struct

from benchmarks import profilers
from benchmarks.programs import workload
from tests.support import WRENCH
from tests.support.cache import scratch_folder

_TIMES = struct.Struct(">qqqq")  # a chunk's start, duration, first tick, and ticks a second
_TIMES_AT = 32


def recorded_chunk():
    path = scratch_folder() / "one.jfr"
    recorder = f"settings=profile,jdk.ExecutionSample#period=1ms,filename={path}"
    arguments = workload("h2", long=False).java_arguments
    profilers.measure(profilers.java(arguments, f"-XX:StartFlightRecording={recorder}"))
    return bytearray(path.read_bytes())


def repeated(chunk, megabytes):
    path = scratch_folder() / "large.jfr"
    start, duration, *ticks = _TIMES.unpack_from(chunk, _TIMES_AT)
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            _TIMES.pack_into(chunk, _TIMES_AT, start, duration, *ticks)
            file.write(chunk)
            start += duration
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    megabytes, chunk = parser.parse_args().megabytes, recorded_chunk()
    for size in (megabytes / 10, megabytes):
        path = repeated(chunk, size)
        commands = (
            [*WRENCH, "report", path],
            [profilers.JDK.tool("jfr"), "view", "hot-methods", path],
        )
        pairs = [[profilers.measure(each) for each in commands] for _ in range(3)]
        ratio = statistics.median(ours.seconds / theirs.seconds for ours, theirs in pairs)
        ours = pairs[-1][0]
        print(
            f"{path.stat().st_size / 1e6:.0f} MB: {ours.seconds:.1f} s and "
            f"{ours.peak_bytes / 1e6:.0f} MB of memory; {ratio:.2f} times as long as jfr view"
        )


if __name__ == "__main__":
    main()
