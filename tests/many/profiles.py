"""Reading a folder of profiles."""

import instrumenter
from tests.support import agent_errors


def load(folder):
    """Fails on any error that an agent swallowed."""
    assert not [error for path in folder.glob("*.wrench") for error in agent_errors(path)]
    return instrumenter.load(folder)


def calls(profile, match):
    (row,) = profile.rows(match=match)
    assert "calls" not in row["estimated_fields"]
    return row["calls"]


def calls_by_jvm(profile, match):
    return sorted(row["calls"] for row in profile.rows(match=match, by_jvm=True))
