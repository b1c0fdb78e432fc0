"""A lock has one holder at a time, and one total in every tab."""

import pytest

from instrumenter.model.monitors import Block, LockWait, LockWatch
from instrumenter.reports.html import render
from tests.html.browser import expect
from tests.monitors.builder import add, add_thread
from tests.views.builder import MS, Builder


@pytest.fixture(scope="module")
def page():
    """a holds the lock until 400 ms, and then b. So c and d name different holders."""
    builder = Builder()
    stack, lock = builder.stack("bank.Bank.post:17"), ("monitor", "bank.Ledger", 7)
    for key, name in enumerate("abcd"):
        add_thread(builder, key, name, "rbbbbbbbrr")
    add(builder, LockWatch(0, 10 * MS))
    for key, start, end, owner in ((1, 100, 400, 0), (2, 200, 800, 0), (3, 500, 900, 1)):
        name, times = "abcd"[key], (start * MS, (end - start) * MS)
        add(builder, Block(0, *times, key, name, *lock, owner, "abcd"[owner], stack))
        add(builder, LockWait(0, name, *lock, stack, start * MS, end * MS, 2, times[1] + 50 * MS))
    return render(builder.profile())


@pytest.mark.parametrize(
    ("moment", "holder"),
    [(300, "Held by a"), (450, "The holder at this moment is not known"), (600, "Held by b")],
)
def test_a_moment_has_one_holder_or_says_that_it_is_unknown(show, page, moment, holder):
    report = show(page, f"timeline?at={moment * MS}")
    expect(report.find(".details .holder")).to_have_text([holder])


def test_a_contention_leads_to_its_holder_and_has_one_total(show, page):
    report = show(page)
    expect(report.find(".headline")).to_have_text(
        "Threads wait ~48% of their time at Bank.post (Bank.java:17) for the lock of Ledger, "
        "held most by a."
    )
    expect(report.find(".finding")).to_contain_text("1.45 s")
    report.page.get_by_role("link", name="Show the holder").click()
    expect(report.find(".details .holder")).to_have_text(["Held by a"])
    expect(report.find(".labels > div", has_text="Ledger")).to_contain_text("~1.45 s")
    report.tab("Locks")
    expect(report.find(".body .row")).to_contain_text("~1.45 s")
