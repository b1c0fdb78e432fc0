"""Building wrench's jars from source, for a checkout and for the wheel."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from instrumenter.errors import WrenchError
from instrumenter.recording.discovery import tool_environment


def build_agent(checkout: Path, jar: Path) -> None:
    # Maven would pack the output of deleted sources again.
    for module in ("java-agent", "spark-plugin"):
        target = checkout / module / "target"
        shutil.rmtree(target / "classes", ignore_errors=True)
        for old_jar in target.glob("*.jar"):
            old_jar.unlink()
    options = ["--batch-mode", "--quiet", "-Dmaven.test.skip"]
    _run("the agent", [_tool("mvn"), *options, "package"], checkout)
    shutil.copyfile(checkout / "spark-plugin" / "target" / "wrench-agent.jar", jar)


def build_demo(checkout: Path, jar: Path) -> None:
    sources = [str(path) for path in sorted(checkout.glob("demo/**/*.java"))]
    with tempfile.TemporaryDirectory() as classes, zipfile.ZipFile(jar, "w") as archive:
        options = ["--release", "11", "-Xlint:all", "-Werror", "-d", classes]
        _run("the demo", [_tool("javac"), *options, *sources], checkout)
        manifest = "Manifest-Version: 1.0\nMain-Class: com.example.bookshop.Shop\n"
        archive.writestr("META-INF/MANIFEST.MF", manifest)
        for path in sorted(Path(classes).rglob("*.class")):
            archive.write(path, path.relative_to(classes))


def _tool(name: str) -> str:
    java_home = os.environ.get("JAVA_HOME")
    found = (java_home and shutil.which(name, path=Path(java_home, "bin"))) or shutil.which(name)
    if found is None:
        raise WrenchError(
            f"building wrench from source needs `{name}`, which is not on PATH. "
            "Install Maven and a JDK, or install wrench from a wheel."
        )
    return found


def _run(product: str, command: list[str], checkout: Path) -> None:
    if sys.stderr.isatty():
        print(f"wrench: building {product}", file=sys.stderr)
    build = subprocess.run(
        command,
        cwd=checkout,
        env=tool_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if build.returncode != 0:
        raise WrenchError(f"{product} does not build:\n{build.stdout.strip()}")
