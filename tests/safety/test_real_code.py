"""A slice of the verifier sweep, and a library's own tests."""

import zipfile

import pytest

from tests.safety.agent import under_agent
from tests.safety.sweep import sweep, sweep_classes
from tests.support import QUICK_JIT, THOROUGH, all_jdks, compile_program, maven_classpath, maven_jar


@pytest.mark.parametrize(
    ("library", "every"),
    [
        ("junit:junit:3.8.1", 1),
        ("org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0", 1),
        ("org.scala-lang:scala-library:2.13.15", 3),
        ("org.apache.groovy:groovy-swing:4.0.28", 1),
        ("org.clojure:clojure:1.11.1", 2),
    ],
)
def test_no_class_of_a_library_stops_verifying(library, every):
    result = sweep(library, all_jdks()[-1], every)
    assert result.broken == []
    assert result.instrumented > result.verified >= 100 > result.unloadable
    assert result.skipped_percent < 0.1


def test_an_old_class_with_traced_calls_still_does_without_its_optional_library():
    name = "net.bytebuddy.dynamic.loading.ClassInjector$UsingJna$Dispatcher$CreationAction"
    jars = [maven_jar("net.bytebuddy:byte-buddy:1.14.19")]
    result = sweep_classes([name], jars, ".*", all_jdks()[-1], locks="trace", entry_points=".*")
    assert (result.verified, result.broken) == (1, [])


def test_no_class_of_the_jdk_stops_verifying(jdk):
    result = sweep("java.base", jdk, every=20)
    assert result.broken == []
    assert result.instrumented > result.verified > 250


def test_commons_collections_passes_the_same_tests():
    jars = maven_classpath(
        "org.apache.commons:commons-collections4:4.4:tests",
        "org.apache.commons:commons-collections4:4.4",
        "junit:junit:4.13.2",
        "org.easymock:easymock:4.0.2",
        "org.apache.commons:commons-lang3:3.9",
    )
    with zipfile.ZipFile(jars[0]) as jar:
        names = [
            name[:-6].replace("/", ".") for name in jar.namelist() if name.endswith("Test.class")
        ]
    program = compile_program("library_tests", "RunTests", classpath=jars)
    names = sorted(names)[:: 1 if THOROUGH else 8]
    run = under_agent(
        program, *names, jvm=QUICK_JIT, verify=THOROUGH, include=r"org\.apache\.commons\..*"
    )
    results = sorted(run.stdout.splitlines())
    assert results == sorted(run.run_under_java().stdout.splitlines())
    ran, failed = (sum(line.startswith(word) for line in results) for word in ("ran ", "failed "))
    assert ran > 1000 and failed < ran / 10
    assert sum(row["calls"] or 0 for row in run.rows()) > 1_000_000
