"""The release's Python names, their signatures, and the objects that they return."""

import shutil
import subprocess

import pytest

import instrumenter
from tests.released import surface
from tests.released.surface import calls, depot, stored
from tests.support import default_jdk

RELEASE = surface.inventory()
WEIGH = "depot.Depot.weigh(long)"


def test_every_name_is_exported():
    assert {*instrumenter.__all__} >= {*RELEASE["python_names"]}
    assert all(callable(getattr(instrumenter, name)) for name in RELEASE["python_names"])


@pytest.mark.parametrize("name", RELEASE["python_functions"])
def test_a_signature_takes_every_call_that_it_took(name):
    old, new = RELEASE["python_functions"][name], surface.parameters(name)
    positional = [each for each in old if each["kind"] != "KEYWORD_ONLY"]
    assert new[: len(positional)] == positional
    assert [each for each in old if each not in new] == []
    added = [each for each in new if each not in old and not each["kind"].startswith("VAR_")]
    assert [each for each in added if "default" not in each] == []


def test_a_profile_and_its_rows():
    profile = instrumenter.load(stored("version-1-merged"))
    assert isinstance(profile, instrumenter.Profile)
    rows = profile.rows(
        "methods", match="weigh|pack", thread="porter", sort="calls", reverse=True, limit=1
    )
    assert isinstance(rows, list)
    assert [(type(row), row["calls"]) for row in rows] == [(dict, 3)]
    assert rows.why_empty is None
    assert profile.rows(match="absent").why_empty
    assert "pack" in rows._repr_html_()
    assert "plan" in profile._repr_html_()
    assert profile.rows(group_by="package", match="depot")[0]["package"] == "depot"
    assert [row["site"] for row in profile.rows("sites", site=2)] == [2]
    jvm = "{host}:{pid}".format(**profile.recordings[1])
    assert {row["jvm"] for row in profile.rows(jvm=jvm, by_jvm=True)} == {jvm}
    window = profile.rows("gc", from_ns=1_500_000_000, to_ns=1_600_000_000)
    assert 0 < len(window) < len(profile.rows("gc"))


def test_load_names_a_damaged_file(tmp_path):
    shutil.copy(stored("version-1-exact"), tmp_path)
    (tmp_path / "cut.wrench").write_bytes(b"\x1f\x8b")
    with pytest.raises(instrumenter.WrenchError, match=r"cut\.wrench"):
        instrumenter.load(tmp_path)
    profile = instrumenter.load(tmp_path, skip_damaged=True)
    assert calls(profile)[WEIGH] == 25_000
    assert any("cut.wrench" in warning for warning in profile.warnings)


def test_run_takes_every_config_key(tmp_path):
    profile = instrumenter.run(
        "depot.Depot",
        ["400"],
        RELEASE["every_key"],
        classpath=depot().classpath,
        output=tmp_path / "app.wrench",
        jvm_options=["-Da=b"],
        java_home=default_jdk().home,
        check=True,
        stdin=subprocess.DEVNULL,
    )
    released = RELEASE["agent_flags"]["every key"]
    (recording,) = profile.recordings
    assert {key: recording["config"][key] for key in released["config"]} == released["config"]
    assert {"-Xmx64m", "-Da=b"} <= {*recording["jvm"]["arguments"]}
    assert calls(profile) == calls(instrumenter.load(tmp_path / "app.wrench")) == released["calls"]


def test_a_failed_application_has_its_exit_code():
    options = {"classpath": depot().classpath, "mode": "off", "stderr": subprocess.DEVNULL}
    with pytest.raises(instrumenter.ApplicationFailed) as failure:
        instrumenter.run("depot.Depot", ["no number"], check=True, **options)
    assert isinstance(failure.value, instrumenter.WrenchError)
    assert failure.value.exit_code == 1


def test_a_session():
    heard = []
    with (
        surface.waiting_depot(400) as (pid, work),
        instrumenter.attach(pid, mode="count", progress=heard.append) as session,
    ):
        assert isinstance(session, instrumenter.Session)
        assert (session.pid, session.is_recording) == (pid, True)
        session.clear()
        work()
        for profile in (session.snapshot(), session.profile, session.cut()):
            assert calls(profile)[WEIGH] == 500
        matches = session.matches({"include": r"depot\.Depot\$Dock"})
        assert (matches.classes, matches.names) == tuple(matches) == (1, ["depot.Depot$Dock"])
        ended = session.reconfigure(mode="off")
        assert (ended.recordings[0]["config"]["mode"], calls(ended)) == ("count", {})
        session.stop()
        assert not session.is_recording
        (final,) = session.detach().recordings
    assert (final["state"], final["config"]["mode"]) == ("final", "off")
    assert session.profile.recordings[0]["id"] == final["id"]
    assert {step.rewriting for step in heard} == {True, False}
    assert all(0 <= step.done <= step.total for step in heard)


def test_record_and_spark_refuse_mistakes_with_a_wrench_error(tmp_path):
    from instrumenter.spark import profiled_session

    with pytest.raises(instrumenter.WrenchError, match="startJVM"):
        instrumenter.record(include=r"depot\..*")
    with pytest.raises(instrumenter.WrenchError, match=r"builder|pyspark"):
        profiled_session("local[2]", tmp_path)
