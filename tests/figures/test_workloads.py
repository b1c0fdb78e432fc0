"""Real programs, with every class included."""

import pytest

from benchmarks.programs import workload
from instrumenter.analysis.time.sites import site_figures
from tests.figures.conftest import self_total
from tests.support import ROOT, THOROUGH, compile_program, profile


@pytest.mark.parametrize(("name", "brief"), [("rhino", [20]), ("clojure", ["serial", 700])])
def test_a_real_program_prints_what_it_prints_without_wrench(name, brief):
    load = workload(name)
    args = load.args if THOROUGH else [load.args[0], *brief]
    run = profile(load.program, config={"include": list(load.include)}, args=args)
    run.assert_same_as_java()
    methods = run.rows()
    calls = sum(row["calls"] or 0 for row in methods)
    assert calls > (500_000_000 if THOROUGH else 100_000_000)
    assert sum(site.calls or 0 for site in site_figures(run.profile)) == calls
    assert self_total(run.rows(thread="^main$")) <= run.recording["duration_ns"]


def test_the_lesson_finds_strings_dearer_than_integers():
    run = profile(compile_program(ROOT / "examples" / "strings-vs-integers", "Compare"))
    for method in ("sameString", "sameInteger"):
        assert run.row("methods", method)["calls"] == 204_800_000
    strings, integers = (run.row("methods", f"compare{kind}") for kind in ("Strings", "Integers"))
    assert strings["cpu_ns"] > 2 * integers["cpu_ns"]
