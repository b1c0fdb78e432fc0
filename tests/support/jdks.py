"""The JDKs on this machine. Run as a script, it prints their major versions."""

import functools
import glob
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

_USUAL_FOLDERS = [
    "/usr/lib/jvm/*",
    "/opt/jdks/*",
    "/opt/java/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "C:/Program Files/*/jdk*",
    "~/.jdks/*",
    "~/.sdkman/candidates/java/*",
    "~/.cache/wrench/jdks/*",
]


@dataclass(frozen=True)
class Jdk:
    home: Path
    major: int

    def tool(self, name):
        return shutil.which(name, path=str(self.home / "bin"))

    def __str__(self):
        return f"jdk{self.major}"


def default_jdk():
    """The JDK of JAVA_HOME, else of PATH, else the first one found."""
    assert _found(), "the tests need a JDK 11 or later: set JAVA_HOME"
    return _found()[0]


def all_jdks():
    """One JDK of each major version, oldest first."""
    first_of_each = {jdk.major: jdk for jdk in reversed(_found())}
    return [first_of_each[major] for major in sorted(first_of_each)]


def long_term_jdks():
    """Those that most tests run on. Any newer one takes the tests that ask for the newest."""
    every_fourth = [jdk for jdk in all_jdks() if jdk.major == 11 or jdk.major % 4 == 1]
    return every_fourth or all_jdks()


def jdk_8():
    """A JDK 8, on which wrench only samples, or None."""
    return next((jdk for jdk in _installed() if jdk.major == 8), None)


def _found():
    return [jdk for jdk in _installed() if jdk.major >= 11]


@functools.cache
def _installed():
    javac = shutil.which("javac")
    candidates = [
        os.environ.get("JAVA_HOME"),
        javac and Path(javac).resolve().parent.parent,
        *os.environ.get("WRENCH_TEST_JDKS", "").split(os.pathsep),
        *(home for each in _USUAL_FOLDERS for home in sorted(glob.glob(os.path.expanduser(each)))),
    ]
    compilers = [shutil.which("javac", path=Path(each, "bin")) for each in candidates if each]
    homes = dict.fromkeys(Path(each).resolve().parent.parent for each in compilers if each)
    return [Jdk(home, _major(home)) for home in homes]


def _major(home):
    if (home / "release").exists():
        version = re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', (home / "release").read_text())
    else:
        banner = subprocess.run([home / "bin/java", "-fullversion"], capture_output=True, text=True)
        version = re.search(r'version "(?:1\.)?(\d+)', banner.stderr)
    return int(version[1]) if version else 0


if __name__ == "__main__":
    print(*sorted({jdk.major for jdk in _installed()}))
