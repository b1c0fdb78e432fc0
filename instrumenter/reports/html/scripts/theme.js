// Light and dark. The page follows the system until the reader chooses.

import { h } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = [];
let chosen = null;
let dark = false;

export function isDark() {
  return dark;
}

export function onThemeChange(listener) {
  listeners.push(listener);
}

/** The value of a colour in theme.css, for a canvas. */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function apply() {
  dark = chosen ?? system.matches;
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  for (const listener of listeners) listener();
}

export function themeButton() {
  system.addEventListener("change", apply);
  apply();
  const onclick = () => {
    chosen = !isDark();
    apply();
  };
  const label = "Switch between light and dark";
  return h("button.theme", { onclick, title: label, "aria-label": label }, h("i"));
}
