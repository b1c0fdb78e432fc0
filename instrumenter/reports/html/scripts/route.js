// The address holds what is on show, `#methods?name=...&from=40&to=42`, so Back works and a link
// can be shared. The window, in seconds, belongs to the page, and the rest to one tab.

const lastStates = new Map();
let firstTab = "";

/** The tab of an address that names none. */
export function setFirstTab(tab) {
  firstTab = tab;
}

export function currentRoute() {
  const [, tab, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash);
  const { from, to, ...state } = Object.fromEntries(new URLSearchParams(query));
  return { tab: tab || firstTab, state, span: { from, to } };
}

/** It keeps the window, unless it is given a `span`; `{}` is the whole recording. */
export function link(tab, state = {}, span = currentRoute().span) {
  const entries = Object.entries({ ...state, ...span });
  const given = entries.filter(([, value]) => value != null && value !== "");
  return `#${tab}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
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
