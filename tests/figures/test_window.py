import time

import instrumenter
from tests.support import WRENCH, agent_errors, compile_program, running


def wait_for(path, state):
    deadline = time.monotonic() + 120
    while not (path.exists() and instrumenter.load(path).recordings[0]["state"] == state):
        assert time.monotonic() < deadline, f"the profile never became {state}"
        time.sleep(0.05)


def test_delay_and_duration_choose_the_window(tmp_path):
    path, config = tmp_path / "window.wrench", tmp_path / "quick.yaml"
    config.write_text("interval: 100ms")
    program = compile_program("figures", "com.example.Phases")
    command = [*WRENCH, "run", *program.wrench_arguments, "-q", "-o", path, "-c", config]
    with running([*command, "--delay", "4s", "--duration", "3s"]) as process:
        assert process.stdout.readline() == "done\n"
        for state, letter in (("snapshot", "d"), ("final", "a")):
            wait_for(path, state)
            process.stdin.write(letter)
            process.stdin.flush()
            assert process.stdout.readline() == "done\n"
        process.communicate()
    assert not agent_errors(path)
    rows = [row for row in instrumenter.load(path).rows() if row["calls"]]
    # It was hot during the delay, and is measured in full all the same.
    assert [
        (row["method"], row["calls"], "wall_ns" in row["estimated_fields"]) for row in rows
    ] == [("com.example.Phases.during()", 1000, False)]
