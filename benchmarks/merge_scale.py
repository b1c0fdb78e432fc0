"""Does the memory of `wrench merge` follow its result? `python -m benchmarks.merge_scale`"""

import argparse
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.synthetic_profiles import cost_of, write_profiles

ALLOWANCE = 1.25


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profiles", type=int, default=1000)
    parser.add_argument("--sites", type=int, default=300, help="in each profile")
    options = parser.parse_args()
    count = options.profiles
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.wrench") for number in range(count)]
        write_profiles(files, options.sites)
        result = Path(folder, "merged.wrench")
        # The last has the result of the first, from ten times the files.
        inputs = {
            f"{count // 10:,} JVMs": files[: count // 10],
            f"{count:,} JVMs": files,
            f"{count // 10:,} JVMs, each named ten times": files[: count // 10] * 10,
        }
        rows = []
        for name, paths in inputs.items():
            merging = cost_of("merge", *paths, "-o", result)
            reading = cost_of("report", result, "--view", "instrumented")
            ratio = merging.peak_megabytes / reading.peak_megabytes
            rows.append([name, result.stat().st_size / 1e6, *merging, ratio])
    headers = ["input", "result MB", "CPU s", "peak MB", "peak against reading the result"]
    print(tabulate(rows, headers, floatfmt=".1f"))
    if any(row[-1] > ALLOWANCE for row in rows):
        raise SystemExit("Merging needed more memory than its result does.")


if __name__ == "__main__":
    main()
