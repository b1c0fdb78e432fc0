"""Real servers and frameworks, under concurrent load."""

import json

from instrumenter.analysis.cost import COUNTING, Cost, cheaper_config
from tests.services import programs
from tests.services.programs import INCLUDE, steps_by_route
from tests.support import QUICK_JIT, all_jdks, profile

ROUNDS = 20
# The filter does one step.
SERVLETS = {
    f"GET /{server}/{path}": steps
    for server in ("tomcat", "jetty")
    for path, steps in {
        "plain/{id}": 3,
        "complete": 6,
        "start": 4,
        "dispatch": 7,
        "throw": 1,
    }.items()
}
OTHERS = {
    "GET /netty/now/{id}": 2,
    "GET /netty/other": 3,
    "GET /netty/timer": 4,
    "GET /vertx/users/{name}": 2,
    "GET /vertx/blocking/{name}": 3,
    "GET /vertx/queued/{name}": 4,
    "GET /flux/hops/{name}": 6,
    "GET /flux/client/{name}": 4,
    "GET /backend": 7,
    "GET /vertx/of/{owner}/pets": 2,
    "GET /rs/books/{title}": 2,
    "GET /rs/books/by/{author}/first": 3,
    "GET /rs/books/by/{author}/old/in/{language}/first": 3,
    "GET /coroutine": 4,
    "com.example.Listeners.onOrder": 1,
    "com.example.Listeners.onMessage": 2,
    "com.example.Listeners.nightly": 3,
}


def check(run, known, once=None):
    polls = dict.fromkeys(("GET /tomcat/poll", "GET /jetty/poll"), (1, 1))
    counts = {name: (ROUNDS, ROUNDS * each) for name, each in known.items()}
    assert steps_by_route(run) == counts | polls | (once or {})
    assert "calls of the mock: []" in run.stdout
    failed = {row["route"]: row["failed"] for row in run.rows("routes") if row["failed"]}
    assert failed == {"GET /tomcat/throw": ROUNDS, "GET /jetty/throw": ROUNDS}
    assert {row["status"] for row in run.rows("requests", route="/complete")} == {201}
    assert not [row for row in run.rows("methods", route=".", match="Work.outside") if row["calls"]]
    assert "wrench" not in run.stderr
    assert "hunter2" not in json.dumps(run.raw)


def test_each_framework_has_its_routes_and_exact_counts():
    run = profile(programs.frameworks(), args=[ROUNDS], config=INCLUDE, jvm_options=QUICK_JIT)
    check(run, SERVLETS | OTHERS, once={"PUT /avatars/{name}": (1, 5)})


def test_javax_servlets_on_the_oldest_jdk():
    oldest = min(all_jdks(), key=lambda jdk: jdk.major)
    options = {"config": INCLUDE, "jdk": oldest, "jvm_options": QUICK_JIT}
    check(profile(programs.old_servlets(), args=[ROUNDS], **options), SERVLETS)


def test_a_version_that_does_not_fit_and_an_idle_entry_point_are_reported():
    config = INCLUDE | {"entry_points": [r"com\.example\.Misfit\.mian"]}
    run = profile(programs.shop("Misfit"), config=config)
    assert "The hooks for Spring's routes are off" in run.stderr
    assert r"entry point 'com\.example\.Misfit\.mian' matched no loaded method" in run.stderr
    assert "`entry_points`" in run.rows("routes").why_empty
    assert "No JDBC statement ran" in run.rows("sql").why_empty


def test_distinct_urls_and_statements_are_bounded_and_all_counted():
    many, migrations = 100_000, 4000
    flood = programs.shop("Flood")
    run = profile(flood, args=[many, migrations], config=INCLUDE, jvm_options=["-Xmx128m"])
    routes, statements = run.rows("routes", sort="requests"), run.rows("sql", sort="count")
    assert (routes[0]["route"], len(routes)) == ("[other routes]", 501)
    named = [row["route"] for row in statements if row["statement"] != "[other statements]"]
    assert (len(named), named.count(None)) == (3000, 2000)
    assert sum(row["requests"] for row in routes) == many
    assert sum(row["count"] for row in statements) == many + migrations
    assert not run.profile.warnings
    counting = Cost({COUNTING: 1}, application_ns=1, jvms=1)
    assert cheaper_config(run.profile, counting) in ("requests: false", "sql: false")
