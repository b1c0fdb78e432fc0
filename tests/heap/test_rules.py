"""The leak rule and the folding of chains, on series and paths whose meaning is known."""

import dataclasses

import pytest

from instrumenter.analysis.findings.heap_remarks import cannot_tell, too_sparse
from instrumenter.analysis.heap.holders import folded
from instrumenter.model import AllocationSample
from instrumenter.model.heap import Census
from instrumenter.profile import Profile
from instrumenter.storage.checks import to_data

MB = 1_000_000
SAMPLE_BYTES = 200_000


def recorded(megabytes, whole, ages=None, seconds=1.0, last="collection", rest=20, lag=0):
    """One site, with a census every so many seconds. `whole` lists the censuses that are."""
    censuses = [
        [0, round((at + 1) * seconds * 1e9), (size + rest) * MB, at in whole, "collection"]
        for at, size in enumerate(megabytes)
    ]
    censuses[-1][-1] = last
    censuses = [[*row, row[1] + round(lag * 1e9)] for row in censuses]
    steps = [
        n for at, mb in enumerate(megabytes) for n in (at, mb * MB, mb, mb * MB // SAMPLE_BYTES)
    ]
    by_age = ages and [max(whole), *(each * MB for each in ages)]
    tables = {
        "classes": (["name"], [["[B"]]),
        "frames": (["class", "name", "file", "line"], [["a.Shop", "keep", "Shop.java", 7]]),
        "stacks": (["parent", "frame"], [[None, 0]]),
        "censuses": (list(Census._fields), censuses),
        "heap": (["recording", "time_ns", "bytes", "whole"], [row[:4] for row in censuses]),
        "holders": (
            ["recording", "class_ref", "stack", "root", "links", "time_ns", "count"],
            [[0, 0, 0, "", ["static a.Shop#ALL", "a.Bag#<b>"], 0, 1]],
        ),
        "survivors": (
            ["recording", "class_ref", "stack", "steps", "ages"],
            [[0, 0, 0, steps, by_age]],
        ),
    }
    recording = {
        "duration_ns": censuses[-1][1],
        "jvm": {"max_heap_bytes": 1320 * MB},
        "heap": {"source": "async-profiler"},
    }
    shaped = {name: {"columns": columns, "rows": rows} for name, (columns, rows) in tables.items()}
    return Profile(to_data({"version": 2, "recordings": [recording], "tables": shaped}))


def verdict(profile):
    if any(row["kind"] == "leak" for row in profile.rows("findings")):
        return "leak"
    return "cannot tell" if cannot_tell(profile) else "none"


RISING = list(range(10, 110, 10))


@pytest.mark.parametrize(
    ("expected", "profile"),
    [
        ("leak", recorded(RISING, [9])),
        ("leak", recorded([0, 0, 0, 0, 10, 20, 30, 40, 50, 60], [9])),
        ("leak", recorded([*RISING, 0], [7, 10], last="exit")),
        # The line's garbage in the old generation hides the trend, but the living are of all ages.
        ("leak", recorded([50, 100, 150, 200, 250, 300, 350, 80], [7], [20, 20, 20, 20])),
        ("leak", recorded([80], [0], [20, 20, 20, 20], seconds=5)),
        # Too few censuses for a trend, and a long start-up or a rising pace.
        ("leak", recorded([20, 60], [0, 1], [0, 20, 20, 20], seconds=5)),
        ("none", recorded([60, 60], [0, 1], [0, 20, 20, 20], seconds=5)),
        ("leak", recorded([10, 60], [0, 1], [2, 8, 15, 35], seconds=5)),
        ("none", recorded([60, 60], [0, 1], [2, 8, 15, 35], seconds=5)),
        ("none", recorded([50, 60], [0, 1], [20, 30, 10, 0], seconds=5)),
        ("cannot tell", recorded([60], [0], [0, 20, 20, 20], seconds=5)),
        # A cache whose evicted entries lay in the old generation.
        ("none", recorded([*RISING[:-1], 20], [9], [0, 0, 0, 20])),
        ("none", recorded([10, 20, 30, 40, 50, 60, 60, 60, 60, 60], [9], [25, 25, 10, 0])),
        ("none", recorded([10, 10, 10, 10, 9, 10, 11, 11, 12, 12], range(10))),
        # A cache whose samples happen to be few in mid-run and many at the end; a queue that grows.
        ("none", recorded([4, 12, 13, 12, 8, 9, 11, 12, 14, 16], range(10), [0, 0, 0, 16])),
        ("leak", recorded(RISING, range(10), [0, 0, 0, 100])),
        # The same two, where each census was looked at late and so missed what was evicted since.
        ("none", recorded([2, 7, 7, 7, 7, 9, 11, 13, 15, 17], range(10), [0, 0, 0, 17], lag=0.9)),
        ("leak", recorded(RISING, range(10), [0, 0, 50, 50], lag=0.9)),
        ("none", recorded([80], [0], [10, 10, 20, 40], seconds=5)),
        ("cannot tell", recorded(RISING, [])),
        ("cannot tell", recorded(RISING, [1])),
        ("cannot tell", recorded(RISING, [9], [25, 25, 25, 25], seconds=0.1)),
        ("cannot tell", recorded([50], [])),
    ],
)
def test_only_growth_that_lasts_and_is_confirmed_is_a_leak(expected, profile):
    assert verdict(profile) == expected


def test_a_run_that_is_too_short_says_so():
    assert (
        "too short to tell a leak from garbage" in recorded(RISING, []).rows("findings").why_empty
    )
    assert "too short to tell whether" in recorded([50], []).rows("findings").why_empty


def test_sparse_samples_say_what_they_cannot_show():
    data = recorded([10] * 10, [9]).data
    for each, says in ((MB, False), (10 * MB, True)):
        samples = [AllocationSample(thread=0, class_ref=0, stack=0, count=9, bytes=9 * each)]
        profile = Profile(dataclasses.replace(data, allocation_samples=samples))
        assert any("less than ~160 MB" in text for text in too_sparse(profile)) == says


def test_survivors_are_never_more_than_the_heap_held():
    (row,) = recorded([60, 120], [0, 1], rest=-30).rows("survivors")
    assert (row["bytes"], row["count"], row["growth_bytes"]) == (90 * MB, 90, 45 * MB)


def test_a_leak_has_its_line_its_rate_and_the_time_left():
    (finding,) = recorded(RISING, [9]).rows("findings")
    assert finding["headline"] == (
        "Shop.keep (Shop.java:7) leaks ~10.0 MB a second, which fills the heap of 1.32 GB in "
        "~2 minutes."
    )


@pytest.mark.parametrize(
    ("links", "chain"),
    [
        (
            "a.Loader#classes|static a.Shop#SEEN|java.util.HashSet#map|java.util.HashMap#table|"
            "[Ljava.util.HashMap$Node;|java.util.HashMap$Node#key|a.Item#name",
            "a.Shop.SEEN|java.util.HashSet|a.Item.name",
        ),
        (
            "static a.Shop#BY_DAY|a.Shop$1#table|[Ljava.util.HashMap$Node;|"
            "java.util.LinkedHashMap$Entry#value|java.util.ArrayList#elementData|[Ljava.lang.Object;",
            "a.Shop.BY_DAY|a.Shop$1|java.util.ArrayList",
        ),
        ("a.Job#parts|[La.Part;", "[stack variable]|a.Job.parts|a.Part[]"),
    ],
)
def test_a_chain_starts_at_its_static_field_and_hides_the_insides_of_collections(links, chain):
    assert folded("Stack Variable", links.split("|")) == chain.split("|")
