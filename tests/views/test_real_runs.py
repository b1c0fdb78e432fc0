"""Two real runs of one program, compared and merged."""

import json

import pytest

from instrumenter import load
from tests.support import compile_program, profile
from tests.views.builder import named


@pytest.fixture(scope="module")
def runs():
    program = compile_program("views", "orders.Orders")
    return [profile(program, "--mode", "exact", args=[lookups]).path for lookups in ("5", "25")]


def test_the_gate_names_the_caller_that_grew(cli, runs):
    err = cli("diff", *runs, "--max-increase", "calls=10%", exit_code=1).err
    assert err.splitlines()[:3] == [
        "wrench: Failed: 1 row exceeds calls=10%.",
        "  orders.Orders.price(int) grew: calls 15 to 35 (+133.3%), 20 more at this stack:",
        "      at orders.Orders.audit(Orders.java:13)",
    ]
    cli("diff", *reversed(runs), "--max-increase", "calls=0%")


def test_every_site_of_one_run_is_found_in_the_other(cli, runs):
    rows = json.loads(cli("diff", *runs, "--view", "sites", "-f", "json").out)
    assert sorted(row["delta_calls"] for row in rows) == [0, 0, 0, 0, 20]


def test_merged_counts_are_exact(cli, runs):
    cli("merge", *runs, "-o", "all.wrench")
    merged = load("all.wrench")
    assert named(merged.rows())["orders.Orders.price(int)"]["calls"] == 50
    assert sorted(row["calls"] for row in merged.rows("sites", match="price")) == [20, 30]
    assert sorted(row["calls"] for row in merged.rows(match="price", by_jvm=True)) == [15, 35]
