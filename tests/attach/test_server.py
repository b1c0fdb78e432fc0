"""A real server, under load throughout."""

import instrumenter
from tests.attach.h2_server import h2_under_load
from tests.attach.targets import calls
from tests.support import eventually

QUERY = "org.h2.command.Command.executeQuery(long, boolean)"


def test_h2_serves_every_request_and_the_window_is_exact():
    with h2_under_load("-Xverify:all", "-XX:TieredStopAtLevel=1") as (server, load):

        def let_it_work():
            before = load.counts()[0]
            eventually(lambda: load.counts()[0] > before + 500)

        steps = []
        with instrumenter.attach(server.pid, progress=steps.append) as session:
            let_it_work()
            session.clear()
            let_it_work()
            whole = session.reconfigure(include=r"org\.h2\.command\..*")
            let_it_work()
            first, _ = load.counts("pause")
            session.clear()
            load.counts("resume")
            let_it_work()
            last, _ = load.counts("pause")
            window = calls(session.snapshot())
            load.counts("resume")
        let_it_work()
        assert load.counts()[1] == 0

    for profile in (whole, session.profile):
        ends = [row["time_ns"] + row["interval_ns"] for row in profile.rows("gc")]
        assert max(ends) == profile.recordings[0]["duration_ns"]
    assert window[QUERY] == last - first
    assert all(method.startswith("org.h2.command.") for method in window)
    assert any(method.startswith("org.h2.mvstore.") for method in calls(whole))
    assert calls(session.profile)[QUERY] >= last - first
    finished = [step for step in steps if step.done == step.total]
    assert [step.rewriting for step in finished] == [True, False, True, False]
    assert any(0 < step.done < step.total for step in steps)
