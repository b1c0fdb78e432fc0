"""Collections against the JVM's own totals."""

import pytest

from tests.support import all_jdks, default_jdk, profile

MS = 1_000_000


def assert_totals_are_the_jvms(run):
    totals = [line.split(":") for line in run.stdout.splitlines()]
    assert sum(int(count) for _, count, _ in totals) >= 10
    for collector, count, millis in totals:
        rows = [row for row in run.rows("gc") if row["collector"] == collector]
        assert sum(row["collections"] for row in rows) == int(count)
        assert sum(row["gc_ns"] for row in rows) == int(millis) * MS
        assert {row["kind"] for row in rows} == {"concurrent" if "Cycles" in collector else "pause"}
        ends = [row["time_ns"] + row["interval_ns"] for row in rows]
        assert [row["time_ns"] for row in rows] == [0, *ends[:-1]]
        for row in rows:
            assert 0 < row["heap_used_bytes"] <= 512 << 20
            if row["kind"] == "pause" and row["collections"]:
                assert row["gc_ns"] // row["collections"] <= row["max_pause_ns"] <= row["gc_ns"]
            else:
                assert row["max_pause_ns"] is None


@pytest.mark.parametrize("collector", ["G1", "Parallel", "Serial", "Z"])
def test_each_collector(program, collector):
    # ZGC is experimental in 11, and reports no pauses there.
    jdk = max(all_jdks(), key=lambda each: each.major) if collector == "Z" else default_jdk()
    if jdk.major < 17 and collector == "Z":
        pytest.skip("needs JDK 17")
    # The heap is large enough that no collection comes before the recording starts.
    options = [f"-XX:+Use{collector}GC", "-Xmx512m"]
    options += ["-XX:-ZProactive"] if collector == "Z" else ["-Xmn32m"]
    config = {"mode": "off", "threads": False, "locks": "off", "gc": "50ms"}
    run = profile(program("Garbage"), config=config, jdk=jdk, jvm_options=options, verify=False)
    assert_totals_are_the_jvms(run)
