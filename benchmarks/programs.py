"""The programs that the benchmarks, and the tests on real programs, run."""

import zipfile
from dataclasses import dataclass, replace

from tests.support import ROOT, Program, compile_program, maven_classpath, maven_jar
from tests.support.cache import cached_folder, scratch_folder

INPUTS = ROOT / "benchmarks" / "workloads"
SOURCES = ROOT / "benchmarks" / "programs"
NAMES = ("rhino", "h2", "clojure", "server", "ecj", "scalac")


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
    makers = _rhino, _h2, _clojure, _server, _ecj, _scalac
    return dict(zip(NAMES, makers, strict=True))[name](long)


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


def _ecj(long):
    """Eclipse's Java compiler, on the sources of Commons Math."""
    options = ("-8", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-d", "none")
    sources = _sources("org.apache.commons:commons-math3:3.6.1")
    return Workload(
        Program(
            "org.eclipse.jdt.internal.compiler.batch.Main",
            maven_classpath("org.eclipse.jdt:ecj:3.43.0"),
        ),
        (*options, *(("-repeat", "5") if long else ()), str(sources)),
        (r"org\.eclipse\..*",),
        (r"org\.eclipse\.jdt\.internal\.compiler\.ast\.(Method|Type|Local)Declaration",),
    )


def _scalac(long):
    """Scala's compiler, itself written in Scala, on the sources of scala-xml."""
    sources = _sources("org.scala-lang.modules:scala-xml_2.13:2.3.0").rglob("*.scala")
    options = ("-usejavacp", "-nowarn", *(() if long else ("-Ystop-after:typer",)))
    return Workload(
        Program("scala.tools.nsc.Main", maven_classpath("org.scala-lang:scala-compiler:2.13.17")),
        (*options, *sorted(map(str, sources))),
        (r"scala\..*",),
        (r"scala\.tools\.nsc\.typechecker\.(Typers\$Typer|Namers\$Namer)",),
    )


def _sources(coordinates):
    jar = maven_jar(f"{coordinates}:sources")
    return cached_folder("sources", jar.name, lambda to: zipfile.ZipFile(jar).extractall(to))
