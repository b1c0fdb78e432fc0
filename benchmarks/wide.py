"""The default mode against `count`, on 20,000 getters. `python -m benchmarks.wide`"""

import statistics

from benchmarks import profilers
from tests.support.wide import wide_program


def main(rounds=7):
    program = wide_program(100)
    commands = [profilers.wrench(program, (), (), "--mode", m) for m in ("adaptive", "count")]
    pairs = [[profilers.measure(each).seconds for each in commands] for _ in range(rounds + 1)][1:]
    ratios = [adaptive / count for adaptive, count in pairs]
    print(
        f"adaptive takes {statistics.median(ratios):.2f} times as long as count "
        f"({min(ratios):.2f} to {max(ratios):.2f}), which takes "
        f"{statistics.median(count for _, count in pairs):.2f} s"
    )


if __name__ == "__main__":
    main()
