"""The commented config that `wrench init` writes."""

from collections.abc import Sequence

_SETTINGS = r"""
exclude:                # wins over include
  # - '.*\.generated\..*'

# adaptive  exact counts; times are measured while that is cheap, else estimated and marked
# exact     measures every call, whatever it costs
# count     counts only
# sample    counts nothing and estimates everything
# off       only the monitors below
mode: adaptive

# sampler: auto         # auto, async-profiler or jfr
# budget: 2%            # the share of the application's CPU time that timed calls may cost
# stack_depth: 512      # frames kept for each stack
# memory: 64MB          # the most that the agent holds; by default it follows the heap's size
# interval: 1s          # how often the monitors and the profile file are refreshed
# threads: true         # true, false or an interval
# gc: true              # true, false or an interval
# survivors: true       # what stays alive after collections, by the stack that made it
# heap: false           # also what holds it, which pauses the application
# locks: contention     # contention, trace or off
# requests: true        # follows requests, by route
# entry_points: []      # more methods whose calls are requests: regexes for Class.method
# sql: true             # counts JDBC statements
# delay: 20s            # leaves start-up out
# duration: 30s         # stops recording; the application goes on
# jvm_options: [-Xmx2g]
"""


def starting_config(run_command: str, include: Sequence[str], others: dict[str, int]) -> str:
    """`others` maps patterns that the user may want to their number of classes."""
    lines = [
        f"# {run_command}" if run_command.isprintable() else "# A config for `wrench run`.",
        "# Every key is optional. `wrench check` shows what the patterns match.",
        "",
        "match: class            # class: patterns name classes. method: they name Class.method",
        "",
        "include:                # Java regexes for whole dotted names; keep the single quotes",
        *(f"  - {quoted(pattern)}" for pattern in include),
        *(
            f"  # - {quoted(pattern)}  # {count:,} {'class' if count == 1 else 'classes'}"
            for pattern, count in others.items()
        ),
    ]
    return "\n".join(lines) + "\n" + _SETTINGS


def quoted(pattern: str) -> str:
    visible = "".join(c if c.isprintable() else f"\\x{{{ord(c):x}}}" for c in pattern)
    return "'" + visible.replace("'", "''") + "'"
