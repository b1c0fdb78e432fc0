"""Requests of a server that was running before wrench came."""

import pytest

import instrumenter
from instrumenter.live.app import LiveApp
from instrumenter.live.feed import Feed
from tests.attach.targets import server
from tests.attach.test_live import drive
from tests.services.programs import INCLUDE, shop


@pytest.fixture(scope="module")
def standing():
    with server(program=shop("Standing")) as started:
        assert started.ask("10") == "{/old 200=10}"
        yield started


def test_old_pools_and_statements_are_followed_at_each_attach(standing):
    for _ in range(2):
        with instrumenter.attach(standing.pid, INCLUDE) as session:
            assert standing.ask("30") == "{/old 200=30}"
        profile = session.profile
        assert not profile.warnings
        [route] = profile.rows("routes")
        assert (route["route"], route["requests"], route["statements"]) == ("GET /old", 30, 30)
        assert profile.rows("methods", route="old", match=r"Work.step\(")[0]["calls"] == 90
        assert profile.rows("sql")[0]["statement"] == "[prepared before the recording]"
        tree = [row["method"] for row in profile.rows("tree", route="old", sort="wall_ns")]
        assert tree.index("[handed off]") < tree.index("com.example.Work.pause(long)")


def test_the_live_view_opens_on_routes_and_leads_to_a_line(standing):
    async def script(terminal):
        await terminal.shows(r"GET /old +20\b")
        await terminal.press("s", then="prepared before")
        await terminal.press("escape", "enter", then=r"slowest of GET /old +\(1 of 10")
        await terminal.press("enter", then=r"\[handed off\]")
        await terminal.press("slash", *"task", "enter", "enter", then="› lines")

    with instrumenter.attach(standing.pid, INCLUDE) as session:
        assert standing.ask("20") == "{/old 200=20}"
        drive(LiveApp(Feed(session)), script)
