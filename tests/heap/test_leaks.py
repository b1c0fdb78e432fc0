"""Four leaks and their mended twins, on real JVMs. They mostly sleep, so all run at once."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import instrumenter
from instrumenter.analysis.findings.heap_remarks import scope
from instrumenter.analysis.query import Query
from instrumenter.compare.diff import Comparison
from instrumenter.live.app import LiveApp
from instrumenter.live.feed import Feed
from instrumenter.model.heap import EXIT, Census
from instrumenter.reports.summary import render_summary
from tests.attach.test_live import drive
from tests.safety.agent import under_agent
from tests.support import all_jdks, compile_program, default_jdk, profile, running, wrench
from tests.support.cache import scratch_folder

OWN = r"com\.example\..*"
ROUNDS = 5000
# Each leak's class, the method that makes it, and its holder.
LEAKS = {
    "byte[]": ("Sessions.login", "Leaks$Sessions.ALL > HashMap > byte[]"),
    "short[]": ("Window.<init>", "Events.LISTENERS > ArrayList > Leaks$Window.pixels"),
    "long[]": ("Audit.note", "Thread.threadLocals > ThreadLocal$ThreadLocalMap > ArrayList"),
    "double[]": ("Mail.<init>", "workQueue > LinkedBlockingQueue > Leaks$Mail.body"),
}
COLLECTORS = {
    # With so little memory, half of the requests are forgotten before their samples are read.
    "G1": {"entry_points": r".*Sessions\.login", "memory": 4 << 20, "interval": 60_000},
    "Parallel": {"heap": True},
    "Z": {"heap": True},
}


def leaks_program():
    return compile_program("heap", "com.example.Leaks")


def record(collector, *args, **options):
    jdk = all_jdks()[-1] if collector == "Z" else default_jdk()
    flags = [f"-XX:+Use{collector}GC", "-Xmx600m", "-XX:TieredStopAtLevel=1"]
    return under_agent(
        leaks_program(), *args, jdk=jdk, jvm=flags, verify=False, include=OWN, **options
    )


def attached():
    folder = scratch_folder()
    command = [default_jdk().tool("java"), "-Xmx2g", f"-Djava.io.tmpdir={folder}"]
    with running([*command, *leaks_program().java_arguments, "leaky", 10**6]) as process:
        process.stdout.readline()
        path = scratch_folder() / "attached.wrench"
        said = wrench("attach", process.pid, "--heap", "--duration", "4s", "-o", path).stderr
        left = [each.name for each in folder.rglob("*") if each.is_file() and each.stat().st_size]
        return instrumenter.load(path), said, left, process.poll()


@pytest.fixture(scope="module")
def runs():
    leaks_program()
    with ThreadPoolExecutor(3) as pool:
        started = {
            "attached": pool.submit(attached),
            **{
                each: pool.submit(record, each, "leaky", ROUNDS, **options)
                for each, options in COLLECTORS.items()
            },
            **{
                f"mended {each}": pool.submit(record, each, "mended", ROUNDS) for each in COLLECTORS
            },
        }
        yield {name: future.result for name, future in started.items()}


def leak_findings(recorded, **options):
    return [row for row in recorded.rows("findings", **options) if row["kind"] == "leak"]


def rows_of(recorded, made):
    return [
        r for r in recorded.rows("survivors") if r["class"] == made and LEAKS[made][0] in r["line"]
    ]


@pytest.mark.parametrize("collector", COLLECTORS)
def test_each_leak_is_found_and_neither_cache_nor_warm_up_nor_decoy(runs, collector):
    found = leak_findings(runs[collector]())
    methods = {re.match(r"Leaks\$(\S+)", row["message"])[1] for row in found}
    assert methods == {method for method, _ in LEAKS.values()}
    for row in found:
        assert re.search(
            r"Leaks.java:\d+\) leaks ~.* a second, which fills the heap", row["message"]
        )


@pytest.mark.parametrize("collector", COLLECTORS)
def test_the_mended_twins_raise_nothing(runs, collector):
    run = runs[f"mended {collector}"]()
    assert leak_findings(run) == []
    assert run.rows("survivors")[0]["line"].startswith("com.example.Leaks$Cache.use")


@pytest.mark.parametrize("collector", COLLECTORS)
def test_the_bytes_are_those_that_were_kept(runs, collector):
    run = runs[collector]()
    # One leak's samples are off by a tenth as a rule, so only their sum is sure to be this near.
    alive = sum(row["bytes"] for row in run.rows("survivors") if row["class"] in LEAKS)
    is_skewed = int(re.match(r"\d+", run.recording["jvm"]["version"])[0]) < 25
    assert alive == pytest.approx((3 + 7 / 8) * ROUNDS * 12_016, rel=0.5 if is_skewed else 0.25)
    for made in LEAKS:
        rows = rows_of(run, made)
        assert "bytes" in rows[0]["estimated_fields"]
        if collector != "Z":  # it may look at no object soon enough to give a growth
            assert rows[0]["growth_bytes"] > rows[0]["bytes"] / 5
        assert (rows[0]["held_by"] is None) == (collector == "G1")
    assert run.profile.table("censuses", Census)[-1].occasion == EXIT
    assert any("skewed" in note for note in scope(run.profile)) == is_skewed


@pytest.mark.parametrize("name", ["Parallel", "Z", "attached"])
def test_each_holder_is_named(runs, name):
    recorded = runs[name]()[0] if name == "attached" else runs[name]()
    for made, (_, holder) in LEAKS.items():
        assert holder in rows_of(recorded, made)[0]["holder"]
    chain = ["com.example.Leaks$Sessions.ALL", "java.util.HashMap", "byte[]"]
    assert rows_of(recorded, "byte[]")[0]["held_by"] == chain


def test_survivors_and_arrays_know_their_route(runs):
    run = runs["G1"]()
    (route,) = (row["route"] for row in run.rows("routes"))
    assert {row["route"] for row in rows_of(run, "byte[]")} == {route}
    assert rows_of(run, "short[]")[0]["route"] is None
    assert all("Sessions.login" in row["line"] for row in run.rows("survivors", route=route))
    arrays = [row for row in run.rows("allocations", route=route) if row["under"] is None]
    assert [(row["class"], row["count"]) for row in arrays] == [("byte[]", ROUNDS)]
    (alone,) = leak_findings(run, route=route)
    assert f"alive from {route}" in alone["message"]
    assert alone["message"] in [row["message"] for row in leak_findings(run)]


def test_attach_announces_its_pauses_and_leaves_nothing_behind(runs):
    recorded, said, left, exit_code = runs["attached"]()
    assert said.index("--heap pauses") < said.index("recording JVM") < said.index("--heap paused")
    assert (left, exit_code, recorded.recordings[0]["errors"]) == ([], None, [])
    assert all(rows_of(recorded, made)[0]["growth_bytes"] for made in LEAKS)


def test_diff_and_merge_know_the_survivors(runs):
    leaky, mended = runs["G1"](), runs["mended G1"]()
    changes = Comparison(mended.profile, leaky.profile).select("survivors", Query(for_people=True))
    assert {row["class"] for row in list(changes)[:4]} == set(LEAKS)
    merged = scratch_folder() / "merged.wrench"
    wrench("merge", leaky.path, runs["Parallel"]().path, "-o", merged)
    both = instrumenter.load(merged)
    parts = [rows_of(each, "long[]") for each in (leaky, runs["Parallel"]())]
    total = sum(row["bytes"] for row in rows_of(both, "long[]"))
    assert total == sum(row["bytes"] for rows in parts for row in rows)
    assert len(leak_findings(both)) == len(LEAKS)


def test_the_live_view_shows_the_heap_its_survivors_and_who_starts_threads():
    async def script(terminal):
        await terminal.press("2", "h", then=r"(?s)Heap after each collection.*█.*short\[\] .* MB")
        await terminal.press("f", then=r"new short\[\] ~")
        await terminal.press("f", "enter", then=r"Survivors › stack")
        await terminal.press("3", "s", then="No thread was started")

    command = [default_jdk().tool("java"), "-Xmx2g", "-Xmn16m", *leaks_program().java_arguments]
    with running([*command, "leaky", 10**6]) as process:
        process.stdout.readline()
        with instrumenter.attach(process.pid, {"interval": "100ms"}) as session:
            drive(LiveApp(Feed(session)), script, width=200)  # room for a whole label


@pytest.mark.parametrize(("holder", "heap"), [("static", "64m"), ("local", "300m")])
def test_a_program_that_fills_its_heap_leaves_a_summary_that_starts_with_the_survivors(
    holder, heap
):
    program = compile_program("heap", "com.example.Overfills")
    run = profile(program, args=[holder], jvm_options=[f"-Xmx{heap}"], verify=False, exit_code=1)
    assert run.recording["state"] == "final"
    first = render_summary(run.profile, run.path).split("\n\n")[1].splitlines()
    assert "OutOfMemoryError" in first[0]
    assert re.match(r"byte\[\] .* MB .*Overfills.page", first[2])
    assert "the heap ran out" in leak_findings(run)[0]["message"]
