// Builds elements. Text only ever becomes a text node, so a name cannot turn into markup.

/** `h("a.link", { href }, ...children)`. An `on...` attribute is a listener. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces the children. Lists are flattened, and what is empty or false is skipped. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A sentence in which backticks mark code, as a command's options are too. */
export function prose(text) {
  const parts = text.split(/(`[^`]*`|\B--(?:view|mode|format) [\w-]+|\B--[a-z][\w-]*)/);
  const code = (part) =>
    h(part.startsWith("--") ? "code.option" : "code", part.replaceAll("`", ""));
  return parts.map((part, index) => (index % 2 ? code(part) : part));
}

export function empty(why) {
  return h("p.empty", prose(why));
}

export function card(title, aside, ...body) {
  return h("section.card", h("header", h("h2", title), aside), body);
}

/** Pairs of a term and its value. */
export function facts(pairs, style = "") {
  return h(
    `dl.facts.${style}`,
    pairs.map(([term, value]) =>
      h(value.length > 14 ? "div.long" : "div", h("dt", term), h("dd", value)),
    ),
  );
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** A long name is cut in the middle, since the threads of a pool differ at the end. */
export function endKept(name) {
  const [, start, end] = /^(.*?)([^\s-]{0,8}-\S{1,4})?$/su.exec(name);
  return h("span.label.end-kept", { title: name }, h("span", start), end && h("span", end));
}
