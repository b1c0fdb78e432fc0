"""`-f perfetto`, as Perfetto's trace processor reads it."""

import pytest

from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.model.monitors import Block
from instrumenter.profile import load
from instrumenter.reports.formats import render
from instrumenter.reports.style import Style
from tests.html import perfetto
from tests.monitors.builder import add, stuck_bank
from tests.views.builder import MS, Builder, shop

SLICES = """select t.name, s.name, s.ts / 1000000, s.dur / 1000000 from slice s
  join thread_track k on s.track_id = k.id join thread t using (utid) join process p using (upid)
  where p.name = 'app.jar host:{}' and s.category = '{}' order by 1, 3"""


def trace_of(profile, **options):
    return b"".join(render(profile, "methods", "perfetto", Query(**options), Style()).chunks)


@pytest.fixture(scope="module")
def sql(browser, tmp_path_factory):
    """Two JVMs, of which the second starts 2 s later and has two threads of one name."""
    folder = tmp_path_factory.mktemp("perfetto")
    stuck_bank(Builder(pid=1, started_ms=5000)).save(folder / "1.wrench")
    second = shop(pid=2, started_ms=7000)
    for key, start in ((1, 100), (2, 200)):
        add(second, Block(0, start * MS, 300 * MS, key, "线程", "lock", "a.Gate", timed=True))
    second.save(folder / "2.wrench")
    with perfetto.opened(browser.browser, trace_of(load(folder))) as (query, _):
        yield query


def test_it_is_read_without_any_loss(sql):
    assert sql("select name from stats where value > 0 and severity != 'info'") == []


def test_states_waits_and_collections_are_where_the_profile_has_them(sql):
    assert sql(SLICES.format(1, "thread"))[:3] == [
        ("auditor", "~running", 0, 100),
        ("auditor", "~blocked", 100, 200),
        ("auditor", "~running", 300, 100),
    ]
    assert sql(SLICES.format(1, "wait")) == [
        ("auditor: waits", "wait for Account", 100, 200),
        ("teller-1: waits", "~deadlocked on Account", 400, 600),
        ("teller-2: waits", "~deadlocked on Account", 400, 600),
    ]
    owner = (
        "select extract_arg(arg_set_id, 'args.owner') from slice where name = 'wait for Account'"
    )
    assert sql(owner) == [("teller-1",)]
    pauses = "ZGC Pauses", "10 pauses of 20.0 ms in all, within this interval", 250, 250
    assert pauses in sql(SLICES.format(1, "gc"))
    assert sql("select max(value) from counter") == [(40_000_000,)]


def test_jvms_share_one_axis_and_slices_that_overlap_are_all_kept(sql):
    assert sql(SLICES.format(2, "call")) == [
        ("main: slowest calls", "Cart.add", 2010, 10),
        ("worker: slowest calls", "Import.run", 2400, 400),
    ]
    assert sql(SLICES.format(2, "wait")) == [
        ("线程: waits", "wait for Gate", start, 300) for start in (2100, 2200)
    ]


def test_it_is_narrowed_or_says_why_not():
    assert b"auditor" not in trace_of(stuck_bank(), thread="main")
    with pytest.raises(WrenchError, match="takes --thread"):
        trace_of(stuck_bank(), match="x")
    with pytest.raises(WrenchError, match="would be empty"):
        trace_of(Builder("off").profile())
