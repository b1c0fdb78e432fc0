"""Every command of the guides runs, and prints what they and the README show."""

import re
import shutil

import pytest

from tests.guides.reader import first_missing, follow, steps_of
from tests.support import QUICK_JIT, ROOT, agent_errors

README = (ROOT / "README.md").read_text(encoding="utf-8")
GUIDES = sorted((ROOT / "docs" / "guides").glob("*.md"))


@pytest.mark.skipif(not shutil.which("bash"), reason="the guides are written for a shell")
@pytest.mark.parametrize("guide", [page for page in GUIDES if steps_of(page)], ids=lambda p: p.stem)
def test_a_guide_shows_real_output(guide, tmp_path):
    printed = follow(steps_of(guide), tmp_path, QUICK_JIT if guide.stem == "service" else ())
    for quoted in re.findall(rf"/{guide.name}\S*\) \| `(.*)` \|", README):
        # Samples choose among a method's lines.
        assert first_missing(re.sub(r":\d+\)", ":...)", quoted), printed) is None
    assert not [error for path in tmp_path.rglob("*.wrench") for error in agent_errors(path)]


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        ("f takes ~10% in 35 calls,\n... 9 µs", None),
        ("in 36 calls", "in 36 calls"),
        ("calls ... takes", "takes"),
    ],
)
def test_only_estimates_and_times_may_differ(shown, missing):
    assert first_missing(shown, "f takes ~64% in\n   35 calls, or 1.20 s") == missing


def test_the_manual_quotes_the_budget_as_it_is():
    source = (ROOT / "examples" / "lesson" / "test_call_budget.py").read_text(encoding="utf-8")
    path = ROOT / "docs" / "guides" / "ci-gate.md"
    assert source[source.index("def test_") :] in path.read_text(encoding="utf-8")
