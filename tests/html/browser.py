"""A report in a browser, handled as a reader would."""

import re

BROKEN_TEXT = re.compile(r"undefined|NaN|Infinity|\bnull\b|\[object")
PATIENCE_MS = 60_000


def expect(locator):
    from playwright import sync_api

    sync_api.expect.set_options(timeout=PATIENCE_MS)
    return sync_api.expect(locator)


class Report:
    def __init__(self, page):
        self.page = page
        self.find = page.locator
        self.find("main[aria-busy=false]").wait_for(timeout=PATIENCE_MS)

    def tab(self, title):
        link = self.find("nav").get_by_role("link", name=title, exact=True)
        link.dispatch_event("click")
        self.find(f"main[aria-busy=false][data-tab={link.get_attribute('href')[1:]}]").wait_for()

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
        """Opens every tab, every table and graph in it, and each table's first row."""
        for title in self.find("nav a").all_inner_texts():
            self.tab(title)
            for label in self.find(".segmented button:visible").all_inner_texts() or [None]:
                if label:
                    self.press(label)
                if self.find(".body .row:visible").count():
                    self.find(".body .row").first.dispatch_event("click")
                    expect(self.find(".details h2")).to_be_visible()
                yield self.find("main").inner_text()
