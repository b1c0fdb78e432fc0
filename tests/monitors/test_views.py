"""The monitors' views and drawings of a profile whose figures are known."""

import pytest

from instrumenter.analysis.query import Query
from instrumenter.profile import Profile
from instrumenter.reports.style import Style
from instrumenter.reports.terminal import selection_lines
from instrumenter.views.selection import select
from tests.monitors.builder import stuck_bank
from tests.views.builder import MS, Builder


def drawn(view, style):
    return selection_lines(select(stuck_bank(), view, Query(for_people=True)), style)


def test_a_window_is_exact_on_the_edges_of_intervals_and_marked_between_them():
    (whole,) = stuck_bank().rows("threads", match="teller-1", from_ns=200 * MS, to_ns=500 * MS)
    assert (whole["cpu_ns"], whole["blocked_ns"], whole["estimated"]) == (200 * MS, 100 * MS, False)
    (cut,) = stuck_bank().rows("threads", match="teller-1", to_ns=250 * MS)
    assert (cut["cpu_ns"], cut["state"]) == (250 * MS, "RUNNABLE")
    assert "cpu_ns" in cut["estimated_fields"]


def test_a_block_that_involves_wrench_shows_only_when_asked_for():
    assert not stuck_bank().rows("blocks", thread="main")
    assert [row["thread"] for row in stuck_bank().rows("blocks", thread="wrench-")] == ["main"]


def test_a_strip_shows_each_state_for_its_share_of_the_time():
    lines = drawn("threads", Style(30, unicode=False))
    assert "teller-2  ..######xxxxxxxxxxxx" in lines
    assert "auditor   ##xxxx##" in lines


def test_pauses_are_kept_apart_from_concurrent_cycles():
    text = "\n".join(drawn("gc", Style(120)))
    assert "16 pauses, 16.0 a second, 32.0 ms (3.2% of the time), longest 3.00 ms" in text
    assert "8 concurrent cycles, 8.0 a second, 320 ms\n" in text
    assert [row["kind"] for row in stuck_bank().rows("findings")] == ["deadlock"]


def test_a_deadlock_reads_the_same_whichever_thread_was_seen_first():
    builder = Builder()
    forward = stuck_bank(builder).rows("findings")
    builder.data.other["blocks"].rows.reverse()
    assert Profile(builder.data, None).rows("findings") == forward


@pytest.mark.parametrize(
    "view", ["threads", "thread-intervals", "blocks", "locks", "gc", "findings"]
)
def test_a_terminal_without_unicode_gets_none(view):
    lines = drawn(view, Style(60, unicode=False))
    assert len(lines) > 3 and all(line.isascii() for line in lines)
