"""Users keep what `wrench agent` printed in scripts and images, and replace only the jar."""

import shlex
import zipfile

import pytest

from tests.released import surface

RELEASE = surface.inventory()


@pytest.mark.parametrize("name", RELEASE["agent_flags"])
def test_a_released_flag_still_records(name):
    released = RELEASE["agent_flags"][name]
    profile = surface.record_under(released["line"])
    (recording,) = profile.recordings
    assert recording["state"] == "final"
    # A default that the flag does not state may have grown.
    config = {key: value for key, value in released["config"].items() if key != "stack_depth"}
    assert {key: recording["config"][key] for key in config} == config
    assert recording["config"]["stack_depth"] >= released["config"]["stack_depth"]
    assert surface.calls(profile) == released["calls"]
    assert {"main", "porter"} <= {row["name"] for row in profile.rows("threads")}
    # So short a run may have no samples, and then nothing is below `sampling`.
    keys = {
        key
        for key in released["recording_keys"]
        if recording["sampling"] or not key.startswith("sampling.")
    }
    assert keys - surface.key_paths(recording) == set()


def conf(words):
    return dict(word.split("=", 1) for word in words if word.startswith("spark."))


def test_spark_keeps_its_plugin_and_keys():
    """tests/many/test_spark.py gives the printed options to a real Spark."""
    line = surface.cli("agent", "--spark", "--jvm-flags", "--mode", "count", "-o", "FOLDER").text
    words = shlex.split(line)
    old, new = conf(RELEASE["spark"]), conf(words)
    assert new.keys() >= old.keys()
    for key in ("spark.plugins", "spark.wrench.folder"):
        assert new[key] == old[key]
    assert {*new["spark.wrench.options"].split(",")} >= {*old["spark.wrench.options"].split(",")}
    # The release's `--jars` named the agent's jar, so that one must hold the plugin.
    assert words[words.index("--jars") + 1] == surface.agent_jar()
    with zipfile.ZipFile(surface.agent_jar()) as jar:
        assert old["spark.plugins"].replace(".", "/") + ".class" in jar.namelist()
