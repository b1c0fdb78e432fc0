"""The agent's packages use each other in one direction only."""

import re

from tests.support import ROOT

SOURCES = ROOT / "java-agent/src/main/java/wrench/agent"
MAY_USE = {
    "jdk": set(),
    "boot": {"jdk"},
    "runtime": {"boot", "jdk"},
    "options": set(),
    "transform": {"asm", "runtime", "options"},
    "monitors": {"runtime", "options"},
    "output": {"runtime", "monitors"},
    "entry": {"options", "runtime", "transform", "monitors", "output"},
    "tools": {"asm", "options", "transform"},
}
_TEXT_AND_COMMENTS = re.compile(r"""'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/""", re.S)


def packages_used(source):
    """The classes in wrench.agent itself count as the package `entry`."""
    code = _TEXT_AND_COMMENTS.sub("", source)
    names = re.findall(r"\bwrench\.agent\.(\w+)", code)
    used = {name if name[0].islower() else "entry" for name in names}
    return used | ({"asm"} if "org.objectweb.asm" in code else set())


def test_packages_are_found_in_code_only():
    source = """import static wrench.agent.output.A.b; // wrench.agent.x.Y
        class C { char c = '"'; String s = "wrench.agent.z.Z"; wrench.agent.Agent a; }"""
    assert packages_used(source) == {"output", "entry"}


def test_import_directions():
    files = list(SOURCES.glob("*/**/*.java"))
    assert files
    faults = {}
    for path in files:
        package = path.relative_to(SOURCES).parts[0]
        assert package in MAY_USE, f"say in MAY_USE what the package {package} may use"
        used = packages_used(path.read_text(encoding="utf-8"))
        if forbidden := used - MAY_USE[package] - {package}:
            faults[path.name] = forbidden
    assert not faults
