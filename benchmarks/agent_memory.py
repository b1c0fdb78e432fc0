"""Is the agent's memory flat over ten times the run length? `python -m benchmarks.agent_memory`"""

import argparse

from tabulate import tabulate

from tests.safety.agent import facts, hazard, under_agent
from tests.support import java

FLAGS = ["-Xmx96m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"]
HELD_MEGABYTES = 48
MEGABYTE = 1 << 20
# What the monitors' series may add, and the heap's own noise.
ALLOWANCE_BYTES = MEGABYTE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=4, help="of the shorter run")
    parser.add_argument("--modes", nargs="+", default=["exact", "adaptive"])
    options = parser.parse_args()
    program, rows, grew = hazard("Endless"), [], False
    without = facts(java(*FLAGS, *program.java_arguments, 0, HELD_MEGABYTES))["late"]
    for mode in options.modes:
        run = under_agent(
            program, options.seconds, HELD_MEGABYTES, jvm=FLAGS, verify=False, mode=mode
        )
        early, late = (facts(run)[key] - without for key in ("early", "late"))
        memory = run.recording["memory"]
        sizes = [early, late, memory["used_bytes"], memory["budget_bytes"]]
        rows.append([mode, *(size / MEGABYTE for size in sizes)])
        grew |= late > early + ALLOWANCE_BYTES or late > memory["budget_bytes"]
    headers = ["mode", f"MB at {options.seconds} s", f"at {10 * options.seconds} s"]
    print(tabulate(rows, [*headers, "by its own account", "budget"], floatfmt=".1f"))
    if grew:
        raise SystemExit("The agent's memory grew, or passed its budget.")


if __name__ == "__main__":
    main()
