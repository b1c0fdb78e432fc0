"""wrench's threads are told by identity, whatever the application calls its own."""

from instrumenter.model.monitors import WatchedThread
from tests.support import profile

NAMES = [
    "wrench-x",
    "wrench-monitor",
    "JFR x",
    "JFR Periodic Tasks",
    "JFR Recorder Thread",
    "JPype x",
]


def test_a_thread_named_like_wrenchs_is_counted_and_watched(program, jdk):
    # Lock tracing starts the flight recorder, and with it the real bearers of these names.
    run = profile(program("Namesakes"), args=NAMES, config={"locks": "trace"}, jdk=jdk)
    assert run.row("methods", "step")["calls"] == 100 * len(NAMES)
    assert {row["thread"] for row in run.rows("blocks")} >= set(NAMES)
    shown = [row["name"] for row in run.rows("threads")]
    assert sorted(name for name in shown if name.startswith(("wrench", "JFR", "JPype"))) == sorted(
        NAMES
    )
    watched = run.profile.table("watched_threads", WatchedThread)
    assert {"wrench-monitor", "JFR Periodic Tasks"} <= {each.name for each in watched if each.own}
