"""Threads, locks and collections on the page."""

import re

import pytest

from instrumenter.model.monitors import Block
from instrumenter.reports.html import render, timelines
from tests.html.browser import expect
from tests.html.sections import sections_in
from tests.monitors.builder import add, add_thread, stuck_bank
from tests.views.builder import MS, Builder


@pytest.fixture(scope="module")
def bank_page():
    return render(stuck_bank())


def click_at(report, fraction):
    canvas = report.find(".area canvas")
    canvas.click(position={"x": fraction * canvas.bounding_box()["width"], "y": 10})


def test_the_overview_divides_the_threads_time(bank_page):
    time = sections_in(bank_page)["whole-run"]["time"]
    parts = {part["key"]: (part["value"] // MS, part["estimated"]) for part in time["parts"]}
    assert parts == {"cpu": (1100, False), "locks": (1400, True), "waiting": (900, True)}
    assert time["gc"] == {"value": 32 * MS, "percent": 3.2}


def test_a_long_history_is_thinned_with_its_totals_kept_and_says_so(monkeypatch):
    monkeypatch.setattr(timelines, "MOST_SPANS", 4)
    monkeypatch.setattr(timelines, "MOST_THREADS", 2)
    timeline = sections_in(render(stuck_bank()))["timeline-0"]
    assert [thread["name"] for thread in timeline["threads"]] == ["teller-1", "teller-2"]
    assert [[time // MS for time in span] for span in timeline["threads"][0]["spans"]] == [
        [0, 250, 250, 0, 0],
        [250, 500, 150, 100, 0],
        [500, 750, 0, 250, 0],
        [750, 1000, 0, 250, 0],
    ]
    assert timeline["notes"][-2:] == [
        "The 2 least busy threads are left out.",
        "Long histories are drawn in 4 steps.",
    ]


def test_a_deadlock_leads_the_report_and_a_moment_shows_holders_and_waiters(show, bank_page):
    report = show(bank_page)
    expect(report.find(".headline")).to_have_text(
        "teller-1 and teller-2 are deadlocked; see Bank.transfer (Bank.java:41)."
    )
    report.find(".follow a").click()
    expect(report.find(".details .cycle")).to_have_attribute(
        "aria-label",
        "teller-1, waits for Account @47, held by teller-2, "
        "waits for Account @48, held by teller-1",
    )
    click_at(report, 0.2)
    expect(report.find(".details .part")).to_have_text(
        [re.compile(r"Account @48.*Held by teller-1auditor Bank\.audit:60.*200 ms")]
    )
    click_at(report, 0.35)
    expect(report.find(".details")).to_contain_text("No wait for a lock was seen")
    report.keys("p")
    expect(report.find(".details h2")).to_have_text("At 0.200 s")
    report.keys("+", "ArrowRight")
    expect(report.find(".details h2")).to_have_text("At 0.205 s")


def test_deadlocks_of_threads_with_the_same_names_each_have_their_own_cycle():
    builder = Builder()
    for number, lock in enumerate(("a.Fork", "a.Spoon")):
        stack = builder.stack(f"{lock}.take")
        for own, other in ((2 * number, 2 * number + 1), (2 * number + 1, 2 * number)):
            wait = own, "", "lock", lock, own, other, "", stack
            add(builder, Block(0, 0, 1000 * MS, *wait, ongoing=True, deadlock=number))
    sections = sections_in(render(builder.profile()))
    cycles = [finding["cycle"] for finding in sections["whole-run"]["findings"]["found"]]
    locks = [sections["names"][cycle["links"][0]["lock"]] for cycle in cycles if cycle]
    assert locks == ["a.Fork", "a.Spoon"]


def test_dragging_zooms_the_one_axis(show, bank_page):
    report = show(bank_page, "timeline")
    box, mouse = report.find(".area canvas").bounding_box(), report.page.mouse
    mouse.move(box["x"] + 0.495 * box["width"], box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + 0.595 * box["width"], box["y"] + 10)
    mouse.up()
    expect(report.find(".axis span").first).to_have_text("0.50 s")
    expect(report.find(".axis span").last).to_have_text("0.58 s")


@pytest.mark.parametrize("size", [1, 3])
def test_a_cycle_of_any_size_has_a_place_for_each_thread_and_lock(show, size):
    builder = Builder()
    for n in range(size):
        add_thread(builder, n, f"t{n}", "bbbbbbbbbb")
        owner = (n + 1) % size
        wait = n, f"t{n}", "lock", "a.Bank$Account", 0x69359542 + n, owner, f"t{owner}"
        add(builder, Block(0, 0, 1000 * MS, *wait, ongoing=True, deadlock=1))
    report = show(render(builder.profile()), "timeline")
    expect(report.find(".cycle .lock").first.locator("text")).to_have_text(
        ["Bank$Account", "@69359542"]
    )
    boxes = report.find(".cycle rect").all()
    assert len({(box.get_attribute("x"), box.get_attribute("y")) for box in boxes}) == 2 * size
