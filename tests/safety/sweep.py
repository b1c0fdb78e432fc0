"""Load every class of real libraries under the agent, and have the JVM verify what it made.

python -m tests.safety.sweep [LIBRARY...]
"""

import argparse
import collections
import functools
import re
import zipfile
from dataclasses import dataclass, field

from tabulate import tabulate

from tests.safety.agent import notes, table, under_agent
from tests.support import Program, all_jdks, compile_area, java, maven_classpath
from tests.support.cache import scratch_folder
from tests.support.commands import execute

# By the compiler that made most of each one's classes.
LIBRARIES = {
    "javac, before Java 5": [
        "junit:junit:3.8.1",
        "commons-collections:commons-collections:3.2.2",
        "xerces:xercesImpl:2.9.1",
        "org.apache.ant:ant:1.7.1",
    ],
    "javac": [
        "com.google.guava:guava:33.3.1-jre",
        "com.h2database:h2:2.1.214",
        "org.mozilla:rhino:1.7.14",
        "com.fasterxml.jackson.core:jackson-databind:2.18.2",
        "org.apache.lucene:lucene-core:9.12.0",
        "org.springframework:spring-context:6.1.14",
        "org.bouncycastle:bcprov-jdk18on:1.79",
        "org.apache.groovy:groovy:4.0.28",
    ],
    "Eclipse": ["org.eclipse.jdt:ecj:3.39.0"],
    "Kotlin": [
        "org.jetbrains.kotlin:kotlin-stdlib:2.0.21",
        "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0",
        "com.squareup.okhttp3:okhttp:4.12.0",
        "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.0.21",
    ],
    "Scala": [
        "org.scala-lang:scala-library:2.13.15",
        "org.scala-lang:scala-compiler:2.13.15",
        "org.scala-lang:scala3-compiler_3:3.3.4",
    ],
    "Groovy": ["org.codenarc:CodeNarc:3.5.0", "org.apache.groovy:groovy-swing:4.0.28"],
    "Clojure": ["org.clojure:clojure:1.11.1"],
    "the JDK": ["java.base"],
}
# So that no JVM meets the agent's limit on methods.
_CLASSES_A_JVM = 3000
_NEEDS_NO_PROBE = ("bridge", "abstract", "native")


@dataclass
class Result:
    verified: int = 0
    unloadable: int = 0
    """Classes that fail without the agent too, for want of an optional dependency."""
    broken: list = field(default_factory=list)
    instrumented: int = 0
    skipped: collections.Counter = field(default_factory=collections.Counter)

    @property
    def skipped_percent(self):
        return 100 * self.skipped.total() / (self.skipped.total() + self.instrumented)

    def add(self, other):
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)
        return self


def sweep(library, jdk, every=1):
    """The result for every `every`th class of a jar, or of java.base."""
    if library == "java.base":
        jars, names = (), _classes_of_java_base(jdk)
        include = sorted({re.escape(".".join(n.split(".")[:2])) + r"\..*" for n in names})
    else:
        jars = maven_classpath(library)
        with zipfile.ZipFile(jars[0]) as jar:
            names, include = class_names(jar.namelist()), ".*"
    return sweep_classes(names[::every], jars, include, jdk)


def sweep_classes(names, jars, include, jdk, **options):
    program, result = Program("Verify", (compile_area("sweep"), *jars)), Result()
    for start in range(0, len(names), _CLASSES_A_JVM):
        result.add(_verify(program, names[start : start + _CLASSES_A_JVM], include, jdk, options))
    return result


def _verify(program, names, include, jdk, options):
    jvm = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn400m"]
    # The JVM verifies all but its own classes unasked, and starts sooner without those.
    jvm += [] if program.classpath[1:] else ["-Xverify:all"]
    options = {"mode": "count", "memory": 256 << 20, "interval": 600_000, **options}
    options |= {"include": include, "survivors": "false"}
    run = under_agent(program, _listed(names), jdk=jdk, jvm=jvm, verify=False, **options)
    if notes(run, "memory"):  # more methods than one agent takes
        assert len(names) > 1
        halves = names[: len(names) // 2], names[len(names) // 2 :]
        return Result.add(*(_verify(program, half, include, jdk, options) for half in halves))
    if "entry_points" in options:
        # With main as a request, the hooks that wait for one go in too.
        assert [row["route"] for row in run.rows("routes")] == ["Verify.main"]
    failed = _failures(run.stdout)
    anyway = {}
    if failed:
        plain = java(*jvm, *program.java_arguments, _listed(failed), jdk=jdk)
        anyway = _failures(plain.stdout)
    result = Result(len(names) - len(failed), len(anyway))
    result.broken = [f"{name}: {why}" for name, why in failed.items() if name not in anyway]
    loaded = set(names) - set(failed)
    for method in table(run, "methods"):
        if method["class"] not in loaded:
            continue
        if method["status"] == "instrumented":
            result.instrumented += 1
        elif not method["reason"].startswith(_NEEDS_NO_PROBE):
            result.skipped[method["reason"]] += 1
    return result


def _listed(names):
    path = scratch_folder() / "classes.txt"
    path.write_text("\n".join(names), encoding="utf-8")
    return path


def _failures(output):
    return dict(line.split("\t", 1) for line in output.splitlines())


def class_names(paths):
    return sorted(
        path.removesuffix(".class").replace("/", ".")
        for path in paths
        if path.endswith(".class") and not path.startswith(("META-INF/", "module-info"))
    )


def _classes_of_java_base(jdk):
    listing = execute([jdk.tool("jimage"), "list", jdk.home / "lib" / "modules"]).stdout
    return class_names(listing.split("Module: java.base\n")[1].split("Module: ")[0].split())


def _row(name, result):
    skipped = result.skipped.total()
    figures = [result.verified, result.unloadable, len(result.broken), result.instrumented]
    return [name, *figures, skipped, result.skipped_percent]


def print_results(results, jdk):
    """Exits with an error if a class broke."""
    total = functools.reduce(Result.add, results.values(), Result())
    rows = [_row(name, result) for name, result in {**results, "all": total}.items()]
    headers = [str(jdk), "verified", "unloadable", "broken", "methods", "skipped", "%"]
    print(tabulate(rows, headers, floatfmt=".3f"), end="\n\n")
    print(tabulate([(n, why) for why, n in total.skipped.most_common()], ["skipped", "reason"]))
    if total.broken:
        raise SystemExit("\n".join(total.broken))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the libraries whose name has one of these")
    wanted, jdk = parser.parse_args().names or [""], all_jdks()[-1]
    libraries = (library for group in LIBRARIES.values() for library in group)
    chosen = [library for library in libraries if any(word in library for word in wanted)]
    print_results({library: sweep(library, jdk) for library in chosen}, jdk)


if __name__ == "__main__":
    main()
