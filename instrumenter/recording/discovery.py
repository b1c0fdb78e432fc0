"""Finding the JVM: --java-home, else JAVA_HOME, else the `java` on PATH."""

import contextlib
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from instrumenter.errors import WrenchError

OLDEST_JAVA = 11
SAMPLED_JAVA = 8  # `attach` and `exec` run its flight recorder
_FIX = f"Install Java {OLDEST_JAVA} or later, and name its folder with --java-home or JAVA_HOME."
USE_HOTSPOT = "wrench needs a JDK with HotSpot, such as Eclipse Temurin in place of IBM Semeru."
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


@dataclass(frozen=True)
class Jvm:
    home: Path
    java: str
    library: Path
    major: int
    modules: frozenset[str]


def find_jvm(java_home: str | os.PathLike[str] | None = None) -> Jvm:
    if java_home is not None:
        return _inspect(_java_in(Path(java_home), "--java-home"))
    if os.environ.get("JAVA_HOME"):
        return _inspect(_java_in(Path(os.environ["JAVA_HOME"]), "JAVA_HOME"))
    java = shutil.which("java")
    if java is None:
        raise WrenchError(f"no JVM found: JAVA_HOME is not set and `java` is not on PATH. {_FIX}")
    return _inspect(java)


def find_flight_reader(java_home: str | os.PathLike[str] | None = None) -> Jvm:
    """A JVM that reads flight recordings. JAVA_HOME may well be the Java 8 that wrote them."""
    on_path = shutil.which("java") or "java"
    for find in (partial(find_jvm, java_home), partial(_inspect, on_path)):
        with contextlib.suppress(WrenchError):
            if "jdk.jfr" in (jvm := find()).modules:
                return jvm
    raise WrenchError(
        f"reading a flight recording needs Java {OLDEST_JAVA} or later with the module jdk.jfr, "
        "whichever Java wrote it. Set JAVA_HOME to one for `wrench report`, or put it on PATH."
    )


def tool_environment() -> dict[str, str]:
    """The environment for wrench's own helper JVMs: without the options meant for the target."""
    return {name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES}


def _java_in(home: Path, source: str) -> str:
    for folder in (home / "bin", home / "Contents/Home/bin"):
        if java := shutil.which("java", path=folder):
            return java
    raise WrenchError(f"no JVM found: {source} is {home}, which has no bin/java. {_FIX}")


def _inspect(java: str) -> Jvm:
    home = Path(java).resolve().parent.parent
    if not (_library_in(home) or (home / "release").exists()):
        # A version manager's shim, or macOS's stub: only the JVM knows where it lives.
        settings = _ask(java, "-XshowSettings:properties", "-version")
        if found := re.search(r"^\s*java\.home = (.*\S)", settings, re.MULTILINE):
            home = Path(found[1])
    release = _read_release(home)
    version = release.get("JAVA_VERSION") or _ask(java, "-fullversion").partition('"')[2]
    major = major_of(version)
    if major is not None and major < OLDEST_JAVA:
        raise WrenchError(f"the JVM in {home} is Java {major}, which is too old. {_FIX}")
    if any(home.glob("*/*/*j9vm*")):
        raise WrenchError(f"the JVM in {home} is OpenJ9. {USE_HOTSPOT} Name it with --java-home.")
    library = _library_in(home)
    if major is None or library is None:
        raise WrenchError(f"{java} does not lead to a working JVM. {_FIX}")
    return Jvm(home, java, library, major, _modules(java, home, release))


def major_of(version: str) -> int | None:
    """8 for `1.8.0_452`, 21 for `21.0.7`."""
    found = re.match(r"(?:1\.)?(\d+)", version)
    return int(found[1]) if found else None


def _library_in(home: Path) -> Path | None:
    paths = [
        home / folder / variant / name
        for variant in ("server", "client", "minimal", "zero")
        for folder, name in (("lib", "libjvm.so"), ("lib", "libjvm.dylib"), ("bin", "jvm.dll"))
    ]
    return next((path for path in paths if path.exists()), None)


def _read_release(home: Path) -> dict[str, str]:
    try:
        text = (home / "release").read_text(errors="replace")
    except OSError:
        return {}
    return dict(re.findall(r'^(\w+)="(.*)"', text, re.MULTILINE))


def _modules(java: str, home: Path, release: dict[str, str]) -> frozenset[str]:
    if "MODULES" in release:
        return frozenset(release["MODULES"].split())
    # Every module of an image has a folder of notices; listing those spares a JVM start.
    if (home / "legal" / "java.instrument").exists():
        return frozenset(os.listdir(home / "legal"))
    return frozenset(line.partition("@")[0] for line in _ask(java, "--list-modules").split())


def _ask(java: str, *options: str) -> str:
    try:
        answer = subprocess.run(
            [java, *options],
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise WrenchError(f"{java} does not run: {error}. {_FIX}") from None
    return os.fsdecode(answer.stdout + answer.stderr)
