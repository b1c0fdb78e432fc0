#!/usr/bin/env python3
"""Set up .venv if need be, then profile the demo or run every check.

python3 dev.py demo [OPTIONS OF `wrench demo`]
python3 dev.py test                      the linters and the tests of both languages
python3 dev.py test PYTEST_ARGUMENTS     those tests alone
python3 dev.py setup                     only set up .venv
python3 dev.py lint                      the linters alone
python3 dev.py format                    rewrite the sources as the linters want them
"""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
MAVEN = ["mvn", "--batch-mode", "--quiet"]
LINTERS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports", "--no-logo"],
    ["npx", "--yes", "oxlint@1.99.0", "instrumenter/reports/html/scripts"],
    [*MAVEN, "verify"],
]


def main(arguments):
    task, extra = (arguments[0] if arguments else None), arguments[1:]
    tasks = {
        "demo": [["wrench", "demo", *extra]],
        "test": [["pytest", *extra]]
        if extra
        else [*LINTERS, ["pytest", "-q", "-n", "2", "--dist", "loadfile"]],
        "setup": [],
        "lint": LINTERS,
        "format": [["ruff", "check", "--fix"], ["ruff", "format"], [*MAVEN, "spotless:apply"]],
    }
    if task not in tasks:
        print(__doc__, file=sys.stderr)
        return 0 if task in ("-h", "--help") else 2
    if sys.version_info < (3, 10):  # noqa: UP036 - this script is what an old Python meets first
        sys.exit("wrench needs Python 3.10 or later.")
    if task != "setup":
        require_java_tools()
    set_up("." if task == "demo" else ".[dev]")
    if task == "setup":
        return 0
    if task == "demo":
        return subprocess.call([find("wrench"), *tasks[task][0][1:]])
    failed = [" ".join(command) for command in tasks[task] if not passes(command)]
    print("Failed: " + "; ".join(failed) if failed else "All passed.")
    return 1 if failed else 0


def require_java_tools():
    if not shutil.which("mvn"):
        sys.exit("Building wrench needs Maven: install it so that `mvn` is on PATH.")
    if not (os.environ.get("JAVA_HOME") or shutil.which("javac")):
        sys.exit("Building wrench needs a JDK: set JAVA_HOME, or put `javac` on PATH.")


def set_up(requirement):
    """Install the checkout into .venv, unless that was done for this pyproject.toml and place."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text().startswith(f"{wanted} {requirement}"):
        return
    print("Setting up .venv", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV]) != 0:
        sys.exit("Python cannot create .venv. On Debian or Ubuntu, install python3-venv.")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", requirement]
    if subprocess.call([find("python"), *install], cwd=ROOT) != 0:
        sys.exit("pip could not install wrench's dependencies; its message is above.")
    stamp.write_text(f"{wanted} {requirement}")


def passes(command):
    print(f"== {' '.join(command)}", flush=True)
    if not find(command[0]):
        print(f"== FAILED: `{command[0]}` is not on PATH\n", flush=True)
        return False
    start = time.monotonic()
    code = subprocess.call([find(command[0]), *command[1:]], cwd=ROOT)
    print(f"== {'FAILED' if code else 'passed'} in {time.monotonic() - start:.0f} s\n", flush=True)
    return code == 0


def find(tool):
    return shutil.which(tool, path=str(BIN)) or shutil.which(tool)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
