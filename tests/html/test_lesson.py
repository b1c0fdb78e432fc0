"""Follows examples/lesson/README.md as a reader would."""

import os
import re
import shlex
import shutil
import sys

import pytest

from tests.html.sections import sections_in
from tests.support import ROOT, WRENCH, agent_errors, default_jdk
from tests.support.commands import execute

LESSON = ROOT / "examples" / "lesson"
STEP = re.compile(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)

pytestmark = pytest.mark.skipif(
    not shutil.which("bash"), reason="the lesson is written for a shell"
)


def shell(commands, folder, exit_code=0):
    tools = {"wrench": WRENCH, "python": [sys.executable]}
    functions = "".join(f'{name}() {{ {shlex.join(run)} "$@"; }}\n' for name, run in tools.items())
    home = default_jdk().home
    env = {"JAVA_HOME": home, "PATH": f"{home}/bin{os.pathsep}{os.environ['PATH']}"}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = 1
    script = f"exec 2>&1\n{functions}{commands}"
    return execute(["bash", "-ec", script], cwd=folder, env=env, exit_code=exit_code).stdout


def test_the_lesson_goes_from_a_slow_program_to_a_gate(tmp_path):
    folder = shutil.copytree(LESSON, tmp_path / "lesson", ignore=shutil.ignore_patterns("target"))
    steps = STEP.findall((LESSON / "README.md").read_text(encoding="utf-8"))
    assert sum(bool(shown) for _, shown in steps) == 4
    for commands, shown in steps:
        output = shell(commands, folder)
        pieces = filter(None, map(str.strip, re.split(r"\.\.\.|\n", shown)))
        assert re.search(".*".join(map(re.escape, pieces)), output, re.DOTALL), output
    assert not agent_errors(folder / "slow.wrench") + agent_errors(folder / "fixed.wrench")

    slow = sections_in((folder / "target" / "slow.html").read_text(encoding="utf-8"))
    hottest = slow["overview"]["rankings"][0]["table"]["values"]
    calls = {slow["names"][n]: c for n, c in zip(hottest["method"], hottest["calls"], strict=True)}
    calls.pop("[unattributed]", None)
    assert next(iter(calls.items())) == ("league.Results.parsePoints(java.lang.String)", 35_927)

    gate = "wrench diff slow.wrench fixed.wrench --max-increase calls=10%"
    assert "Passed" in shell(gate, folder)
    relapse = "javac -d target common/*.java slow/*.java; python -m pytest -q test_call_budget.py"
    assert "assert 35927 <= 2000" in shell(relapse, folder, exit_code=1)


def test_the_manual_quotes_the_budget_as_it_is():
    source = (LESSON / "test_call_budget.py").read_text(encoding="utf-8")
    manual = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8")
    assert source[source.index("def test_") :] in manual
