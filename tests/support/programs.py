"""The Java programs under tests/programs, compiled once."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.cache import ROOT, cached_folder
from tests.support.commands import execute
from tests.support.jdks import all_jdks, default_jdk


@dataclass(frozen=True)
class Program:
    """A main class on a class path, or with no `main` the one jar in `classpath`."""

    main: str | None
    classpath: tuple[Path, ...]

    @property
    def wrench_arguments(self):
        if self.main is None:
            return [str(self.classpath[0])]
        return ["-cp", os.pathsep.join(map(str, self.classpath)), self.main]

    @property
    def java_arguments(self):
        return self.wrench_arguments if self.main else ["-jar", *self.wrench_arguments]


def compile_area(area, *, release=11, classpath=(), javac_options=()):
    """The classes of all sources under tests/programs/`area`, or under an absolute path.

    Sources that need a newer `release` get an area of their own. With no JDK for it, the test
    is skipped.
    """
    sources = sorted((ROOT / "tests" / "programs" / area).rglob("*.java"))
    assert sources, f"no Java sources in {area}"
    jdk = next((each for each in [default_jdk(), *all_jdks()] if each.major >= release), None)
    if jdk is None:
        import pytest

        pytest.skip(f"needs JDK {release}")
    command = [jdk.tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8"]
    command += [*(["--release", release] if release < jdk.major else []), *javac_options]
    if classpath:
        command += ["-cp", os.pathsep.join(map(str, classpath))]
    key = (command, [(str(source), source.read_bytes()) for source in sources])
    return cached_folder(
        Path(area).name, key, lambda folder: execute([*command, "-d", folder, *sources])
    )


def compile_program(area, main, *, classpath=(), **options):
    classes = compile_area(area, classpath=classpath, **options)
    return Program(main, (classes, *classpath))


def make_jar(path, classes=None, *, manifest=None, prefix="", files=None):
    """A jar of the folder `classes` under `prefix`, and of `files`, a map of names to content."""
    attributes = {"Manifest-Version": "1.0", **(manifest or {})}
    with zipfile.ZipFile(path, "w") as jar:
        lines = "".join(f"{name}: {value}\n" for name, value in attributes.items())
        jar.writestr("META-INF/MANIFEST.MF", lines)
        for parent in reversed(Path(prefix, "file").parents[:-1]):
            jar.writestr(f"{parent.as_posix()}/", "")
        for file in sorted(classes.rglob("*")) if classes else []:
            jar.write(file, prefix + file.relative_to(classes).as_posix())
        for name, content in (files or {}).items():
            jar.writestr(name, content)
    return Path(path)
