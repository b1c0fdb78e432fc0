"""Does the HTML report stay fluid on a large profile? `python -m benchmarks.html_scale`"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from tabulate import tabulate

from benchmarks.synthetic_profiles import cost_of, write_profiles

_TYPE = "const box = $('input'); box.value = {!r}; box.dispatchEvent(new Event('input'))"
_CLICK = "$('canvas').dispatchEvent(new MouseEvent('click', {clientX: 290, clientY: 200}))"
# Each is timed until the frame after it is drawn. None is the loading of the page.
STEPS = {
    "open the page": None,
    "open the flame graph": "location.hash = 'flame'",
    "zoom": _CLICK,
    "search frames": _TYPE.format("method1"),
    "open the table of sites": "location.hash = 'methods?of=sites'",
    "scroll": "$('.grid').scrollTop = 1e6",
    "sort": "$('.head .right:nth-child(3) button').click()",
    "search rows": _TYPE.format("Class1"),
}
_TIMER = """async (step) => {
  const $ = (selector) => document.querySelector(selector);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const start = step ? performance.now() : 0;
  %s;
  do await frame(); while ($('main')?.getAttribute('aria-busy') !== 'false');
  return performance.now() - start;
}"""
# Drawing costs by what is in view, so ten times the rows must not scroll much more slowly.
SCROLL_ALLOWANCE = 4


def milliseconds_of_steps(browser, page_file):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(page_file.as_uri())
    times = {name: page.evaluate(_TIMER % (step or ""), step) for name, step in STEPS.items()}
    page.close()
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=100_000, help="in the larger profile")
    parser.add_argument("--methods", type=int, help="in the larger profile; 2,000 by default")
    options = parser.parse_args()
    sizes = [options.sites // 10, options.sites]
    columns = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=program)
        for size in sizes:
            profile, page = Path(folder, f"{size}.wrench"), Path(folder, f"{size}.html")
            write_profiles([profile], size, options.methods and options.methods * size // sizes[1])
            cost = cost_of("report", profile, "-o", page)
            made = {"write, CPU s": cost.cpu_seconds, "file, MB": page.stat().st_size / 1e6}
            steps = milliseconds_of_steps(browser, page)
            columns.append(made | {f"{name}, ms": time for name, time in steps.items()})
    small, large = columns
    rows = [[name, small[name], large[name]] for name in small]
    print(tabulate(rows, ["sites", *(f"{size:,}" for size in sizes)], floatfmt=".1f"))
    if large["scroll, ms"] > SCROLL_ALLOWANCE * small["scroll, ms"]:
        raise SystemExit("Scrolling slows down with the length of the table.")


if __name__ == "__main__":
    main()
