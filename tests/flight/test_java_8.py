"""Java 8 cannot load the agent proper, so its flight recorder samples it."""

import instrumenter
from tests.attach.targets import server
from tests.support import ROOT, eventually, wrench
from tests.support.commands import execute


def assert_sampled(profile):
    (heat,) = profile.rows(match="heat")
    assert heat["calls"] is None
    assert heat["cpu_ns"] > 0
    assert "11" in " ".join(note["message"] for note in profile.recordings[0]["notes"])


def test_exec_samples_it_and_says_that_counts_need_11(kiln, java_8, tmp_path):
    command = [java_8.tool("java"), *kiln.java_arguments, "zone", "heat"]
    command.insert(1, "-Ddb.password=hunter2")
    result = wrench("exec", "-o", tmp_path / "out", "--", *command)
    assert result.stdout.split()[:2] == ["ready", "Asia/Tokyo"]
    assert "Kiln.heat" in result.stderr and "own events" not in " ".join(result.stderr.split())
    assert "Java 11" in " ".join(result.stderr.split())
    assert_sampled(instrumenter.load(tmp_path / "out"))
    (file,) = (tmp_path / "out").iterdir()
    assert b"hunter2" not in file.read_bytes()
    assert instrumenter.load(file).recordings[0]["jvm"]["version"].startswith("1.8.0")


def test_it_warns_that_the_applications_own_events_were_on(java_8, tmp_path):
    # No later javac has jdk.jfr for this release.
    execute([java_8.tool("javac"), "-d", tmp_path, ROOT / "tests/programs/own_event/Sale.java"])
    said = wrench("exec", "-q", "--", java_8.tool("java"), "-cp", tmp_path, "Sale").stderr
    assert "turned on the application's own events" in " ".join(said.split())


def test_a_limit_on_the_size_of_files_keeps_the_recorder_off(kiln, java_8, tmp_path):
    small_files = ["sh", "-c", 'ulimit -f 100 && exec "$@"', "sh"]
    command = [*small_files, java_8.tool("java"), *kiln.java_arguments]
    assert "raise `ulimit -f`" in wrench("exec", "-o", tmp_path, "--", *command).stderr


def test_attach_samples_it_and_leaves_no_thread(kiln, java_8, tmp_path):
    with server(jdk=java_8, program=kiln) as target:
        with instrumenter.attach(target.pid) as session:
            target.ask("cool")
            session.clear()
            target.ask("heat")
        assert_sampled(session.profile)
        assert not session.profile.rows(match="cool")
        path = tmp_path / "8.wrench"
        said = wrench("attach", target.pid, "--duration", "200ms", "-o", path).stderr
        assert "Java 11" in " ".join(said.split())
        assert instrumenter.load(path).recordings[0]["pid"] == target.pid
        eventually(lambda: "wrench" not in target.ask("threads"))
        assert target.finish() == ""
