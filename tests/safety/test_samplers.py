"""The sampler beside the application and beside the user's own tools."""

import subprocess

import pytest

import instrumenter
from tests.attach.targets import DESK, calls, server
from tests.safety.agent import agent_flag, assert_undisturbed, hazard, notes, under_agent
from tests.support import Run, agent_errors, all_jdks, default_jdk
from tests.support.async_profiler import async_profiler_library
from tests.support.commands import execute

NAMESPACE = ["unshare", "--map-root-user", "--mount"]


def source(profile):
    return profile.recordings[0]["sampling"]["source"]


def own_profiler(desk, command):
    load = ["JVMTI.agent_load", async_profiler_library(), f'"{command}"']
    assert "code: 0" in execute([default_jdk().tool("jcmd"), desk.pid, *load]).stdout


def found_the_work(run):
    return run.row("methods", ".works(")["self_cpu_ns"] > 0


def test_it_prints_nothing_and_cuts_no_wait_short(jdk):
    run = under_agent(hazard("Undisturbed"), jdk=jdk, mode="sample")
    assert_undisturbed(run)
    assert run.stdout.count("early: 0") == 3
    assert source(run.profile) == "async-profiler"
    assert found_the_work(run)
    assert not [row for row in run.rows("threads") if "profiler" in row["name"]]


def test_the_recorder_stays_off_while_nothing_needs_it():
    flags = ["-Xlog:class+load"]
    run = under_agent(hazard("Undisturbed"), jvm=flags, locks="off")
    assert "jdk.jfr.internal.PlatformRecorder " not in run.stdout
    fallback = under_agent(hazard("Undisturbed"), jvm=flags, locks="off", sampler="jfr")
    assert "jdk.jfr.internal.PlatformRecorder " in fallback.stdout


def test_it_gives_way_to_the_users_async_profiler(tmp_path):
    theirs = tmp_path / "theirs.collapsed"
    flag = f"-agentpath:{async_profiler_library()}=start,quiet,event=itimer,collapsed,file={theirs}"
    run = under_agent(hazard("Undisturbed"), jvm=[flag], mode="sample")
    assert source(run.profile) == "jfr"
    assert "another copy" in notes(run, "sampler")
    assert "Undisturbed.works" in theirs.read_text()


def test_the_users_async_profiler_can_come_and_go_between_attaches(tmp_path):
    theirs = tmp_path / "theirs.collapsed"

    def attached(desk):
        with instrumenter.attach(desk.pid, include=DESK) as session:
            desk.ask("sell 3000")
        assert 3000 in calls(session.profile).values()
        return source(session.profile)

    with server() as desk:
        assert [attached(desk), attached(desk)] == ["async-profiler"] * 2
        own_profiler(desk, "start,quiet,event=wall,interval=1ms")
        assert attached(desk) == "jfr"
        own_profiler(desk, f"stop,quiet,collapsed,file={theirs}")
        assert "Desk.serve" in theirs.read_text()
        assert desk.finish() == ""


def test_the_users_async_profiler_can_start_during_a_recording(tmp_path):
    theirs = tmp_path / "theirs.collapsed"
    with server() as desk:
        with instrumenter.attach(desk.pid, include=DESK) as session:
            own_profiler(desk, "start,quiet,event=wall,interval=1ms")
            session.snapshot()
            desk.ask("sell 6000")
            own_profiler(desk, f"stop,quiet,collapsed,file={theirs}")
        assert 6000 in calls(session.profile).values()
        assert source(session.profile) == "jfr"
        assert "Desk.serve" in theirs.read_text()
        assert desk.finish() == ""


@pytest.mark.parametrize("sampler", ["async-profiler", "jfr"])
def test_it_lives_beside_the_users_flight_recording(sampler, tmp_path):
    theirs = tmp_path / "theirs.jfr"
    flags = [f"-XX:StartFlightRecording=filename={theirs}"]
    run = under_agent(hazard("Undisturbed"), jvm=flags, mode="sample", sampler=sampler)
    assert source(run.profile) == sampler
    assert run.row("methods", ".main(")["cpu_ns"] > 0
    assert b"hazards/Undisturbed" in theirs.read_bytes()


def _can_mount():
    try:
        return subprocess.run([*NAMESPACE, "true"], check=False).returncode == 0
    except FileNotFoundError:
        return False


@pytest.mark.skipif(not _can_mount(), reason="needs unshare")
@pytest.mark.parametrize(
    ("profile_folder", "used"), [("open", "async-profiler"), ("noexec", "jfr")]
)
def test_a_temporary_folder_that_forbids_execution(profile_folder, used, tmp_path):
    temporary, kept = tmp_path / "noexec", tmp_path / "kept.wrench"
    for name in ("open", "noexec"):
        (tmp_path / name).mkdir()
    path = tmp_path / profile_folder / "run.wrench"
    script = f'mount -t tmpfs -o noexec none "{temporary}" && "$@" && mv "{path}" "{kept}"'
    flags = [f"-Djava.io.tmpdir={temporary}", agent_flag(path, mode="sample")]
    java = [all_jdks()[-1].tool("java"), *flags, *hazard("Undisturbed").java_arguments]
    result = execute([*NAMESPACE, "sh", "-c", script, "sh", *java])
    run = Run(kept, result.stdout, result.stderr, 0, None)
    assert (run.stdout.count("early: 0"), run.stderr, agent_errors(kept)) == (3, "", [])
    assert source(run.profile) == used
    assert ("-Djava.io.tmpdir" in notes(run, "sampler")) == (used == "jfr")
    assert not list((tmp_path / "open").iterdir())
