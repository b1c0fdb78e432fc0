"""`instrumenter.attach` and `instrumenter.record` on real JVMs."""

import json
import os
import stat
import sys

import pytest

import instrumenter
from instrumenter.recording.agent_jar import agent_jar
from tests.attach.targets import DESK, SELL, calls, desk_program, server
from tests.support import agent_errors, all_jdks, compile_program, eventually, make_jar
from tests.support.commands import execute

HOLD = "com.example.desk.Desk.holdUntilReleased()"


@pytest.fixture(scope="module")
def desk():
    with server() as started:
        yield started


@pytest.fixture(scope="module")
def reflection():
    with server() as untouched:
        return untouched.ask("reflect")


def test_a_session_counts_exactly_and_leaves_the_jvm_as_it_was(jdk, reflection):
    assert "final int quantity" in reflection
    silence = ["-XX:+EnableDynamicAgentLoading"]
    with server(*silence, jdk=jdk) as desk:
        with instrumenter.attach(desk.pid) as session:
            desk.ask("sell 5")
            session.clear()
            assert desk.ask("late") == "42"
            assert desk.ask("reflect") == reflection
            desk.ask("sell 3000")
            assert calls(session.snapshot())[SELL] == 3000
            desk.ask("sell 4")
        desk.ask("sell 9")
        counts = calls(session.profile)
        assert counts[SELL] == 3004
        assert counts["com.example.desk.Desk$Late.answer(int)"] == 1
        assert not any(".main(" in method for method in counts)
        (made,) = session.profile.rows("allocations", match="Till")
        assert made["count"] == 3004
        (recording,) = session.profile.recordings
        assert (recording["origin"], recording["state"]) == ("attach", "final")
        assert recording["config"]["include_chosen"]
        assert {"running-methods", "inexact-samples"} <= {n["kind"] for n in recording["notes"]}
        assert desk.ask("reflect") == reflection
        eventually(lambda: desk.ask("agent-threads") == "[]")
        assert not os.path.exists(session.mailbox.agent_folder)
        assert desk.finish() == ""


def test_bare_counters_start_afresh_in_each_window_and_each_session(desk):
    for _ in range(2):
        with instrumenter.attach(desk.pid, include=DESK, mode="count") as session:
            for sales in (5000, 700, 3):
                desk.ask(f"sell {sales}")
                desk.ask(f"delegate {2 * sales}")
                profile = session.cut()
                (sell,) = profile.rows(match=r"Till\.sell")
                assert sell["threads"] == {"main": sales, "assistant": 2 * sales}
                assert len(profile.data.threads) == 2


def test_each_config_gets_its_own_recording(desk):
    with instrumenter.attach(desk.pid, include=DESK, mode="count") as session:
        desk.ask("sell 2")
        narrow = {"match": "method", "include": r".*\.Till\.tax", "mode": "exact"}
        assert calls(session.reconfigure(narrow))[SELL] == 2
        desk.ask("sell 3")
        with pytest.raises(instrumenter.WrenchError, match="is no Java regex"):
            session.reconfigure(include="(")
        desk.ask("sell 1")
        tax = "com.example.desk.Till.tax(long)"
        assert calls(session.reconfigure(narrow | {"gc": False})) == {tax: 4}
        desk.ask("sell 5")
        assert calls(session.cut()) == {tax: 5}
        for mode in ("sample", "off"):
            session.reconfigure(mode=mode)
            desk.ask("sell 1")
            assert calls(session.snapshot()) == {}
            assert session.snapshot().modes == {mode}
        assert session.matches({"include": r".*\.Till"}) == (1, ["com.example.desk.Till"])
        session.stop()
        assert not session.is_recording
        with pytest.raises(instrumenter.WrenchError, match="has stopped"):
            session.clear()
        session.reconfigure({"include": DESK, "mode": "count"})
        desk.ask("sell 6")
    assert calls(session.profile)[SELL] == 6
    with pytest.raises(instrumenter.WrenchError, match="has ended"):
        session.clear()


def test_an_exit_from_an_earlier_recording_is_ignored(desk):
    with instrumenter.attach(desk.pid, include=DESK, mode="exact") as first:
        desk.ask("hold")
    assert calls(first.profile)[HOLD] == 1
    with instrumenter.attach(desk.pid, include=DESK, mode="exact") as second:
        assert desk.ask("release") == "released"
        assert HOLD not in calls(second.snapshot())
        desk.ask("hold-briefly")
    (row,) = second.profile.rows("methods", match="holdUntilReleased")
    assert (row["calls"], row["threads"]) == (1, {"main": 1})


def test_a_second_attach_is_refused_and_the_folder_is_private(desk):
    with instrumenter.attach(desk.pid, include=DESK, mode="count") as session:
        assert stat.S_IMODE(os.stat(session.mailbox.agent_folder).st_mode) == 0o700
        desk.ask("sell 1")
        with pytest.raises(instrumenter.WrenchError, match=f"another wrench.*{os.getpid()}"):
            instrumenter.attach(desk.pid)
        desk.ask("sell 1")
    assert calls(session.profile)[SELL] == 2


def test_a_class_that_the_jvm_refuses_costs_only_itself(tmp_path):
    manifest = {"Premain-Class": "com.example.desk.Spoiler", "Can-Retransform-Classes": "true"}
    spoiler = make_jar(tmp_path / "spoiler.jar", manifest=manifest)
    with server(f"-javaagent:{spoiler}=com.example.desk.Till") as desk:
        desk.ask("late")
        with instrumenter.attach(desk.pid, include=DESK, mode="count") as session:
            desk.ask("late")
            assert desk.ask("sell 1") == "5"
    assert calls(session.profile)["com.example.desk.Desk$Late.answer(int)"] == 1
    (row,) = session.profile.rows("instrumented", match="Till.sell")
    assert row["status"] == "skipped" and "the JVM refused" in row["reason"]
    assert any("Till is not profiled" in warning for warning in session.profile.warnings)


def test_it_coexists_with_an_agent_from_launch_and_outlives_the_jvm(tmp_path):
    path = tmp_path / "whole.wrench"
    with server(f"-javaagent:{agent_jar()}=output={path},mode=count") as desk:
        desk.ask("sell 1")
        with instrumenter.attach(desk.pid, mode="count") as first:
            desk.ask("sell 20")
        desk.ask("sell 300")
        with instrumenter.attach(desk.pid, mode="count") as second:
            desk.ask("sell 4000")
            assert desk.finish() == ""
    assert calls(first.profile)[SELL] == 20
    assert calls(second.profile)[SELL] == 4000
    assert second.profile.recordings[0]["state"] == "final"
    assert calls(instrumenter.load(path))[SELL] == 4322
    assert agent_errors(path) == []


def test_records_with_type_annotations_stay_whole():
    program = compile_program("attach_records", "com.example.Records", release=17)
    with server("-XX:+EnableDynamicAgentLoading", jdk=all_jdks()[-1], program=program) as records:
        with instrumenter.attach(records.pid, include=r"com\.example\..*", mode="count") as session:
            answer = records.ask("x")
            assert 'Checked("d")' in answer
            for include in (r".*(toString|name)", r".*<init>", r"com\..*"):
                session.reconfigure({"match": "method", "include": include, "mode": "count"})
                assert records.ask("x") == answer
        assert records.ask("x") == answer
    assert calls(session.profile)["com.example.Records$Plain.name()"] == 1
    (row,) = session.profile.rows("instrumented", match="Early.name")
    assert row["status"] == "skipped" and "type annotations" in row["reason"]


RECORDING_SCRIPT = r"""
import json, sys, jpype, instrumenter

def refusal(**options):
    try:
        instrumenter.record(**options)
    except instrumenter.WrenchError as error:
        return str(error)

results = [refusal()]
jpype.startJVM(classpath=[sys.argv[1]])
results.append(refusal())
items = jpype.JClass("java.util.ArrayDeque")()
for count in (7, 11):
    with instrumenter.record(include=r"java\.util\.ArrayDeque", mode="exact") as session:
        for item in range(count):
            items.push("item")
    (row,) = session.profile.rows("sites", match="push")
    results.append([row["calls"], len(row["stack"]), session.profile.recordings[0]["errors"]])
print(json.dumps(results))
"""


def test_record_profiles_the_jvm_of_its_own_process():
    result = execute([sys.executable, "-c", RECORDING_SCRIPT, desk_program().classpath[0]])
    no_jvm, no_include, *counts = json.loads(result.stdout)
    assert "jpype.startJVM()" in no_jvm
    assert "`include`" in no_include
    assert counts == [[7, 1, []], [11, 1, []]]
