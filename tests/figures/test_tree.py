"""The tree of time, on profiles built by hand."""

from hypothesis import given
from hypothesis import strategies as st

from instrumenter import model
from instrumenter.analysis.query import FRAMES, Query
from instrumenter.profile import Profile
from instrumenter.views.selection import select
from tests.figures.conftest import MS, self_total
from tests.views.builder import Builder, bucket_of, named

MAIN = "a.Main.main"
HOT = ["a.Hot.f", "a.Hot.g", "b.Hot.h"]


def add_thread(builder, name, wall, cpu, samples):
    """`main` took `wall` and `cpu`, hot calls included. A sample is a path and its three times."""
    data, thread = builder.data, builder.thread(name)
    main = thread, builder.method(MAIN)
    data.tallies.append(model.Tally(*main, 1, 0, 1, wall, cpu))
    data.sites.append(model.Site(*main, builder.stack(MAIN), 1, wall, cpu, 0, 0, wall, cpu))
    data.tallies += [model.Tally(thread, builder.method(name), 10**6, 0) for name in HOT]
    by_stack = {builder.stack(path): times for path, *times in samples}
    data.samples += [model.Sample(thread, stack, 30, *times) for stack, times in by_stack.items()]


def hot_profile(wall, cpu, samples, source="async-profiler"):
    builder = Builder("adaptive", duration_ns=10**13, sampling={"source": source})
    add_thread(builder, "main", wall, cpu, samples)
    return Profile(builder.data, "hot.wrench")


_NANOS = st.integers(0, 10**10)
_CLOCKS = st.tuples(st.integers(1, 10**10), st.integers(0, 100)).map(
    lambda pair: (pair[0], pair[0] * pair[1] // 100)
)
_PATHS = st.tuples(
    st.sampled_from([MAIN, "[truncated] a.Hot.f"]),
    st.lists(st.sampled_from([*HOT, "-x.Lib.run", "-x.$Proxy1.f", "-x.Lib.f"]), max_size=5),
    st.sampled_from(["", "[wrench]", "[gc]"]),
).map(lambda parts: " ".join([parts[0], *parts[1], parts[2]]))
_THREADS = st.tuples(_CLOCKS, st.lists(st.tuples(_PATHS, _NANOS, _NANOS, _NANOS), max_size=6))


@given(st.lists(_THREADS, min_size=1, max_size=3), st.sampled_from(["async-profiler", "jfr"]))
def test_each_threads_self_times_add_up_to_its_total_under_every_filter(threads, source):
    builder = Builder("adaptive", duration_ns=10**13, sampling={"source": source})
    for number, (clocks, samples) in enumerate(threads):
        add_thread(builder, f"t{number}", *clocks, samples)
    profile = Profile(builder.data, "generated.wrench")
    views = [("lines", {})]
    for frames in FRAMES:
        views += [("tree", {"frames": frames})]
        views += [("methods", {"frames": frames, "group_by": by}) for by in (None, "package")]
    for number, (clocks, _) in enumerate(threads):
        markers = profile.rows(thread=f"t{number}", match=r"^\[")
        for view, options in views:
            rows = profile.rows(view, thread=f"t{number}", **options)
            rows = rows + markers if view == "lines" else rows
            assert (self_total(rows), self_total(rows, "self_cpu_ns")) == clocks, (view, options)
            for row in rows:
                own = row["self_wall_ns"] or 0
                assert 0 <= (row["self_cpu_ns"] or 0) <= own
                assert own <= (row.get("wall_ns", own) or 0) <= clocks[0]


_MEASURED = [MAIN, "a.Slow.f", "a.Slow.g"]
_CUT_PATHS = st.lists(st.sampled_from([*_MEASURED, "-x.Lib.run"]), min_size=1, max_size=3)


@given(st.lists(st.tuples(_CUT_PATHS, _NANOS, _NANOS, _NANOS), min_size=1, max_size=4))
def test_a_sample_that_lost_its_callers_changes_no_measured_time(samples):
    def rows(samples):
        builder = Builder("adaptive", sampling={"source": "async-profiler"})
        builder.call(MAIN, wall=9 * MS, cpu=MS).call(f"{MAIN} a.Slow.f", wall=7 * MS, cpu=2 * MS)
        builder.call(f"{MAIN} a.Slow.f a.Slow.g", wall=5 * MS, cpu=3 * MS)
        data = builder.data
        data.threads[0] = data.threads[0]._replace(wall_ns=90 * MS, cpu_ns=50 * MS)
        by_stack = {builder.stack(" ".join(["[truncated]", *p])): times for p, *times in samples}
        data.samples += [model.Sample(0, stack, 1, *times) for stack, times in by_stack.items()]
        fields = "method", "self_wall_ns", "self_cpu_ns", "wall_ns", "cpu_ns", "estimated"
        return [[row[field] for field in fields] for row in builder.profile().rows()]

    assert rows(samples) == rows([])


def test_clocks_give_the_total_and_samples_the_proportions():
    samples = [(f"{MAIN} a.Hot.f", 30, 30, 0), (f"{MAIN} a.Hot.g", 10, 10, 5)]
    rows = named(hot_profile(1000 * MS, 400 * MS, samples).rows())
    times = [
        (rows[f"a.Hot.{n}()"]["self_wall_ns"], rows[f"a.Hot.{n}()"]["self_cpu_ns"]) for n in "fg"
    ]
    assert times == [(300 * MS, 300 * MS), (700 * MS, 100 * MS)]
    assert "wall_ns" not in rows["a.Main.main()"]["estimated_fields"]


def test_time_ready_to_run_is_a_wait_for_a_core():
    profile = hot_profile(900 * MS, 300 * MS, [(f"{MAIN} a.Hot.f", 300 * MS, 900 * MS, 0)])
    assert named(profile.rows())["a.Hot.f()"]["self_wall_ns"] == 900 * MS
    assert named(profile.rows(frames="all"))["[waiting for a core]"]["self_wall_ns"] == 600 * MS


def test_what_the_flight_recorder_misses_is_unattributed_and_not_scaled_up():
    samples = [(f"{MAIN} a.Hot.f", 300 * MS, 0, 0)]
    rows = named(hot_profile(1000 * MS, 1000 * MS, samples, "jfr").rows())
    assert rows["a.Hot.f()"]["self_cpu_ns"] == 300 * MS
    assert rows["[unattributed]"]["self_cpu_ns"] == 700 * MS
    assert rows["a.Hot.g()"]["self_cpu_ns"] is None


def test_a_span_with_no_sample_does_not_go_to_the_caller():
    rows = named(hot_profile(5 * MS, 5 * MS, []).rows())
    assert rows["[unattributed]"]["self_wall_ns"] == 5 * MS
    assert rows["a.Main.main()"]["self_wall_ns"] == 0


def test_probes_have_a_row_and_a_total_that_is_mostly_theirs_is_marked():
    samples = [(f"{MAIN} a.Hot.f", 1, 1, 0), (f"{MAIN} [wrench]", 3, 3, 0)]
    profile = hot_profile(400 * MS, 400 * MS, samples)
    rows = named(profile.rows())
    assert rows["[wrench]"]["self_wall_ns"] == rows["a.Main.main()"]["probe_ns"] == 300 * MS
    assert "mostly-probe" in rows["a.Main.main()"]["cautions"]
    assert sum(row["wall_percent"] for row in profile.rows("lines")) == 25
    assert any("mode: sample" in note for note in select(profile, "methods", Query()).notes())


def test_a_wait_for_work_does_not_top_the_table():
    idle = f"{MAIN} a.Hot.f -java.util.concurrent.LinkedBlockingQueue.take"
    profile = hot_profile(1000 * MS, 100 * MS, [(idle, 0, 0, 9), (f"{MAIN} a.Hot.g", 1, 1, 0)])
    first, *_ = rows = profile.rows()
    assert (first["method"], first["wall_percent"]) == ("a.Hot.g()", 100)
    assert named(rows)["a.Hot.f()"]["idle_ns"] == 900 * MS


def test_times_of_several_threads_say_that_they_are_sums():
    builder = Builder().call(MAIN, wall=MS).call("a.Hot.f", wall=9 * MS, thread="worker")
    for view in ("methods", "tree", "sites", "lines"):
        notes = select(builder.profile(), view, Query()).notes()
        assert any("summed over 2 threads" in note for note in notes), view


def test_a_hot_methods_median_cannot_exceed_twice_its_mean():
    profile = hot_profile(450 * MS, 450 * MS, [(f"{MAIN} a.Hot.f", 1, 1, 0)])
    method = profile.method_names.index("a.Hot.f()")
    profile.data.latencies.append(model.Latency(0, method, 3, 9000, [bucket_of(9000), 10**6]))
    row = named(profile.rows())["a.Hot.f()"]
    assert (row["p50_ns"], row["max_ns"]) == (2 * 500, 9000)


def test_a_few_early_walks_are_not_passed_off_as_a_stacks_count():
    profile = hot_profile(500 * MS, 500 * MS, [(f"{MAIN} a.Hot.f", 1, 1, 0)])
    data, method = profile.data, profile.method_names.index("a.Hot.f()")
    early = model.Site(0, method, data.samples[0].stack, 0, 0, 0, 0, 0, 0, 0, walks=9, weight=2000)
    data.sites.append(early)
    rows = profile.rows("sites", match="Hot.f")
    assert [(len(row["stack"]), row["calls"], row["wall_ns"]) for row in rows] == [
        (2, None, 500 * MS),
        (1, 10**6, None),
    ]
    assert r"include: 'a\.Hot'" in select(profile, "sites", Query()).notes()[-1]
