from instrumenter.reports.html.report_page import render
from tests.heap.test_rules import RISING, recorded
from tests.html.browser import BROKEN_TEXT, expect


def test_the_heap_tab_draws_the_floor_and_the_survivors(show):
    report = show(render(recorded(RISING, [9])), "heap")
    expect(report.find("main canvas[role=img]")).to_have_attribute(
        "aria-label", "The heap after each collection, up to 120 MB"
    )
    expect(report.find("main summary")).to_contain_text(
        "byte[] from Shop.keep(Shop.java:7), held by Shop.ALL > Bag.<b> > byte[]"
    )
    report.press("Growth")
    report.find("main .flame canvas").hover(position={"x": 100, "y": 35})
    expect(report.find(".tooltip")).to_contain_text("~50.0 MB")
    report.find("main .flame canvas").click(position={"x": 100, "y": 35})
    report.page.reload()
    zoom_out = report.page.get_by_role("button", name="Zoom out")
    expect(zoom_out).to_be_visible()
    report.page.go_back()
    expect(zoom_out).to_be_hidden()
    assert not BROKEN_TEXT.search(report.visit_everything())
