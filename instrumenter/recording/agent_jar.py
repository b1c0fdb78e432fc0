"""wrench's jars: inside the package if it is installed, else built from the checkout."""

import os
from collections.abc import Callable
from pathlib import Path

from instrumenter.errors import WrenchError

AGENT_JAR = "wrench-agent.jar"
DEMO_JAR = "wrench-demo.jar"
_PACKAGE = Path(__file__).resolve().parent.parent
_CHECKOUT = _PACKAGE.parent
_BUILDS_KEPT = 5


def agent_jar() -> Path:
    def build(jar: Path) -> None:
        from instrumenter.recording.builds import build_agent

        build_agent(_CHECKOUT, jar)

    sources = ["pom.xml", "LICENSE", "THIRD-PARTY*", "*/pom.xml", "*/src/main/**/*"]
    return _jar(AGENT_JAR, sources, build)


def demo_jar() -> Path:
    def build(jar: Path) -> None:
        from instrumenter.recording.builds import build_demo

        build_demo(_CHECKOUT, jar)

    return _jar(DEMO_JAR, ["demo/**/*.java"], build)


def _jar(name: str, sources: list[str], build: Callable[[Path], None]) -> Path:
    if (_PACKAGE / name).exists():
        return _PACKAGE / name
    if not (_CHECKOUT / "java-agent").exists():
        raise WrenchError(f"this installation lacks {name}. Install wrench again.")
    return built_once(_CHECKOUT, name, sources, build)


def built_once(
    checkout: Path, name: str, sources: list[str], build: Callable[[Path], None]
) -> Path:
    """The jar for exactly these sources, which `build` writes to the path that it is given.

    Each build gets a folder named by its sources' hash, so no JVM's jar changes under it.
    """
    builds = checkout / "target" / name.removesuffix(".jar")
    jar = builds / _hash(checkout, sources) / name
    if jar.exists():
        return jar
    from filelock import FileLock

    try:
        builds.mkdir(parents=True, exist_ok=True)
        with FileLock(builds / "lock"):
            while not jar.exists():
                build(builds / "unfinished")
                # A source that was edited during the build may or may not be in the jar.
                built, jar = jar, builds / _hash(checkout, sources) / name
                if built == jar:
                    jar.parent.mkdir(exist_ok=True)
                    os.replace(builds / "unfinished", jar)
                    _drop_old(builds)
    except OSError as error:
        raise WrenchError(f"cannot build {name} in {checkout}: {error}.") from None
    return jar


def _hash(checkout: Path, sources: list[str]) -> str:
    import hashlib

    digest = hashlib.sha256()
    for path in sorted(path for pattern in sources for path in checkout.glob(pattern)):
        if path.is_file():
            content = path.read_bytes()
            digest.update(f"{path.relative_to(checkout)}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()[:16]


def _drop_old(builds: Path) -> None:
    import shutil

    folders = [folder for folder in builds.iterdir() if folder.is_dir()]
    for folder in sorted(folders, key=os.path.getmtime)[:-_BUILDS_KEPT]:
        shutil.rmtree(folder, ignore_errors=True)
