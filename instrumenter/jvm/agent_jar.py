"""Where the agent's jar is: inside the package if installed, else built from the checkout."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from instrumenter.errors import WrenchError

JAR_NAME = "wrench-agent.jar"
_PACKAGE = Path(__file__).resolve().parent.parent
_BUILDS_KEPT = 5


def agent_jar() -> Path:
    bundled = _PACKAGE / JAR_NAME
    return bundled if bundled.exists() else built_jar(_PACKAGE.parent)


def built_jar(checkout: Path) -> Path:
    """The jar for exactly these sources.

    Each build gets a folder named by its sources' hash, so no JVM's jar changes under it.
    """
    if not (checkout / "pom.xml").exists():
        raise WrenchError(f"this installation lacks {JAR_NAME}. Install wrench again.")
    builds = checkout / "target" / "agent"
    jar = builds / _hash_of_sources(checkout) / JAR_NAME
    if jar.exists():
        return jar
    from filelock import FileLock

    try:
        builds.mkdir(parents=True, exist_ok=True)
        with FileLock(builds / "lock"):
            if not jar.exists():
                _publish(_run_maven(checkout), jar)
    except OSError as error:
        raise WrenchError(f"cannot build the agent in {checkout}: {error}.") from None
    return jar


def _hash_of_sources(checkout: Path) -> str:
    module = checkout / "java-agent"
    digest = hashlib.sha256()
    for path in [checkout / "pom.xml", module / "pom.xml", *sorted(module.glob("src/main/**/*"))]:
        if path.is_file():
            content = path.read_bytes()
            digest.update(f"{path.relative_to(checkout)}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()[:16]


def _run_maven(checkout: Path) -> Path:
    maven = shutil.which("mvn")
    if maven is None:
        raise WrenchError(
            "building the agent from source needs Maven, and `mvn` is not on PATH. "
            "Install Maven and a JDK, or install wrench from a wheel."
        )
    if sys.stderr.isatty():
        print("wrench: building the agent", file=sys.stderr)
    target = checkout / "java-agent" / "target"
    # Maven would pack the output of deleted sources again.
    shutil.rmtree(target / "classes", ignore_errors=True)
    for old_jar in target.glob("*.jar"):
        old_jar.unlink()
    # These variables are meant for the profiled JVM, and may hold the agent itself.
    environment = dict(os.environ, JAVA_TOOL_OPTIONS="", JDK_JAVA_OPTIONS="")
    build = subprocess.run(
        [maven, "--batch-mode", "--quiet", "-Dmaven.test.skip", "package"],
        cwd=checkout,
        env={name: value for name, value in environment.items() if value},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if build.returncode != 0:
        raise WrenchError(f"the agent does not build. Maven says:\n{build.stdout.strip()}")
    return target / JAR_NAME


def _publish(fresh: Path, jar: Path) -> None:
    jar.parent.mkdir(exist_ok=True)
    os.replace(shutil.copyfile(fresh, jar.with_suffix(".part")), jar)
    builds = [folder for folder in jar.parent.parent.iterdir() if folder.is_dir()]
    for folder in sorted(builds, key=os.path.getmtime)[:-_BUILDS_KEPT]:
        shutil.rmtree(folder, ignore_errors=True)
