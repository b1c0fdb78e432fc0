"""The test kit. Benchmarks use it too, so nothing here needs pytest.

program = compile_program("counts", "com.example.Loop")  # from tests/programs/counts/
run = profile(program, "--mode", "exact", args=["100"])
assert run.row("methods", "Loop.step(")["calls"] == 100
run.assert_same_as_java()
"""

from tests.support.cache import ROOT
from tests.support.commands import WRENCH, environment, java, running, wrench
from tests.support.effort import QUICK_JIT, THOROUGH, other_jdks
from tests.support.jdks import Jdk, all_jdks, default_jdk, long_term_jdks
from tests.support.maven import maven_classpath, maven_jar
from tests.support.profiling import Run, agent_errors, profile
from tests.support.programs import Program, compile_area, compile_program, make_jar
from tests.support.waiting import PATIENCE_SECONDS, eventually

__all__ = [
    "PATIENCE_SECONDS",
    "QUICK_JIT",
    "ROOT",
    "THOROUGH",
    "WRENCH",
    "Jdk",
    "Program",
    "Run",
    "agent_errors",
    "all_jdks",
    "compile_area",
    "compile_program",
    "default_jdk",
    "environment",
    "eventually",
    "java",
    "long_term_jdks",
    "make_jar",
    "maven_classpath",
    "maven_jar",
    "other_jdks",
    "profile",
    "running",
    "wrench",
]
