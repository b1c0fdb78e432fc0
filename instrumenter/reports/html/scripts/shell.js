// The header, the tabs and the keys that work everywhere.

import { section } from "./data.js";
import { empty, fill, h } from "./dom.js";
import { loadNames } from "./names.js";
import { currentRoute, linkBack, remember, setFirstTab } from "./route.js";
import { themeButton } from "./theme.js";
import { hideTooltip } from "./tooltip.js";

/**
 * A tab has an `id`, a `title` and `build(id)`, which is called when the tab is first shown and
 * gives its `element` and, if it has any state, `show(state)`. It is built again for each scope.
 * `makeStrip` gives what chooses the window, if the page has windows.
 */
export async function start(tabs, makeStrip) {
  const main = h("main", { tabindex: -1 });
  const links = tabs.map(({ id, title }) => h("a", { "data-tab": id }, title));
  const built = new Map();
  let [turn, scope, wantsFocus] = [0, null, false];

  function pointLinks() {
    links.forEach((each, at) => (each.href = linkBack(tabs[at].id)));
  }

  async function show() {
    const route = currentRoute();
    const tab = tabs.find(({ id }) => id === route.tab) ?? tabs[0];
    const mine = ++turn;
    const focused = main.contains(document.activeElement) ? document.activeElement : null;
    if (JSON.stringify(route.scope) !== scope) {
      scope = JSON.stringify(route.scope);
      built.clear();
      strip?.show(route.scope);
    }
    remember(route.tab, route.state);
    hideTooltip();
    main.setAttribute("aria-busy", true);
    links.forEach((each, at) => each.setAttribute("aria-current", tabs[at] === tab && "page"));
    links[tabs.indexOf(tab)].scrollIntoView({ block: "nearest" });
    if (!built.has(tab)) built.set(tab, tab.build(tab.id));
    const view = await built.get(tab);
    if (mine !== turn) return;
    if (main.firstChild !== view.element) fill(main, view.element).scrollTop = 0;
    await view.show?.(route.state);
    if (mine !== turn) return;
    if (wantsFocus || (focused && !focused.checkVisibility())) focusContent(main);
    wantsFocus = false;
    main.dataset.tab = tab.id;
    main.setAttribute("aria-busy", false);
  }

  if (typeof DecompressionStream === "undefined") {
    document.body.append(empty("This browser is too old to unpack the report. Use a newer one."));
    return;
  }
  setFirstTab(tabs[0].id);
  const theme = themeButton();
  const [header, strip] = await Promise.all([section("header"), makeStrip?.(), loadNames()]);
  document.body.append(masthead(header, links, theme), strip?.element ?? "", main);
  addEventListener("remember", pointLinks);
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const wanted = /^[1-9]$/.test(event.key) && links[event.key - 1];
    if (event.key === "/" && main.querySelector("input")) main.querySelector("input").select();
    else if (!wanted) return;
    else if (wanted.ariaCurrent === "page") focusContent(main);
    else [wantsFocus, location.hash] = [true, wanted.hash];
    event.preventDefault();
  });
  await show();
}

/** Puts the focus where the tab's keys work. */
function focusContent(main) {
  const content = main.querySelector(".workspace :is(.grid, .flame, .timeline):not([hidden])");
  (content ?? main).focus({ preventScroll: true });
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
