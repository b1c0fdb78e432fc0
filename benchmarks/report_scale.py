"""Does `wrench report` grow no faster than the file? `python -m benchmarks.report_scale`"""

import argparse
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.synthetic_profiles import cost_of, write_profiles

REPORTS = {
    "methods": (),
    "sites": ("--view", "sites"),
    "tree": ("--view", "tree"),
    "json": ("--view", "sites", "--format", "json"),
    "collapsed": ("--format", "collapsed"),
}
# A larger heap is somewhat dearer for each row; a quadratic step would be ten times dearer.
ALLOWANCE = 1.6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=1_000_000, help="in the larger profile")
    parser.add_argument("--reports", nargs="+", choices=REPORTS, default=list(REPORTS)[:3])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.wrench"), Path(folder, "large.wrench")
        write_profiles([small], options.sites // 10)
        write_profiles([large], options.sites)
        growth = large.stat().st_size / small.stat().st_size
        print(f"{options.sites:,} sites take {large.stat().st_size / 1e6:.1f} MB, ", end="")
        print(f"{growth:.1f} times as much as a tenth of them.")
        rows = []
        for name in options.reports:
            low, high = (cost_of("report", path, *REPORTS[name]) for path in (small, large))
            rows.append(
                [name, *high, *(big / little for big, little in zip(high, low, strict=True))]
            )
    print(
        tabulate(
            rows, ["report", "CPU s", "peak MB", "time growth", "memory growth"], floatfmt=".1f"
        )
    )
    if any(max(row[3:]) > ALLOWANCE * growth for row in rows):
        raise SystemExit("A report grew faster than the file.")


if __name__ == "__main__":
    main()
