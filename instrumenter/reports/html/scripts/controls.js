// The controls of a toolbar.

import { h } from "./dom.js";

/** Buttons of which one is pressed. `options` are pairs of a value and its label. */
export function segmented(label, options, onChoose) {
  const buttons = options.map(([value, text]) =>
    h("button", { onclick: () => onChoose(value) }, text),
  );
  const element = h("div.segmented", { role: "group", "aria-label": label }, buttons);
  /** `offered` are the values to show, if not all. */
  const press = (value, offered) =>
    options.forEach(([each], at) => {
      buttons[at].setAttribute("aria-pressed", each === value);
      buttons[at].hidden = Boolean(offered) && each !== value && !offered.includes(each);
    });
  element.hidden = options.length < 2;
  return { element, press };
}

/** `onEnter` is for Enter and the down arrow, which lead on to the results. */
export function searchBox(placeholder, onInput, onEnter) {
  const input = h("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    spellcheck: "false",
    oninput: () => onInput(input.value),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      onEnter();
    },
  });
  const set = (text) => {
    if (input.value !== text) input.value = text;
  };
  return { element: h("label.search", input, h("kbd", "/")), set };
}

/** Runs the handler that `keys` has for an event's key, in place of the browser's action. */
export function onKeys(keys) {
  return (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
  };
}
