"""Flight recordings that the JDKs and async-profiler write, as input."""

import functools
import json
import random

import pytest

import instrumenter
from tests.support import ROOT, all_jdks, compile_program, default_jdk, java, wrench
from tests.support.async_profiler import async_profiler_library
from tests.support.cache import scratch_folder

MS = 1_000_000
HOLD_AND_COOL = 1700 * MS
WRITERS = [8, *(jdk.major for jdk in all_jdks()), "async-profiler"]


@functools.cache
def recorded(program, jdk, by_async_profiler=False, words=("heat", "hold", "mould", "cool")):
    path = scratch_folder() / "kiln.jfr"
    flag = f"-XX:StartFlightRecording=settings=profile,filename={path}"
    if jdk.major >= 17:  # the throttle would drop the end of a burst
        flag += ",jdk.ObjectAllocationSample#throttle=off"
    if by_async_profiler:
        options = f"start,event=itimer,wall=20ms,alloc,lock=1ms,jfr,file={path}"
        flag = f"-agentpath:{async_profiler_library()}={options}"
    exact = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
    java(flag, *exact, *program.java_arguments, *words, jdk=jdk, env={"KILN_KEY": "hunter2"})
    return path


@pytest.fixture(scope="module", params=WRITERS)
def writer(request):
    return request.param


@pytest.fixture(scope="module")
def profile(writer, kiln, request):
    jdks = {jdk.major: jdk for jdk in all_jdks()}
    jdk = request.getfixturevalue("java_8") if writer == 8 else jdks.get(writer, default_jdk())
    return instrumenter.load(recorded(kiln, jdk, writer == "async-profiler"))


@pytest.fixture(scope="module")
def path(kiln):
    return recorded(kiln, default_jdk(), False)


def test_samples_give_times_and_no_counts(profile):
    (heat,) = profile.rows(match="heat")
    assert (heat["calls"], heat["estimated"], list(heat["threads"])) == (None, True, ["main"])
    # On a crowded machine the recorder skips samples, and takes a wait for a core for CPU time.
    assert 0 < heat["cpu_ns"] < profile.recordings[0]["duration_ns"] - HOLD_AND_COOL
    assert profile.warnings == []


def test_the_slow_line_has_the_most_cpu_time(profile):
    source = ROOT / "tests" / "programs" / "flight"
    row = profile.rows("lines", match="heat", source=source, sort="self_cpu_ns")[0]
    assert row["source"].endswith("// the slow line")


def test_allocations(profile):
    (bricks,) = profile.rows("allocations", match="Brick")
    assert bricks["bytes"] == pytest.approx(3_000_000 * 64, rel=0.6)
    assert bricks["estimated"]


def test_a_thread_named_like_the_recorders_or_wrenchs_is_shown():
    names = ("JFR importer", "wrench-monitor")
    namesakes = compile_program("monitors", "com.example.Namesakes")
    profile = instrumenter.load(recorded(namesakes, default_jdk(), words=names))
    shown = {row["name"] for row in profile.rows("threads")}
    assert {name for name in shown if name.startswith(("JFR", "wrench"))} == set(names)


def test_locks_and_threads(profile):
    (wait,) = profile.rows("blocks", match="Door")
    assert wait["thread"] == "porter"
    assert wait["wait_ns"] > 1100 * MS
    assert {"main", "porter"} <= {row["name"] for row in profile.rows("threads")}


def test_collections_show_or_their_absence_is_explained(profile, writer):
    rows = profile.rows("gc")
    if writer == "async-profiler":
        assert "--jfrsync" in rows.why_empty
    else:
        assert sum(row["collections"] for row in rows) >= 1


def test_a_window_has_only_its_methods(profile):
    (wait,) = profile.rows("blocks", match="Door")
    later = profile.between(wait["time_ns"] + wait["wait_ns"])
    assert later.rows(match="cool")
    assert not later.rows(match="heat")


def test_diff_and_merge_take_recordings(kiln, path, tmp_path):
    cooler = recorded(kiln, default_jdk(), False, ("cool",))
    rows = json.loads(wrench("diff", path, cooler, "-m", "heat", "-f", "json").stdout)
    assert [row["change"] for row in rows] == ["vanished"]
    wrench(
        "merge", path, cooler, ROOT / "tests/formats/version-1.wrench", "-o", tmp_path / "m.wrench"
    )
    merged = instrumenter.load(tmp_path / "m.wrench")
    assert len(merged.rows("jvms")) == 3
    assert "hunter2" not in repr(merged.data)


def test_include_chooses_the_methods_of_a_recording_only(path):
    jdk_only = instrumenter.load(path, include=r"java\.lang\.Thread")
    assert not jdk_only.rows(match="Kiln")
    assert jdk_only.rows(match="sleep")
    refused = wrench(
        "report", ROOT / "tests/formats/version-1.wrench", "--include", "a", exit_code=2
    )
    assert "--match" in refused.stderr


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:40], "is truncated"),
        (lambda data: data[:-100], "is truncated"),
        (lambda data: b"<html>" + data, "is not a flight recording"),
        (lambda data: data + data, "same chunk twice"),
        (lambda data: data[:68] + random.Random(1).randbytes(len(data) - 68), "is a damaged"),
    ],
    ids=["empty", "header", "cut", "foreign", "doubled", "noise"],
)
def test_a_bad_file_gets_one_message_that_names_it(path, spoil, message, tmp_path):
    (tmp_path / "bad.jfr").write_bytes(spoil(path.read_bytes()))
    said = " ".join(wrench("report", "bad.jfr", cwd=tmp_path, exit_code=2).stderr.split())
    assert "bad.jfr" in said
    assert message in said
