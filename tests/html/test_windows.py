"""The strip of a real recording with two phases, and the lines of its source."""

import re

import pytest

from instrumenter.analysis.query import Query
from instrumenter.reports.html import render
from tests.html.browser import BROKEN_TEXT, expect
from tests.support import ROOT
from tests.support.acts import record_acts


@pytest.fixture(scope="module")
def acts():
    return record_acts()


@pytest.fixture(scope="module")
def page(acts):
    return render(acts.profile, Query(source=(str(ROOT / "tests" / "programs" / "figures"),)))


def drag(report, acts, window):
    box = report.find(".track").bounding_box()
    duration = acts.profile.recordings[0]["duration_ns"]
    start, end = (box["x"] + box["width"] * moment / duration for moment in window)
    mouse = report.page.mouse
    mouse.move(start + 2, box["y"] + 10)
    mouse.down()
    mouse.move(end - 2, box["y"] + 10)
    mouse.up()


def row(report, name):
    return report.find(".body .row").filter(has=report.find(".name b", has_text=name))


def expect_calls_of_the_shown_window(report, acts, name, total):
    """That is the nearest one that the page holds, which may lack an act's first or last calls."""
    ends = re.findall(r"[\d.,]+", report.find(".strip .caption b").inner_text())
    start, end = (round(float(each) * 1000) * 1_000_000 for each in ends)
    (shown,) = acts.profile.between(start + 1_000_000, end - 1_000_000).rows(match=name)
    assert total / 2 < shown["calls"] <= total
    expect(row(report, name).get_by_text(f"{shown['calls']:,}", exact=True)).to_be_visible()


def test_the_probes_row_leaves_the_total_of_calls_exact(show, page):
    tile = show(page, "overview").find(".tile", has_text="Calls")
    expect(tile).to_contain_text("300,001,01")
    expect(tile).not_to_contain_text("~")


def test_a_drag_narrows_every_tab_to_one_phase(show, acts, page):
    report = show(page, "methods")
    expect(row(report, "Acts.step")).to_contain_text("300,000,000")
    drag(report, acts, acts.second)
    expect(row(report, "Acts.step")).to_have_count(0)
    report.page.reload()
    report.find("main[aria-busy=false]").wait_for()
    expect_calls_of_the_shown_window(report, acts, "Acts.second", 500)
    report.tab("Flame graph")
    report.search("Acts.first")
    expect(report.find(".count")).to_have_text("No frame matches")
    drag(report, acts, acts.first)
    expect(report.find(".count")).to_have_text(re.compile(r"^[1-9] match"))
    report.tab("Allocations")
    expect(row(report, "Prop")).to_have_count(0)
    report.tab("Methods")
    expect_calls_of_the_shown_window(report, acts, "Acts.step", 300_000_000)
    expect(row(report, "Acts.second")).to_have_count(0)
    assert not BROKEN_TEXT.search(re.sub("= null", "", report.visit_everything()))  # Acts.java's
    report.page.get_by_role("button", name="Whole recording").click()
    expect(report.find(".strip .caption")).to_contain_text("The whole recording")


def test_the_slow_line_shows_with_its_code(show, page):
    report = show(page, "lines")
    report.search("second")
    expect(row(report, "Acts.second").filter(has_text="// the slow line")).to_have_count(1)


def test_a_page_of_one_window_has_only_its_methods(show, acts):
    report = show(
        render(acts.profile, Query(from_ns=acts.second[0], to_ns=acts.second[1])), "methods"
    )
    expect(row(report, "Acts.second")).to_contain_text("500")
    expect(row(report, "Acts.step")).to_have_count(0)
