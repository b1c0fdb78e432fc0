"""The programs that the benchmarks, and the tests on real programs, run."""

from dataclasses import dataclass, replace

from tests.support import ROOT, Program, compile_program, maven_classpath
from tests.support.cache import scratch_folder

INPUTS = ROOT / "benchmarks" / "workloads"
SOURCES = ROOT / "benchmarks" / "programs"
NAMES = ("rhino", "h2", "clojure", "server")


@dataclass(frozen=True)
class Workload:
    program: Program
    args: tuple[str, ...]
    include: tuple[str, ...]  # every class
    few: tuple[str, ...]  # a few classes at the heart of its work

    @property
    def java_arguments(self):
        return [*self.program.java_arguments, *self.args]


def workload(name, long=False):
    """The program as it is, or lengthened to about ten seconds."""
    return {"rhino": _rhino, "h2": _h2, "clojure": _clojure, "server": _server}[name](long)


def _rhino(long):
    return Workload(
        Program(None, maven_classpath("org.mozilla:rhino:1.7.14")),
        (str(INPUTS / "words.js"), "500" if long else "100"),
        (r"org\.mozilla\.javascript\..*",),
        (r"org\.mozilla\.javascript\.Native(Array|JSON|String)",),
    )


def _h2(long):
    script = INPUTS / "orders.sql"
    if long:
        text = f"{script.read_text()}DROP ALL OBJECTS;\n" * 3
        script = scratch_folder() / script.name
        script.write_text(text)
    return Workload(
        Program("org.h2.tools.RunScript", maven_classpath("com.h2database:h2:2.1.214")),
        ("-url", "jdbc:h2:mem:", "-script", str(script), "-showResults"),
        (r"org\.h2\..*",),
        (r"org\.h2\.command\.(dml\.Insert|dml\.Update|query\.Select)",),
    )


def _clojure(long):
    short = Workload(
        Program("clojure.main", maven_classpath("org.clojure:clojure:1.11.1")),
        (str(INPUTS / "fractal.clj"),),
        (r"clojure\.lang\..*", "fractal.*"),
        ("fractal.*",),
    )
    return replace(short, args=(*short.args, "serial", "7000")) if long else short


def _server(long):
    return Workload(
        compile_program(SOURCES / "server", "com.example.server.Server"),
        ("75000" if long else "8000",),
        (r"com\.example\..*",),
        (r"com\.example\.server\.Server(\$Account|\$Request)?",),
    )
