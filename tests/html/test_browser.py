"""The page in Chromium."""

import re

import pytest

from instrumenter.compare.diff import Comparison
from instrumenter.compare.gate import judge, parse_limit
from instrumenter.model.units import format_bytes, format_time
from instrumenter.profile import load
from instrumenter.reports.gate import gate_lines
from instrumenter.reports.html import render, render_diff
from tests.html.browser import BROKEN_TEXT, expect
from tests.monitors.builder import stuck_bank
from tests.views.builder import MAIN, MS, Builder, shop


@pytest.fixture(scope="module")
def shop_page():
    return render(shop().profile())


def names_in(report):
    return report.find(".body .name b")


def test_it_opens_on_the_answer_which_leads_to_callers_sites_and_threads(show, shop_page):
    report = show(shop_page)
    headline = report.find(".headline")
    expect(headline.nth(1)).to_have_text(
        "Cart.add takes ~25% of the time in 105 calls; its main caller is Main.main (Main.java:3)."
    )
    report.find(".follow a").nth(1).click()
    expect(report.part("Callers").locator(".line")).to_have_text(
        [re.compile(r"Main\.main.*100300 ms"), re.compile(r"Import\.run.*550\.0 ms")]
    )
    report.part("Sites").locator("summary").first.click()
    expect(report.find(".stack b")).to_have_text(["Cart.add", "ArrayList.forEach", "Main.main"])
    expect(report.part("Threads").locator(".line")).to_have_text(["main100", "worker5"])
    report.part("Callees").get_by_role("link").click()
    expect(report.find(".details h2")).to_have_text("Cart.check()")
    report.page.go_back()
    expect(report.find(".details h2")).to_have_text("Cart.add()")


def test_a_table_is_sorted_searched_and_opened_by_keyboard(show, shop_page):
    report = show(shop_page)
    report.keys("3")
    report.page.get_by_role("button", name="calls", exact=True).press("Enter")
    expect(names_in(report).first).to_have_text("Cart.add")
    report.keys("Enter")
    expect(names_in(report).last).to_have_text("Cart.add")
    report.keys("/")
    report.page.keyboard.type("cart.(add|check)")
    expect(names_in(report)).to_have_text(["Cart.check", "Cart.add"])
    report.keys("Enter", "ArrowDown")
    expect(report.find(".details h2")).to_have_text("Cart.add()")
    report.keys("Escape")
    expect(report.find(".details")).to_be_hidden()
    report.search("no such (name")
    expect(report.find(".empty")).to_have_text("No row matches the search.")


def test_the_flame_graph_zooms_searches_inverts_and_filters(show, shop_page):
    report = show(shop_page, "flame")
    chosen, flame = report.find(".chosen"), report.find(".flame canvas")

    def click(across, row):
        flame.click(position={"x": across * flame.bounding_box()["width"], "y": 23 * row + 10})

    click(0.8, 2)
    expect(chosen).to_contain_text(re.compile(r"Tax\.of.*total50\.0 ms.*self30\.0 ms.*calls1"))
    click(0.1, 3)  # before the zoom, Cart.add was here
    expect(chosen).to_contain_text(re.compile(r"Tax\.of.*total20\.0 ms.*calls2"))
    report.keys("Escape", "ArrowDown", "ArrowRight")
    expect(chosen).to_contain_text("Thread.run")
    report.search("cart")
    expect(report.find(".count")).to_have_text("2 matches, 84.8% of the width")
    report.search("")
    report.press("Inverted")
    click(0.1, 1)
    expect(chosen).to_contain_text(re.compile(r"Cart\.add.*total239 ms.*calls105"))
    report.find(".scopes").get_by_role("button", name="worker").click()
    expect(chosen).to_contain_text(re.compile(r"Cart\.add.*total39.0 ms.*calls5"))
    report.page.reload()
    expect(chosen).to_contain_text(re.compile(r"Cart\.add.*total39.0 ms.*calls5"))


def test_a_tab_that_loads_slowly_does_not_take_the_address_back(show, shop_page):
    report = show(shop_page)
    # Leaves for the threads at the moment when the table of methods begins to be unpacked.
    report.page.evaluate(
        """() => {
          const unpack = atob;
          atob = (text) => {
            atob = unpack;
            history.pushState(null, "", "#threads");
            return unpack(text);
          };
          location.hash = "#methods";
        }"""
    )
    expect(report.find(".count")).to_have_text("5 rows")
    assert report.page.evaluate("location.hash") == "#threads"


def test_an_estimate_looks_different_from_a_measurement(show):
    builder = shop()
    builder.made("shop.Hot", 1000, [(f"{MAIN} shop.Hot.<init>:5", 10, 990)])
    report = show(render(builder.profile()), "allocations?name=shop.Hot")
    counted = report.find(".details .facts .figure").first
    shared_out = report.part("Sites").locator(".line .figure").first
    expect(counted).to_have_text("1,000")
    expect(counted).to_have_css("font-style", "normal")
    expect(shared_out).to_have_text("~1,000")
    expect(shared_out).to_have_css("font-style", "italic")
    expect(report.part("Sites").locator(".hatched")).to_have_count(1)


def test_figures_read_as_they_do_in_the_terminal(show):
    values = [9_994_000_000_000, 99_960_000, 9_996_000, 999_600, 999_400, 12_340, 1_000, 999, 7]
    builder = Builder()
    for number, value in enumerate(values):
        builder.call(f"a.B.m{number}", wall=value).made(f"a.C{number}", value, size=1)
    report = show(render(builder.profile()), "methods")
    sorted_column = report.find(".body .row > :has(.bar)")
    expect(sorted_column).to_have_text(list(map(format_time, values)))
    report.tab("Allocations")
    expect(sorted_column).to_have_text(list(map(format_bytes, values)))


def test_names_stay_text(show):
    name = "</script><img/src=x/onerror=console.log(1)><!--$title"
    builder = Builder(command=name.replace("/", "|"), host=name)
    builder.call(f"a.B.{name}", wall=MS, cpu=MS, thread=f"{name}\x1b\ud800")
    builder.call("a.B.c", wall=MS, thread="other")
    report = show(render(builder.profile()), "methods")
    report.find(".body .row").first.click()
    expect(report.find(".details h2")).to_contain_text(name)
    expect(report.part("Threads")).to_contain_text(rf"{name}\x1b\ud800")
    expect(report.find("h1")).to_have_text(name.replace("/", "|"))
    assert report.visit_everything().count(name) > 10  # and `show` fails if the handler logs


def test_the_theme_follows_the_system_until_it_is_switched(show, shop_page):
    report = show(shop_page)
    root = report.find("html")
    expect(root).to_have_css("color-scheme", "light")
    report.page.emulate_media(color_scheme="dark")
    expect(root).to_have_css("color-scheme", "dark")
    report.page.get_by_role("button", name="Switch between light and dark").click()
    expect(root).to_have_css("color-scheme", "light")


def test_a_long_table_makes_only_the_rows_in_view(show):
    builder = Builder()
    for line in range(1, 3001):
        builder.call(f"{MAIN} a.B.c:{line}", wall=line)
    report = show(render(builder.profile()), "methods?of=sites")
    expect(report.find(".count")).to_have_text("3,000 rows")
    report.find(".grid").press("End")
    expect(report.find(".stack li").first).to_have_text("B.c (B.java:1)")
    assert report.find(".body .row").count() < 50


@pytest.mark.parametrize(
    ("builder", "reason"),
    [(shop("count"), "records no times and no stacks"), (Builder("off"), "records no calls")],
    ids=["count", "off"],
)
def test_an_empty_view_says_why(show, builder, reason):
    text = show(render(builder.profile())).visit_everything()
    assert reason in text
    assert not BROKEN_TEXT.search(text)


def test_a_merged_profile_is_divided_by_jvm(show, tmp_path):
    shop(pid=1).save(tmp_path / "1.wrench")
    stuck = shop(adds=200, pid=2)
    stuck_bank(stuck)
    stuck.save(tmp_path / "2.wrench")
    report = show(render(load(tmp_path)), "flame")
    expect(report.find(".chosen")).to_contain_text("1.10 s")
    report.find(".scopes").get_by_role("button", name="host:2").click()
    expect(report.find(".chosen")).to_contain_text("700 ms")
    report.tab("Timeline")
    expect(report.find(".cycle")).to_be_visible()
    report.press("host:1")
    expect(report.find(".timeline")).to_be_hidden()
    assert not BROKEN_TEXT.search(report.visit_everything())


def test_a_comparison_shows_its_gate_and_what_grew(show):
    comparison = Comparison(shop().profile(), shop(adds=150).profile())
    verdicts = judge(comparison, [parse_limit("calls=10%"), parse_limit("bytes=90%")])
    report = show(render_diff(comparison, gate_lines(comparison, verdicts)))
    expect(report.find(".verdict.failed")).to_contain_text("shop.Cart.add() grew")
    expect(report.find(".verdict.passed")).to_contain_text("bytes=90%")
    expect(report.find(".tile", has_text="Calls")).to_contain_text("+47.6%210 → 310")
    report.find(".tally").get_by_role("link", name="2 grew").click()
    expect(names_in(report)).to_have_text(["Cart.add", "Cart.check"])
    report.tab("Flame graph")
    report.search("check")
    report.keys("Enter")
    expect(report.find(".chosen")).to_contain_text("before100 msafter150 mschange+50.0 ms")
    assert not BROKEN_TEXT.search(report.visit_everything())


def test_a_comparison_does_not_call_more_garbage_no_change(show):
    sides = (shop(allocated_bytes=size).profile() for size in (83_000_000, 1_210_000_000))
    report = show(render_diff(Comparison(*sides)))
    expect(report.find(".card .empty").last).to_contain_text("went from 83.0 MB to 1.21 GB")
