"""A report in a browser, handled as a reader would."""

import re

BROKEN_TEXT = re.compile(r"undefined|NaN|Infinity|\bnull\b|\[object")
PATIENCE_MS = 60_000
# Runs inside the page, which saves some hundred round trips.
_TOUR = """async (patience) => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const main = document.querySelector("main");
  async function until(isDone) {
    const start = performance.now();
    do {
      await new Promise((next) => setTimeout(next, 5));
      if (performance.now() - start > patience) throw Error(`never: ${isDone}`);
    } while (!isDone());
  }
  const texts = [];
  for (const link of all("nav a")) {
    link.click();
    const tab = link.hash.slice(1).split("?")[0];
    await until(() => tab === main.dataset.tab && main.ariaBusy === "false");
    for (const button of [null, ...all(".segmented button")]) {
      button?.click();
      await until(() => !button || button.ariaPressed === "true");
      if (all(".body .row").length) {
        const [old] = document.querySelectorAll(".details h2");
        all(".body .row")[0].click();
        await until(() => all(".details h2").some((heading) => heading !== old));
      }
      texts.push(main.innerText);
    }
  }
  return texts.join("\\n");
}"""


def expect(locator):
    from playwright import sync_api

    sync_api.expect.set_options(timeout=PATIENCE_MS)
    return sync_api.expect(locator)


class Report:
    def __init__(self, page):
        self.page = page
        self.find = page.locator
        self.find("main[aria-busy=false]").wait_for()

    def tab(self, title):
        link = self.find("nav").get_by_role("link", name=title, exact=True)
        link.dispatch_event("click")
        tab = link.get_attribute("href")[1:].partition("?")[0]
        self.find(f"main[aria-busy=false][data-tab={tab}]").wait_for()

    def press(self, label):
        """Chooses one of a toolbar's options."""
        button = self.find(".segmented").get_by_role("button", name=label, exact=True)
        button.dispatch_event("click")
        expect(button).to_have_attribute("aria-pressed", "true")

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def search(self, text):
        self.find("main input").fill(text)

    def part(self, title):
        return self.find(".details .part").filter(has=self.find("h3", has_text=title))

    def visit_everything(self):
        """The text of every tab, of every table and graph in it, and of each table's first row."""
        return self.page.evaluate(_TOUR, PATIENCE_MS)
