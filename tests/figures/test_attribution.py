"""Whatever the samples say, self times add up to what was measured."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instrumenter import model
from instrumenter.analysis.query import Query
from instrumenter.profile import Profile
from instrumenter.views.selection import select
from tests.figures.conftest import MS, self_total
from tests.views.builder import Builder, bucket_of, named

MAIN = "a.Main.main"
HOT = ["a.Hot.f", "a.Hot.g", "a.Hot.h"]


def hot_profile(wall, cpu, samples, count=1, counter_ns=None):
    """`main` took `wall` and `cpu`, hot calls included; samples are (path, wall, cpu)."""
    builder = Builder("adaptive", duration_ns=10**13, probes={"counted_call_ns": counter_ns})
    data, thread = builder.data, builder.thread("main")
    main = thread, builder.method(MAIN)
    data.tallies.append(model.Tally(*main, 1, 0, 1, wall, cpu))
    data.sites.append(model.Site(*main, builder.stack(MAIN), 1, wall, cpu, 0, 0, wall, cpu))
    data.tallies += [model.Tally(thread, builder.method(name), 10**6, 0) for name in HOT]
    by_stack = {builder.stack(path): times for path, *times in samples}
    data.samples += [
        model.Sample(thread, stack, count, *times) for stack, times in by_stack.items()
    ]
    return Profile(data, "hot.wrench")


_TIMES = st.tuples(st.integers(1, 10**10), st.integers(0, 100)).map(
    lambda pair: (pair[0], pair[0] * pair[1] // 100)
)
_PATHS = st.tuples(
    st.sampled_from([MAIN, "[truncated] a.Hot.f"]),
    st.lists(st.sampled_from([*HOT, "-x.Lib.run"]), max_size=4),
).map(lambda parts: " ".join([parts[0], *parts[1]]))


@given(_TIMES, st.lists(st.tuples(_PATHS, _TIMES), max_size=8))
def test_self_times_add_up(measured, samples):
    profile = hot_profile(*measured, [(path, *times) for path, times in samples])
    assert self_total(profile.rows(group_by="class")) == measured[0]
    for view in ("methods", "tree"):
        rows = profile.rows(view)
        assert (self_total(rows), self_total(rows, "self_cpu_ns")) == measured
        for row in rows:
            assert 0 <= (row["self_cpu_ns"] or 0) <= (row["self_wall_ns"] or 0)
            assert (row["self_wall_ns"] or 0) <= (row["wall_ns"] or 0) <= measured[0]


def test_a_loop_that_samples_show_to_be_mostly_probe_loses_that_time():
    sample = (f"{MAIN} a.Hot.f", 500 * MS, 500 * MS, 400 * MS, 300 * MS)
    rows = hot_profile(500 * MS, 500 * MS, [sample], count=100, counter_ns=100).rows()
    main = named(rows)["a.Main.main()"]
    assert main["wall_ns"] == self_total(rows) == 125 * MS
    assert "wall_ns" in main["estimated_fields"]
    assert "mostly-probe" in main["cautions"]


def test_a_hot_methods_median_cannot_exceed_twice_its_mean():
    profile = hot_profile(500 * MS, 500 * MS, [(f"{MAIN} a.Hot.f", 450 * MS, 450 * MS)])
    method = profile.method_names.index("a.Hot.f()")
    profile.data.latencies.append(model.Latency(0, method, 3, 9000, [bucket_of(9000), 10**6]))
    row = named(profile.rows())["a.Hot.f()"]
    assert (row["p50_ns"], row["max_ns"]) == (2 * 550, 9000)


def test_what_samples_miss_is_unattributed_and_not_scaled_up():
    rows = named(
        hot_profile(1000 * MS, 1000 * MS, [(f"{MAIN} a.Hot.f", 300 * MS, 300 * MS)]).rows()
    )
    assert rows["a.Hot.f()"]["self_cpu_ns"] == 300 * MS
    assert rows["[unattributed]"]["self_cpu_ns"] == 700 * MS
    assert rows["a.Hot.g()"]["self_cpu_ns"] is None


def test_samples_of_a_thread_that_waited_for_a_processor_are_scaled_down():
    samples = [(f"{MAIN} a.Hot.f", 750 * MS, 750 * MS), (f"{MAIN} a.Hot.g", 250 * MS, 250 * MS)]
    row = named(hot_profile(1000 * MS, 400 * MS, samples).rows())["a.Hot.f()"]
    assert (row["self_wall_ns"], row["self_cpu_ns"]) == (750 * MS, 300 * MS)


def test_samples_claim_no_more_than_their_part_of_the_threads_cpu_time():
    builder = Builder("sample", duration_ns=10**13)
    data, thread = builder.data, builder.thread("main")
    data.threads[thread] = data.threads[thread]._replace(cpu_ns=980 * MS)
    for path in (MAIN, "[outside]"):
        data.samples.append(model.Sample(thread, builder.stack(path), 250, 1000 * MS, 1000 * MS))
    (row,) = Profile(data, "busy.wrench").rows()
    assert (row["self_wall_ns"], row["self_cpu_ns"]) == (1000 * MS, 500 * MS)


def test_a_counter_costs_what_samples_find_and_not_what_calibration_fears():
    sample = (f"{MAIN} a.Hot.f", 1000 * MS, 1000 * MS, 1000 * MS, 100 * MS)
    rows = named(hot_profile(1000 * MS, 1000 * MS, [sample], count=250, counter_ns=900).rows())
    assert (rows["a.Hot.f()"]["self_cpu_ns"], rows["a.Hot.f()"]["probe_ns"]) == (900 * MS, 100 * MS)
    assert rows["a.Main.main()"]["wall_ns"] == 900 * MS


def test_a_few_early_walks_are_not_passed_off_as_a_stacks_count():
    profile = hot_profile(500 * MS, 500 * MS, [(f"{MAIN} a.Hot.f", 500 * MS, 500 * MS)])
    data, method = profile.data, profile.method_names.index("a.Hot.f()")
    early = model.Site(0, method, data.samples[0].stack, 0, 0, 0, 0, 0, 0, 0, walks=9, weight=2000)
    data.sites.append(early)
    rows = profile.rows("sites", match="Hot.f")
    assert [(len(row["stack"]), row["calls"], row["wall_ns"]) for row in rows] == [
        (2, None, 500 * MS),
        (1, 10**6, None),
    ]
    assert r"include: 'a\.Hot'" in select(profile, "sites", Query()).notes()[0]


@pytest.mark.parametrize(("weight", "cpu"), [(10**6, 4995 * MS), (4000, 200 * MS)])
def test_timed_calls_stand_only_for_the_calls_that_they_were_drawn_from(weight, cpu):
    samples = [(f"{MAIN} a.Hot.f", 200 * MS, 200 * MS), (f"{MAIN} a.Hot.g", 5000 * MS, 5000 * MS)]
    profile = hot_profile(5200 * MS, 5200 * MS, samples)
    data, method = profile.data, profile.method_names.index("a.Hot.f()")
    walked = 1000, weight, 5000 * weight, 5000 * weight
    data.sites.append(model.Site(0, method, data.samples[0].stack, 0, 0, 0, 0, 0, 0, 0, *walked))
    data.latencies.append(model.Latency(0, method, 1000, 5000, [bucket_of(5000), weight]))
    assert named(profile.rows())["a.Hot.f()"]["self_cpu_ns"] == cpu


def test_probes_come_out_of_samples_that_a_crowded_machine_stretched():
    samples = [
        (f"{MAIN} a.Hot.f", *[4000 * MS] * 3, 3000 * MS),
        (f"{MAIN} a.Hot.g", *[4000 * MS] * 3, 0),
    ]
    profile = hot_profile(1000 * MS, 1000 * MS, samples, count=100, counter_ns=100)
    profile.data.threads[0] = profile.data.threads[0]._replace(cpu_ns=980 * MS)
    rows = named(profile.rows())
    assert [rows[f"a.Hot.{name}()"]["self_cpu_ns"] for name in "fg"] == [125 * MS, 500 * MS]


def test_a_timed_call_that_waited_for_a_processor_does_not_shrink_cpu_time():
    profile = hot_profile(9000 * MS, 5000 * MS, [(MAIN, 5000 * MS, 5000 * MS)])
    stack = profile.data.samples[0].stack
    data, method = profile.data, profile.method_names.index("a.Hot.f()")
    walked = 1000, 10**6, 8192 * MS, 4000 * MS
    data.sites.append(model.Site(0, method, stack, 0, 0, 0, 0, 0, 0, 0, *walked))
    buckets = [bucket_of(4096), 999_000, bucket_of(2**22), 1000]
    data.latencies.append(model.Latency(0, method, 1000, 2**22, buckets))
    assert named(profile.rows())["a.Hot.f()"]["self_cpu_ns"] == 3996 * MS
