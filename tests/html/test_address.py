"""What is on show survives a reload, Back and other tabs, and the keyboard keeps its place."""

import re

import pytest

from instrumenter.reports.html import render
from tests.html.browser import expect
from tests.monitors.builder import stuck_bank
from tests.views.builder import shop

ZOOMED = re.compile(r"Tax\.of.*total50\.0 ms")


@pytest.fixture(scope="module")
def shop_page():
    return render(shop().profile())


def zoom_to_tax(report):
    flame = report.find(".flame canvas")
    flame.click(position={"x": 0.8 * flame.bounding_box()["width"], "y": 56})
    assert_zoomed(report)


def assert_zoomed(report):
    expect(report.find(".chosen")).to_contain_text(ZOOMED)
    expect(report.page.get_by_role("button", name="Zoom out")).to_be_visible()


def test_a_zoom_survives_a_reload_another_tab_and_details(show, shop_page):
    report = show(shop_page, "flame")
    zoom_to_tax(report)
    report.page.reload()
    assert_zoomed(report)
    report.tab("Methods")
    report.tab("Flame graph")
    assert_zoomed(report)
    report.find(".chosen").get_by_role("link", name="Details").click()
    expect(report.find(".details h2")).to_have_text("Tax.of()")
    report.page.go_back()
    assert_zoomed(report)


def test_back_undoes_a_zoom_and_forward_makes_it_again(show, shop_page):
    report = show(shop_page, "flame")
    zoom_to_tax(report)
    report.page.go_back()
    expect(report.page.get_by_role("button", name="Zoom out")).to_be_hidden()
    report.page.go_forward()
    assert_zoomed(report)


def test_a_reload_keeps_the_table_the_search_the_order_and_the_theme(show, shop_page):
    report = show(shop_page, "methods")
    report.press("Sites")
    report.search("cart add")
    report.page.get_by_role("button", name="calls", exact=True).click()
    report.page.get_by_role("button", name="Switch between light and dark").click()
    expect(report.find("[aria-sort]")).to_have_text("calls")
    report.page.reload()
    expect(report.find("[aria-pressed=true]")).to_have_text("Sites")
    expect(report.find("main input")).to_have_value("cart add")
    expect(report.find("[aria-sort]")).to_have_text("calls")
    expect(report.find("html")).to_have_css("color-scheme", "dark")
    report.page.evaluate("localStorage.clear()")


def test_back_returns_to_the_ranking_that_was_chosen(show, shop_page):
    report = show(shop_page)
    report.press("Calls")
    report.page.evaluate("location.hash = '#overview?rank=Wall'")
    expect(report.find("[aria-pressed=true]")).to_have_text("Wall")
    report.page.go_back()
    expect(report.find("[aria-pressed=true]")).to_have_text("Calls")


@pytest.mark.parametrize(
    ("query", "methods"),
    [
        ("worker", ["Import.run", "Cart.add"]),
        ("ArrayList.forEach", ["Cart.add", "Cart.check"]),
        ("worker  cart ", ["Cart.add"]),
        ("Import.run:12 ‹ Thread.run", ["Import.run", "Cart.add"]),
    ],
)
def test_sites_are_found_by_caller_and_thread(show, shop_page, query, methods):
    report = show(shop_page, "methods?of=sites")
    report.search(query)
    expect(report.find(".body .name b")).to_have_text(methods)


def test_a_narrow_window_keeps_the_main_figure_in_sight(show, shop_page):
    report = show(shop_page)
    report.page.set_viewport_size({"width": 360, "height": 740})
    for tab, figure in (("Methods", "500 ms"), ("Allocations", "2.52 kB")):
        report.tab(tab)
        expect(report.find(".body .row").first.get_by_text(figure)).to_be_in_viewport(ratio=1)
        assert report.page.evaluate("document.body.scrollWidth") <= 360


@pytest.mark.parametrize(("tab", "graph"), [("flame", ".flame"), ("timeline", ".timeline")])
def test_a_narrow_window_leaves_a_graph_its_height(show, tab, graph):
    builder = shop()
    builder.profile()
    report = show(render(stuck_bank(builder)), tab)
    report.page.set_viewport_size({"width": 360, "height": 740})
    expect(report.find(graph)).to_be_in_viewport(ratio=0.9)
    assert report.find(graph).bounding_box()["height"] > 300


def test_the_focus_never_falls_out_of_the_page(show, shop_page):
    report = show(shop_page)

    def press(locator):
        locator.press("Enter")
        expect(report.find("main :focus, main:focus")).to_be_visible()

    press(report.find(".follow a").nth(1))
    press(report.part("Callees").get_by_role("link"))
    expect(report.find(".details h2")).to_have_text("Cart.check()")
    expect(report.find("main :focus, main:focus")).to_be_visible()
    press(report.page.get_by_role("link", name="Find in the flame graph"))
    expect(report.find(".flame")).to_be_focused()
    report.keys("Enter")
    press(report.page.get_by_role("button", name="Zoom out"))
    press(report.find(".scopes").get_by_role("button", name="worker"))
    for _ in ("Thread.run", "Import.run"):
        report.find(".flame").press("ArrowDown")
    press(report.page.get_by_role("link", name="Details"))
    press(report.page.get_by_role("button", name="Close"))
    expect(report.find(".grid")).to_be_focused()
