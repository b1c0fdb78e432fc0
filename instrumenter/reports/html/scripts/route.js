// The address holds what is on show, `#methods?name=...&from=40&to=42`, so Back works and a link
// can be shared. `PAGE_KEYS` are the page's `scope`, and every other key is one tab's `state`.

// They follow the reader from tab to tab, and the tabs are built again when one changes.
const PAGE_KEYS = ["from", "to"];

const lastStates = new Map();
let firstTab = "";

/** The tab of an address that names none. */
export function setFirstTab(tab) {
  firstTab = tab;
}

export function currentRoute() {
  const [, tab, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash);
  const entries = [...new URLSearchParams(query)];
  const part = (ofPage) =>
    Object.fromEntries(entries.filter(([key]) => PAGE_KEYS.includes(key) === ofPage));
  return { tab: tab || firstTab, state: part(false), scope: part(true) };
}

/** It keeps the page's scope, unless it is given another; `{}` is the whole recording. */
export function link(tab, state = {}, scope = currentRoute().scope) {
  const entries = Object.entries({ ...state, ...scope });
  const given = entries.filter(([, value]) => value != null && value !== "");
  return `#${tab}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

/** Changes some of the page's keys, and stays in the tab. `null` clears a key. */
export function narrow(changes) {
  const { tab, state, scope } = currentRoute();
  location.hash = link(tab, state, { ...scope, ...changes });
}

/** A link to a tab as the reader left it. */
export function linkBack(tab) {
  return link(tab, lastStates.get(tab));
}

/** Notes a tab's state. Back undoes it only if it `isStep`. */
export function remember(tab, state, isStep = false) {
  // The tab may have taken long to load, and the reader gone on to another.
  if (currentRoute().tab !== tab) return;
  lastStates.set(tab, state);
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", link(tab, state));
  } catch {
    // A sandboxed preview has no history, and Safari limits how often it may change.
  }
  dispatchEvent(new Event("remember"));
}
