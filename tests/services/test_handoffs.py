"""Requests on the JDK's server, whose work goes to other threads in each way that the JDK has."""

import json

import pytest

import instrumenter
from instrumenter.reports.html import render
from instrumenter.reports.summary import render_summary
from tests.html.browser import BROKEN_TEXT, expect
from tests.services.programs import INCLUDE, shop, steps_by_route, virtual
from tests.support import QUICK_JIT, all_jdks, default_jdk, profile, wrench

ROUNDS = 40
CONFIG = INCLUDE | {"entry_points": [r".*Handoffs\.job"], "interval": "250ms"}
STEPS_A_REQUEST = {
    "/direct/{id}/items/{id}": 3,
    "/hot": 20_000,
    "/pool": 4,
    "/shared-a": 1,
    "/shared-b": 2,
    "/full": 8,
    "/future": 5,
    "/forks": 16,
    "/timer": 6,
    "/delayed": 2,
    "/thread": 7,
    **dict.fromkeys(("/background", "/fail", "/later", "/queue"), 0),
}
KNOWN = {f"GET {path}": (ROUNDS, ROUNDS * steps) for path, steps in STEPS_A_REQUEST.items()} | {
    "GET /lock": (12, 0),
    **dict.fromkeys(("GET /trace", "GET /closed", "GET /unawaited", "GET /awaited"), (1, 0)),
    "GET /stall": (150, 0),
    "com.example.Handoffs.job": (7, 14),
}
ENDS = [jdk for jdk in all_jdks() if jdk.major in (11, 25) and jdk != default_jdk()]


@pytest.fixture(scope="module")
def run():
    return profile(shop("Handoffs"), args=[ROUNDS], config=CONFIG, verify=True)


def named(rows, text):
    return [row for row in rows if text in row["method"]]


def test_each_route_has_its_exact_calls_and_the_program_is_unchanged(run):
    assert steps_by_route(run) == KNOWN
    assert "0 tasks were wrapped" in run.stdout
    run.assert_same_as_java()


@pytest.mark.parametrize("jdk", ENDS, ids=str)
def test_the_same_on_the_oldest_and_a_new_jdk_with_plain_counters(jdk):
    options = {"config": CONFIG, "jdk": jdk, "jvm_options": QUICK_JIT, "verify": True}
    other = profile(shop("Handoffs"), "--mode", "count", args=[ROUNDS], **options)
    assert steps_by_route(other) == KNOWN
    assert not other.profile.warnings


def test_allocations_by_route_are_exact(run):
    for route in ("GET /hot", "GET /forks"):
        [made] = run.rows("allocations", route=route, match=r"\.Work$")
        assert made["count"] == KNOWN[route][1]
        assert "count" not in made["estimated_fields"]


def test_no_request_stays_on_a_pooled_or_background_thread(run):
    assert run.row("methods", "Work.outside")["calls"] > 40
    assert not [row for row in run.rows("methods", route=".", match="Work.outside") if row["calls"]]


def test_statuses_failures_and_late_answers(run):
    routes = {row["route"]: row for row in run.rows("routes")}
    assert {name for name, row in routes.items() if row["failed"]} == {"GET /fail"}
    assert routes["GET /fail"]["failed"] == ROUNDS
    assert not any(row["running"] for row in routes.values())
    assert routes["GET /later"]["p50_ns"] > 1_900_000
    assert {row["status"] for row in run.rows("requests", route="GET /later")} == {202}
    assert routes["GET /hot"]["cpu_ns"] > routes["GET /fail"]["cpu_ns"] > 0


def test_handed_off_work_hangs_below_the_call_that_submitted_it(run):
    for narrowing in ({}, {"route": "GET /pool"}):
        rows = run.rows("tree", **narrowing)
        at = rows.index(named(rows, "pooledTask")[0])
        above = [
            next(row["method"] for row in rows[at::-1] if row["depth"] == rows[at]["depth"] - up)
            for up in (1, 2)
        ]
        assert above == ["[handed off]", "com.example.Handoffs.onPool()"]


def test_a_submitter_is_not_given_the_calls_or_threads_of_its_tasks(run):
    assert all(name.startswith("pool-") for name in run.row("methods", "onPool")["threads"])
    assert sum(run.row("methods", "onPool")["threads"].values()) == ROUNDS
    assert None not in run.row("methods", "onPool")["threads"].values()
    assert 0 not in run.row("methods", "onPool")["threads"].values()


def test_a_rare_stall_is_read_off_its_request(run):
    slow = [row for row in run.rows("requests", route="GET /stall") if row["wall_ns"] > 4e8]
    # The machine may have held up another one.
    stalls = [row for row in slow if named(run.rows("tree", request=row["request"]), "renewToken")]
    assert len(stalls) == 3
    for stall in stalls:
        assert stall["mostly_in"].startswith("Work.pause (Work.java:")
        [renewal] = named(run.rows("tree", request=stall["request"]), "renewToken")
        assert renewal["wall_ns"] > stall["wall_ns"] / 2
    [finding] = run.rows("findings", route="GET /stall", match="slow-request")
    assert "Work.pause" in finding["message"]
    shown = wrench("report", run.path, "--request", stalls[0]["request"], "--view", "tree").stdout
    assert f"Request {stalls[0]['request']}: GET /stall, 200" in shown and "|####" in shown


def test_a_job_is_blamed_only_if_the_request_waited_for_it(run):
    causes = {row["route"]: row["mostly_in"] for row in run.rows("requests", route="awaited")}
    assert causes["GET /unawaited"].startswith("Handoffs.stallBesideAJob")
    assert causes["GET /awaited"].startswith("Handoffs.longJob")


def test_the_time_in_a_queue_is_shown_and_found(run):
    [queue] = run.rows("routes", route="GET /queue")
    assert queue["queued_ns"] > queue["wall_ns"] / 3
    [finding] = run.rows("findings", route="GET /queue", match="pool-wait")
    assert "narrow-#" in finding["message"]
    assert finding["file"] == "Handoffs.java"
    slowest = run.rows("requests", route="GET /queue")[0]
    assert "narrow-1" in slowest["threads"]
    steps = run.rows("request-timeline", request=slowest["request"])
    assert ("queued", "narrow-1") in [(row["step"], row["thread"]) for row in steps]


def test_a_route_narrows_locks_slow_calls_and_threads(run):
    assert named(run.rows("locks", route="GET /lock"), "Handoffs.locked")
    assert not named(run.rows("locks", route="GET /stall"), "Handoffs.locked")
    timed = next(row["route"] for row in run.rows("calls") if row["route"])
    assert {row["route"] for row in run.rows("calls", route=timed)} == {timed}
    assert "narrow-#" in [row["name"] for row in run.rows("threads", route="GET /queue")]


def test_windows_of_a_route_add_up(run):
    middle = run.profile.between(to_ns=run.recording["duration_ns"] // 2).window[1]
    halves = {"to_ns": middle - 1}, {"from_ns": middle}
    requests = [sum(row["requests"] for row in run.rows("routes", **half)) for half in halves]
    assert sum(requests) == sum(count for count, _ in KNOWN.values()) and requests[1] > 0
    steps = [run.rows("methods", route="GET /hot", match=r"Work.step\(", **half) for half in halves]
    assert sum(row["calls"] for half in steps for row in half) == KNOWN["GET /hot"][1]


def test_merged_profiles_add_up_and_keep_their_requests_apart(run, tmp_path):
    run.profile.save(tmp_path / "a.wrench")
    twin = instrumenter.load(run.path)
    twin.data.recordings[0]["id"] = "twin"
    twin.save(tmp_path / "b.wrench")
    merged = instrumenter.load(tmp_path)
    assert merged.rows("routes", route="GET /pool")[0]["requests"] == 2 * ROUNDS
    ids = [row["request"] for row in merged.rows("requests", route="GET /pool")]
    assert len(set(ids)) == 20
    assert named(merged.rows("methods", request=ids[0]), "Work.step(")[0]["calls"] == 4


def test_no_secret_is_stored(run):
    assert "hunter2" not in json.dumps(run.raw)


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"route": "GET /stal1"}, "The nearest: GET /stall"),
        ({"request": "999999"}, "--view requests lists them"),
        ({"view": "gc", "route": "x"}, "These views do: .*methods"),
    ],
)
def test_a_wrong_choice_names_its_fix(run, options, fix):
    with pytest.raises(instrumenter.WrenchError, match=fix):
        run.profile.rows(**options)


def test_the_summary_and_exports_have_the_routes(run):
    summary = render_summary(run.profile, run.path)
    assert summary.index("GET /queue ") < summary.index("self wall")
    stacks = wrench("report", run.path, "--route", "stall", "-f", "collapsed", "--metric", "wall")
    assert "renewToken" in stacks.stdout and "pooledTask" not in stacks.stdout
    trace = json.loads(wrench("report", run.path, "-f", "perfetto").stdout)["traceEvents"]
    assert "GET /stall" in [event["name"] for event in trace if event.get("cat") == "request"]


def test_the_page_leads_from_route_to_request_to_tree_to_line(run, show):
    report = show(render(run.profile))
    assert report.find("main").get_attribute("data-tab") == "routes"
    # A name is whole beside the details, and the opening leaves a narrow table its rows.
    name = report.find(".body .of-text", has_text="GET /stall")
    assert name.bounding_box()["width"] >= 200
    report.page.set_viewport_size({"width": 360, "height": 740})
    assert report.find(".grid").bounding_box()["height"] > 150
    report.page.set_viewport_size({"width": 1440, "height": 900})
    report.find(".brief a[href^='#routes']").first.click()
    expect(report.part("Call tree")).to_be_visible()
    # Not Back: the link may lead to the row that is open already, and then adds no history.
    report.press("Routes")
    report.find(".body .row", has_text="GET /stall").click()
    expect(report.find(".details h2")).to_have_text("GET /stall")
    report.page.reload()
    report.part("Slowest requests").locator("a", has_text="Work.pause").first.click()
    expect(report.part("Timeline")).to_contain_text("pool-")
    expect(report.part("Call tree")).to_contain_text("renewToken")
    report.part("Lines").locator("a").first.click()
    expect(report.find("main[data-tab=lines] .details h2")).to_contain_text("pause")
    assert not BROKEN_TEXT.search(report.visit_everything())


@pytest.mark.parametrize("jdk", [jdk for jdk in all_jdks() if jdk.major in (21, 25)], ids=str)
def test_virtual_threads_are_followed_metered_and_seen_pinned(jdk):
    light = profile(virtual(), config=INCLUDE, jdk=jdk, verify=True)
    known = {"GET /fan": (40, 280), "GET /spin": (40, 0), "GET /pinned": (1, 0)}
    assert steps_by_route(light) == known
    routes = {row["route"]: row for row in light.rows("routes")}
    assert routes["GET /pinned"]["cpu_ns"] < routes["GET /pinned"]["wall_ns"] / 2
    assert 0 < routes["GET /spin"]["cpu_ns"] <= routes["GET /spin"]["wall_ns"] * 1.5
    assert named(light.rows("lines", route="GET /spin"), "Light.spin")[0]["line"]
    pinned = light.rows("findings", route="GET /pinned", match="pinned-virtual-thread")
    assert "Pinned.slowly" in "".join(pinned[0]["stacks"][0])
