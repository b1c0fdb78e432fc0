// The header, the tabs and the keys that work everywhere.

import { section } from "./data.js";
import { empty, fill, h } from "./dom.js";
import { loadNames } from "./names.js";
import { currentRoute, link } from "./route.js";
import { themeButton } from "./theme.js";
import { hideTooltip } from "./tooltip.js";

/**
 * A tab has an `id`, a `title` and `build(id)`, which is called when the tab is first shown and
 * gives its `element` and, if it has any state, `show(state)`.
 */
export async function start(tabs) {
  const main = h("main");
  const links = tabs.map(({ id, title }) => h("a", { href: link(id) }, title));
  const built = new Map();
  let turn = 0;

  async function show() {
    const route = currentRoute();
    const tab = tabs.find(({ id }) => id === route.tab) ?? tabs[0];
    const mine = ++turn;
    hideTooltip();
    main.setAttribute("aria-busy", true);
    links.forEach((each, at) => each.setAttribute("aria-current", tabs[at] === tab && "page"));
    if (!built.has(tab)) built.set(tab, tab.build(tab.id));
    const view = await built.get(tab);
    if (mine !== turn) return;
    if (main.firstChild !== view.element) fill(main, view.element).scrollTop = 0;
    await view.show?.(route.state);
    if (mine !== turn) return;
    main.dataset.tab = tab.id;
    main.setAttribute("aria-busy", false);
  }

  if (typeof DecompressionStream === "undefined") {
    document.body.append(empty("This browser is too old to unpack the report. Use a newer one."));
    return;
  }
  const theme = themeButton();
  const [header] = await Promise.all([section("header"), loadNames()]);
  document.body.append(masthead(header, links, theme), main);
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/" && main.querySelector("input")) main.querySelector("input").select();
    else if (/^[1-9]$/.test(event.key)) links[event.key - 1]?.click();
    else return;
    event.preventDefault();
  });
  await show();
}

function masthead({ subject, chips, started_ms }, links, theme) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const when = started_ms && new Date(started_ms).toLocaleString(undefined, style);
  return h(
    "header.masthead",
    h(
      "div.identity",
      h("span.brand", h("span.logo", h("i"), h("i"), h("i")), "wrench"),
      h("h1", { title: subject }, subject),
      h(
        "span.chips",
        [...chips, when].map((text) => text && h("span", text)),
      ),
      theme,
    ),
    h("nav", { "aria-label": "Views" }, links),
  );
}
