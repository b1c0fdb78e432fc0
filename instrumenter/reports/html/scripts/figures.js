// Figures and bars. An estimate has a ~ and a slant, and its bar is hatched.

import { h } from "./dom.js";
import { format } from "./format.js";

const CAUTIONS = {
  "?": "Rests on few samples.",
  "!": "Timing cost more than the method did.",
  "+": "At least: some threads have no CPU clock.",
};

export function amount(kind, value, options = {}) {
  const text = format(kind, value, options);
  if (value == null) return h("span.figure.unknown", { title: "Unknown" }, text);
  if (!options.estimated) return h("span.figure", text);
  return h("span.figure.estimate", { title: "Estimated from samples" }, text);
}

export function isEstimate(row, field) {
  return row.marks.estimated.includes(field);
}

/** A row's value in a column, with the marks that follow a doubtful one. */
export function figure(row, { field, kind, signed }) {
  const element = amount(kind, row[field], { estimated: isEstimate(row, field), signed });
  if (signed && row[field]) element.classList.add(row[field] > 0 ? "grew" : "shrank");
  for (const mark of (row[field] != null && row.marks.cautions[field]) || "") {
    element.append(h("sup.caution", { title: CAUTIONS[mark] }, mark));
  }
  return element;
}

export function bar(fraction, estimated = false, tone = "") {
  const style = { width: `${100 * (fraction || 0)}%` };
  return h("span.bar", fraction > 0 && h(`i.${tone}.${estimated ? "hatched" : ""}`, { style }));
}

const toneOf = (part) => `${part.key}.${part.estimated ? "hatched" : ""}`;

/** A line for each share of a time. `labels` names their keys. */
export function partList(parts, labels) {
  const line = (part) =>
    h(
      "li",
      h(`i.swatch.${toneOf(part)}`),
      h("span", labels[part.key]),
      amount("time", part.value, part),
      amount("percent", part.percent, { estimated: parts.some(({ estimated }) => estimated) }),
    );
  return h("ul.parts", parts.map(line));
}

/** One bar divided among `parts`, over their list. */
export function breakdown(parts, labels) {
  const piece = (part) =>
    part.value && h(`i.${toneOf(part)}`, { style: { flexGrow: part.percent } });
  return [h("div.stacked", parts.map(piece)), partList(parts, labels)];
}

export function legend(...entries) {
  return h(
    "div.legend",
    entries.filter(Boolean).map(([tone, label]) => h("span", h(`i.swatch.${tone}`), label)),
  );
}
