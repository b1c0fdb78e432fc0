"""The flight recorder, which wrench shares with the application. A failed write aborts the JVM."""

import contextlib
import glob
import os
import shutil
import subprocess
import sys

import pytest

import instrumenter
from tests.attach.targets import server
from tests.safety.agent import agent_flag, counts, hazard, notes, snapshot_where
from tests.support import WRENCH, Run, agent_errors, all_jdks, default_jdk
from tests.support.commands import execute

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's tools")

SMALL_FILES = ["sh", "-c", 'ulimit -f 100 && exec "$@"', "sh"]
OLDEST_AND_NEWEST = pytest.mark.parametrize("jdk", [all_jdks()[0], all_jdks()[-1]], ids=str)


@contextlib.contextmanager
def bystander(folder, *jvm, jdk=None, through=(), env=None, sampler="jfr", **options):
    """Yields the program and the run, whose profile is final after the block."""
    path = folder / "run.wrench"
    flag = agent_flag(path, sampler=sampler, interval=50, **options)
    run = Run(path, "", "", 0, None)
    with server(*jvm, flag, program=hazard("Bystander"), jdk=jdk, through=through, env=env) as app:
        yield app, run
        assert (app.finish(), app.process.returncode) == ("", 0)
    assert not agent_errors(path)


def sampled(run, method):
    return any(row["wall_ns"] for row in run.rows("methods", match=f"Bystander.{method}"))


def test_a_limit_on_the_size_of_files(tmp_path):
    with bystander(tmp_path, through=SMALL_FILES, sampler="auto", locks="trace") as (app, run):
        assert app.ask("before") == "done"
    assert "ulimit -f" in notes(run, "no-jfr")
    assert counts(run)["Bystander.before()"] == (1, 0)


def test_a_limit_on_the_size_of_files_under_run():
    run = ["run", *hazard("Bystander").wrench_arguments, "--sampler", "jfr"]
    result = execute([*SMALL_FILES, *WRENCH, *run], stdin="before\n")
    assert result.stdout == "ready\ndone\n" and "Bystander.spin" in result.stderr


def test_a_limit_on_the_size_of_files_under_attach():
    with server(program=hazard("Bystander"), through=SMALL_FILES) as app:
        with instrumenter.attach(app.pid) as session:
            assert app.ask("before") == "done"
        assert (app.finish(), app.process.returncode) == ("", 0)
    assert "ulimit -f" in str(session.profile.recordings[0]["notes"])


@pytest.mark.parametrize("jdk", [default_jdk(), all_jdks()[-1]], ids=str)
@pytest.mark.parametrize(("sampler", "exits_at_once"), [("jfr", True), ("auto", False)])
def test_a_disk_that_fills_in_a_moment(jdk, sampler, exits_at_once, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs unshare")
    disk = tmp_path / "disk"
    disk.mkdir()
    script = 'mount -t tmpfs -o size=120m none "$0" && exec "$@"'
    through = ["unshare", "-rm", "sh", "-c", script, disk]
    jvm = f"-Djava.io.tmpdir={disk}"
    options = {"jdk": jdk, "through": through, "sampler": sampler, "locks": "trace"}
    with bystander(tmp_path, jvm, **options) as (app, run):
        assert app.ask(f"fill {disk}/filler") == "full"
        if not exits_at_once:
            snapshot_where(run.path, lambda now: notes(now, "jfr-lost"))
            assert app.ask("after") == "done"
    assert f"less than 100 MB are free in {disk}" in notes(run, "jfr-lost")


def test_samples_outlive_their_thread(jdk, tmp_path):
    with bystander(tmp_path, jdk=jdk, mode="sample") as (app, run):
        app.ask("before")
    assert sampled(run, "before")


def test_an_unwritable_temporary_folder_is_named(tmp_path):
    with bystander(tmp_path, "-Djava.io.tmpdir=/proc", sampler="auto") as (_, run):
        pass
    advice = "/proc is not writable; set -Djava.io.tmpdir"
    assert advice in notes(run, "sampler") and advice in notes(run, "no-jfr")


def test_the_applications_events_are_on_for_its_own_recording_alone(jdk, tmp_path):
    with bystander(tmp_path, jdk=jdk) as (app, run):
        assert app.ask("sale-is-on") == "false"
        assert app.ask(f"record {tmp_path}/own.jfr") == "500"
        assert [app.ask("sale-is-on"), app.ask("refund-is-on")] == ["false", "false"]
    # The recorder has rewritten the class after wrench.
    assert counts(run)["Bystander$Sale.add(int)"] == (500, 0)
    assert not notes(run, "jfr-events") + notes(run, "jfr-lost")


@OLDEST_AND_NEWEST
def test_samples_survive_another_recording_and_its_repository_stays(jdk, tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    (repository / "kept").write_text("the user's")
    jvm = f"-XX:FlightRecorderOptions=repository={repository}"
    with bystander(tmp_path, jvm, jdk=jdk, mode="sample") as (app, run):
        app.ask("before")
        assert app.ask(f"record {tmp_path}/own.jfr") == "500"
        assert any(path.is_dir() for path in repository.iterdir())
        app.ask("after")
    assert sampled(run, "before") and sampled(run, "after")
    assert [path.name for path in repository.iterdir()] == ["kept"]


def test_probes_that_the_recorder_kept_count_nothing_for_the_next_attach(tmp_path):
    with server(program=hazard("Bystander")) as app:
        for _ in range(2):
            with instrumenter.attach(app.pid, mode="count") as session:
                app.ask("sale-is-on")
                assert app.ask(f"record {tmp_path}/own.jfr") == "500"
            (row,) = session.profile.rows("methods", match="Sale.add")
            assert row["calls"] == 500
        assert app.finish() == ""


@pytest.mark.parametrize("sampler", ["jfr", "async-profiler"])
def test_steps_of_the_wall_clock(sampler, tmp_path):
    library = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    if not library and not os.environ.get("CI"):
        pytest.skip("needs libfaketime")
    clock, path = tmp_path / "clock", tmp_path / "next"
    clock.write_text("+0")
    env = {"LD_PRELOAD": library[0], "FAKETIME_TIMESTAMP_FILE": clock, "FAKETIME_NO_CACHE": 1}
    env |= {"FAKETIME_DONT_FAKE_MONOTONIC": 1, "FAKETIME_FORCE_MONOTONIC_FIX": 0}
    with server(program=hazard("Bystander"), jdk=default_jdk(), env=env) as app:
        with instrumenter.attach(app.pid, mode="sample", sampler=sampler) as session:
            for step, method in (("+1h", "before"), ("-1h", "after")):
                path.write_text(step)
                path.replace(clock)
                session.snapshot()
                app.ask(method)
        assert app.finish() == ""
    assert session.profile.recordings[0]["sampling"]["source"] == sampler
    for method in ("before", "after"):
        assert session.profile.rows("methods", match=f"Bystander.{method}")[0]["cpu_ns"] > 0


def test_the_network_settings_and_the_temporary_folder_are_the_applications(tmp_path):
    jvm = "-Xmx200m", f"-Djava.io.tmpdir={tmp_path}"
    with bystander(tmp_path, *jvm, sampler="auto") as (app, run):
        app.ask("before")
        snapshot_where(run.path, lambda now: "Bystander.before()" in counts(now))
        assert app.ask("ipv4") == "IPv6 is off"
    assert not notes(run, "early-start")
    assert run.recording["sampling"]["source"] == "async-profiler"
