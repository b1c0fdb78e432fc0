import pytest

import instrumenter
from tests.support import WRENCH, agent_errors, compile_program, eventually, running


def record_phases(folder, delay_ms, duration_ms):
    """The profile, and when the calls meant for the delay and for the window had been made."""
    path, config = folder / f"{delay_ms}.wrench", folder / "quick.yaml"
    config.write_text("interval: 100ms")
    program = compile_program("figures", "com.example.Phases")

    def call_once_in(states, letter):
        eventually(
            lambda: path.exists() and instrumenter.load(path).recordings[0]["state"] in states
        )
        process.stdin.write(letter)
        process.stdin.flush()
        return int(process.stdout.readline())

    command = [*WRENCH, "run", *program.wrench_arguments, "-q", "-o", path, "-c", config]
    command += ["--delay", f"{delay_ms}ms", "--duration", f"{duration_ms}ms"]
    with running(command) as process:
        early_ms = int(process.stdout.readline())
        timely_ms = call_once_in({"snapshot", "final"}, "d")
        call_once_in({"final"}, "a")
        process.communicate()
    assert not agent_errors(path)
    return instrumenter.load(path), early_ms, timely_ms


def test_delay_and_duration_choose_the_window(tmp_path):
    # The window's edges cannot wait for the program, so a run that fell behind gets longer ones.
    for scale in (1, 4, 16):
        profile, early_ms, timely_ms = record_phases(tmp_path, 2000 * scale, 1000 * scale)
        (recording,) = profile.recordings
        assert recording["duration_ns"] >= scale * 1e9
        if early_ms < recording["started_ms"] <= timely_ms < recording["started_ms"] + 999 * scale:
            break
    else:
        pytest.fail("the window never lay between the program's phases")
    rows = [row for row in profile.rows() if row["calls"]]
    # It was hot during the delay, and is measured in full all the same.
    assert [
        (row["method"], row["calls"], "wall_ns" in row["estimated_fields"]) for row in rows
    ] == [("com.example.Phases.during()", 1000, False)]
