// The address holds what is on show, `#methods?row=...`, so Back works and a link can be shared.

export function currentRoute() {
  const [, tab, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash);
  return { tab, state: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(tab, state = {}) {
  const given = Object.entries(state).filter(([, value]) => value != null && value !== "");
  return `#${tab}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

/** Notes a tab's state without adding to the history. */
export function remember(tab, state) {
  // The tab may have taken long to load, and the reader gone on to another.
  if (currentRoute().tab !== tab) return;
  try {
    history.replaceState(null, "", link(tab, state));
  } catch {
    // A sandboxed preview has no history, and Safari limits how often it may change.
  }
}
