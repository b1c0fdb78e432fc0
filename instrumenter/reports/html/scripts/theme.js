// Light and dark. The page follows the system until the reader chooses, and remembers that.

import { h } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const KEY = "wrench-theme";
let chosen = null;
let dark = false;

export function isDark() {
  return dark;
}

/** Calls `listener` while `element` is in the page. One that comes back is resized, and repaints. */
export function onThemeChange(element, listener) {
  element.classList.add("themed");
  element.addEventListener("theme", listener);
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // A sandboxed preview has none.
  }
}

/** The value of a colour in theme.css, for a canvas. */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function apply() {
  dark = chosen ?? system.matches;
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  for (const each of document.querySelectorAll(".themed")) each.dispatchEvent(new Event("theme"));
}

export function themeButton() {
  chosen = { dark: true, light: false }[withStorage((storage) => storage.getItem(KEY))];
  system.addEventListener("change", apply);
  apply();
  const onclick = () => {
    chosen = !isDark();
    withStorage((storage) => storage.setItem(KEY, chosen ? "dark" : "light"));
    apply();
  };
  const label = "Switch between light and dark";
  return h("button.theme", { onclick, title: label, "aria-label": label }, h("i"));
}
