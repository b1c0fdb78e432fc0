import pytest

from tests.figures.conftest import MS, self_total
from tests.support import ROOT, compile_program, profile, wrench


@pytest.fixture(scope="module")
def run(record, jdk):
    return record("Sampled", "--mode", "sample", jdk=jdk)


def test_it_prints_nothing_and_counts_nothing(run):
    assert (run.stdout, run.stderr) == ("", "")
    assert run.recording["sampling"]["source"] == "async-profiler"
    assert run.recording["sampling"]["exact_frames"]
    assert all(row["calls"] is None and row["estimated"] for row in run.rows())


def test_it_finds_running_and_waiting_time(run):
    searches, sleeps = run.row("methods", ".searches("), run.row("methods", ".sleeps(")
    assert 150 * MS < searches["cpu_ns"] < 1500 * MS
    assert sleeps["wall_ns"] > 300 * MS
    assert sleeps["cpu_ns"] < 100 * MS


def test_the_jdk_method_that_took_the_time_is_under_its_caller(run):
    stacks = wrench("report", run.path, "--format", "collapsed").stdout.splitlines()
    below = [line.partition("Sampled.searches")[2] for line in stacks]
    assert any("java.lang.String." in frames for frames in below)


def test_it_samples_arrays(run):
    sites = run.rows("allocation-sites", match=r"^long\[\]")
    assert "Sampled.allocates" in sites[0]["stack"][0]
    assert sites[0]["bytes"] > 100_000_000
    assert sites[0]["estimated"]


def test_without_the_flight_recorder_it_falls_back_and_says_so(record):
    modules = "--limit-modules=java.instrument,jdk.management"
    run = record("Sampled", "--mode", "sample", "--sampler", "jfr", jvm_options=[modules])
    assert run.recording["sampling"]["source"] == "safepoints"
    assert "no-jfr" in [note["kind"] for note in run.recording["notes"]]
    assert run.row("methods", ".searches(")["cpu_ns"] > 150 * MS


def test_no_time_is_invented(run):
    rows = run.rows(thread="^main$")
    assert self_total(rows, "self_cpu_ns") < run.recording["duration_ns"] - 400 * MS


def test_idle_workers_do_not_top_the_table_of_everything():
    program = compile_program("figures", "com.example.Pool")
    run = profile(program, "--config", ROOT / "configs" / "sampling.yaml")
    idlest = max(run.rows(), key=lambda row: row["self_wall_ns"] or 0)
    assert "Tasks.take" in idlest["method"]
    assert idlest["idle_ns"] > 0.9 * idlest["self_wall_ns"]
    table = wrench("report", run.path, "--limit", "1", "--format", "markdown").stdout
    assert idlest["method"].partition("(")[0] not in table
    assert "[overflow]" not in table
