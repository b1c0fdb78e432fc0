"""Statements through HikariCP on real drivers, and the gate for each request."""

import json
import re

import pytest

from instrumenter.compare.per_request import differs_by_work_done_once
from tests.html.browser import BROKEN_TEXT
from tests.services.postgres import postgres
from tests.services.programs import INCLUDE, junit_tests, shop, steps_by_route
from tests.support import QUICK_JIT, ROOT, profile, wrench

H2 = "jdbc:h2:mem:shop"
LINE = "select note from line where id = ?"
GATES = [f"--max-increase={metric}=0%" for metric in ("statements", "calls", "allocations")]


def shop_run(url, rounds, lines, **config):
    options = {"config": INCLUDE | config, "jvm_options": QUICK_JIT}
    return profile(shop("Database"), args=[url, rounds, lines], **options)


@pytest.fixture(scope="module")
def regressed():
    return shop_run(H2, 40, 10)


@pytest.fixture(scope="module")
def baseline():
    return shop_run(H2, 100, 1)


def check_counts(run):
    fields = "count", "per_request", "batched", "failed"
    assert {(r["route"], r["statement"]): tuple(map(r.get, fields)) for r in run.rows("sql")} == {
        (None, "create table line(id int, note varchar(?))"): (1, None, 0, 0),
        ("GET /orders/{id}", "select id from line where note = ? and id > ?"): (40, 1, 0, 0),
        ("GET /orders/{id}", LINE): (400, 10, 0, 0),
        ("GET /import", "insert into line values (?, ?)"): (40, 1, 280, 0),
        ("GET /import", "delete from line where id = ?"): (40, 1, 80, 0),
        ("GET /broken", "update nowhere set secret = ?"): (40, 1, 0, 40),
    }
    assert run.rows("routes", route="orders")[0]["statements"] == 440
    assert {row["statements"] for row in run.rows("requests", route="orders")} == {11}
    assert "hunter2" not in json.dumps(run.raw)


def test_h2_statements_are_counted_once(regressed):
    check_counts(regressed)


def test_postgresql_statements_are_counted_once_with_no_method_rewritten():
    with postgres() as url:
        check_counts(shop_run(url, 40, 10, mode="sample", requests=True, sql=True))


def test_a_jvm_without_jdbc_is_unharmed():
    run = profile(shop("NoSql"), jvm_options=["--limit-modules=java.base,java.instrument"])
    assert run.stdout == "ran\n" and "hooks" not in run.stderr


def test_the_repeated_statement_is_found_at_the_line_that_loops(regressed, baseline):
    source = (ROOT / "tests/programs/shop/com/example/Database.java").read_text().splitlines()
    loop = next(number for number, line in enumerate(source, 1) if "// the loop" in line)
    [finding] = regressed.rows("findings", match="repeated-statement")
    assert "GET /orders/{id} runs one statement 10 times for each request" in finding["message"]
    assert f"Database.order (Database.java:{loop}): {LINE}" in finding["message"]
    assert not baseline.rows("findings", match="repeated-statement")


def test_the_wait_for_a_connection_is_found(regressed):
    [finding] = regressed.rows("findings", route="GET /hold", match="pool-wait")
    assert "for a database connection" in finding["message"]
    assert "Database.hold" in "".join(finding["stacks"][0])


def test_an_unchanged_build_passes_whichever_run_is_longer(baseline):
    shorter = shop_run(H2, 40, 1)
    for before, after in ((baseline, shorter), (shorter, baseline)):
        result = wrench("diff", before.path, after.path, "--per", "request", *GATES)
        assert result.stderr.count("Passed") == 3
    totals = wrench("diff", shorter.path, baseline.path, GATES[0], exit_code=1)
    assert "--per request compares" in totals.stderr


@pytest.mark.parametrize(
    ("old", "new", "once"),
    [(105, 45, True), (5, 5, True), (100, 100, True), (100, 80, False), (200, 140, False)],
)
def test_a_warm_up_on_top_of_steady_work_is_no_growth(old, new, once):
    assert differs_by_work_done_once(old, new, before=100, after=40) is once


def test_a_regression_fails_with_its_route_statement_and_stack(baseline, regressed, tmp_path, show):
    sides = "diff", baseline.path, regressed.path, "--per", "request"
    wrench(*sides, *GATES, "-o", tmp_path / "comment.md", exit_code=1)
    comment = (tmp_path / "comment.md").read_text()
    assert "`GET /orders/{id}`: statements per request went from 2 to 11." in comment
    assert f"`{LINE}` went from 1 to 10" in comment
    assert "Database.loadLine(java.sql.Connection, int)`: calls per request went from 1" in comment
    assert "at com.example.Database.order(Database.java:" in comment
    assert not re.search("`GET /import`[:,]", comment)
    rows = json.loads(wrench(*sides, "--view", "sql", "-f", "json").stdout)
    assert [(r["before_count"], r["after_count"]) for r in rows if r["statement"] == LINE] == [
        (1, 10)
    ]
    page = show(wrench(*sides, "-f", "html").stdout).visit_everything()
    assert LINE in page and not BROKEN_TEXT.search(page)


@pytest.mark.parametrize("per", [(), ("--per", "request")])
def test_the_slowest_requests_are_compared_by_rank(baseline, regressed, per):
    options = *per, "--view=requests", "--route=orders", "--sort=rank", "--format=json"
    rows = json.loads(wrench("diff", baseline.path, regressed.path, *options).stdout)
    assert [(r["rank"], r["before_statements"], r["after_statements"]) for r in rows] == [
        (rank, 2, 11) for rank in range(1, 11)
    ]
    for side, run in (("before", baseline), ("after", regressed)):
        assert [(row[f"{side}_request"], row[f"{side}_wall_ns"]) for row in rows] == [
            (row["request"], row["wall_ns"]) for row in run.rows("requests", route="orders")
        ]


def test_each_junit_test_is_a_request_and_is_gated():
    arguments = ["execute", "--select-class", "com.example.CartTest", "--details=none"]
    before, after = (
        profile(
            junit_tests(),
            args=arguments,
            config=INCLUDE,
            jvm_options=[*QUICK_JIT, f"-Dsteps={steps}"],
        )
        for steps in (2, 3)
    )
    assert steps_by_route(before) == {
        "com.example.CartTest.adds": (1, 2),
        "com.example.CartTest.removes": (3, 6),
        "com.example.CartTest.vintage": (1, 5),
    }
    result = wrench("diff", before.path, after.path, "--per", "request", GATES[1], exit_code=1)
    assert (
        "CartTest.adds, com.example.Work.step(): calls per request went from 2 to 3"
        in result.stderr
    )
    assert "on 1 route" in result.stderr
