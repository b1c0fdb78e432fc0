"""`run --twice`: counts from a run with probes, and times from one without."""

import pytest

from tests.figures.conftest import MS
from tests.support import compile_program, wrench


@pytest.fixture(scope="module")
def run(record):
    return record("Echo", "--twice", stdin="hello\n")


def test_both_runs_get_the_input_and_the_output_shows_once(run):
    assert (run.stdout, run.stderr) == ("hello\n", "to standard error\n")
    assert run.profile.warnings == []


def test_counts_are_exact_and_times_have_no_probes(run):
    assert run.row("methods", ".step(")["calls"] == 6000
    works = run.row("methods", ".works(")
    assert (works["calls"], works["threads"]) == (1, {"main": 1})
    assert works["cpu_ns"] == pytest.approx(300 * MS, rel=0.4)
    assert "cpu_ns" in works["estimated_fields"]
    assert "calls" not in works["estimated_fields"]
    assert works["probe_ns"] < works["wall_ns"] / 4


@pytest.mark.parametrize("view", ["sites", "tree", "lines", "threads"])
def test_other_views_have_rows(run, view):
    assert run.rows(view)


def test_a_view_that_needs_one_run_says_why_it_is_empty(run):
    assert "--twice" in run.rows("calls").why_empty


def test_runs_that_differ_are_a_warning_and_the_exit_code_is_the_first(record, tmp_path):
    run = record("Echo", "--twice", args=[tmp_path / "mark"], stdin="a\n")
    assert run.stdout == "a\n"
    assert "exited with 0 and 3" in " ".join(run.profile.warnings)
    assert "differs from line 2" in " ".join(run.stderr.split())


@pytest.mark.parametrize("options", [["--mode", "sample"], ["--live"]])
def test_what_it_cannot_do_is_refused_before_any_run(options):
    program = compile_program("figures", "com.example.Echo")
    result = wrench("run", *program.wrench_arguments, "--twice", *options, exit_code=2)
    assert "Drop one" in result.stderr
    assert "to standard error" not in result.stderr
