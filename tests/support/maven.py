"""Jars from Maven Central, named group:artifact:version[:classifier]."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from tests.support.cache import ROOT, cached_folder
from tests.support.commands import execute

_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath"


def maven_jar(coordinates):
    """One jar, without its dependencies."""
    (jar,) = maven_classpath(coordinates, transitive=False)
    return jar


def maven_classpath(*coordinates, transitive=True):
    """The jars and, if `transitive`, all that they need at run time. One call is one Maven run."""

    def resolve(folder):
        dependencies = "".join(_dependency(each, transitive) for each in coordinates)
        (folder / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>wrench</groupId>"
            "<artifactId>fetch</artifactId><version>0</version>"
            f"<dependencies>{dependencies}</dependencies></project>"
        )
        options = ["--batch-mode", "--quiet", "-Dmdep.outputFile=classpath.txt"]
        # Two runs that fetch one file into Maven's repository can spoil it for each other.
        with FileLock(ROOT / "target" / "maven.lock"):
            execute([shutil.which("mvn"), *options, _GOAL], cwd=folder, timeout=900)

    folder = cached_folder("maven", (coordinates, transitive), resolve)
    jars = tuple(map(Path, (folder / "classpath.txt").read_text().split(os.pathsep)))
    assert all(jar.exists() for jar in jars), f"Maven's repository changed: delete {folder}"
    return jars


def _dependency(coordinates, transitive):
    tags = zip(
        ("groupId", "artifactId", "version", "classifier"), coordinates.split(":"), strict=False
    )
    body = "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags)
    if not transitive:
        everything = "<groupId>*</groupId><artifactId>*</artifactId>"
        body += f"<exclusions><exclusion>{everything}</exclusion></exclusions>"
    return f"<dependency>{body}</dependency>"
