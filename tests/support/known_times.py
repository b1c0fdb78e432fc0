"""Runs the cases of Times.java, which measure their own times, for the tests and the benchmark."""

from tests.support.jdks import all_jdks
from tests.support.profiling import profile
from tests.support.programs import compile_program

CASES = ("short", "copy", "collect", "socket", "bursts", "crowd", "names", "deep")
# A case, its method, and the clock by which it knows that method's self time.
FIGURES = [
    ("copy", "copy", "cpu"),
    ("collect", "collect", "wall"),
    ("socket", "work", "cpu"),
    ("bursts", "burst", "cpu"),
    ("crowd", "grind", "wall"),
    ("crowd", "grind", "cpu"),
    ("deep", "bottom", "cpu"),
]


def record_cases(cases, milliseconds, *options):
    program = compile_program("figures", "com.example.Times")
    config = {"exclude": r".*\$Truth.*"}
    return profile(
        program, *options, config=config, args=[milliseconds, *cases], jdk=all_jdks()[-1]
    )


def by_name(run, thread):
    rows = run.rows(thread=f"^{thread}(-\\d+)?$")
    return {row["method"].partition("(")[0].rpartition(".")[2]: row for row in rows}


def litter_share():
    """The share of the sampled bytes that short-lived threads get. They make half."""
    sites = record_cases(["litter"], 0, "--mode", "sample").rows("allocation-sites")
    brief, long = (
        sum(row["bytes"] for row in sites if name in row["stack"][0])
        for name in ("litterBriefly", "litterLong")
    )
    return brief / (brief + long)
