// All that is known of one row, and the parts that such details are made of.

import { cell } from "./cells.js";
import { shownWindow } from "./data.js";
import { facts, h } from "./dom.js";
import { amount, bar, figure, isEstimate } from "./figures.js";
import { counted, format } from "./format.js";
import { nameParts } from "./names.js";
import { distinctSummaries, stackList } from "./stacks.js";

const SHOWN_AT_FIRST = 5;
const SHOWN_AT_A_TIME = 50;

export function rowDetails(table, row, more) {
  const ofKind = (...kinds) => table.columns.filter(({ kind }) => kinds.includes(kind));
  const listed = table.columns.filter(
    ({ field, kind, title }) =>
      title && field !== table.name_field && !["stack", "threads"].includes(kind),
  );
  return [
    heading(table, row),
    facts(listed.map((column) => [column.title, cell(table, row, column) || "–"])),
    more,
    ofKind("stack").map(({ field }) => row[field] && part("Stack", stackList(row[field]))),
    ofKind("threads").map(({ field }) => row[field][0] && threadsPart(row[field])),
  ];
}

function heading(table, row) {
  const value = row[table.name_field];
  if (table.column(table.name_field)?.kind !== "name") return h("h2", value);
  const { pack, short, rest } = nameParts(value);
  return [h("p.pack", pack), h("h2", short, h("span.rest", rest))];
}

export function part(title, ...body) {
  return h("section.part", h("h3", title), body);
}

/** For a card that a window does not narrow. */
export function wholeRunMark() {
  return shownWindow() && h("span.badge.same", "whole recording");
}

/** The same for a table or a tab. */
export function notNarrowed(sentence) {
  return shownWindow() && h("p.not-narrowed", { role: "note" }, sentence);
}

export function actions(...pairs) {
  return h(
    "div.actions",
    pairs.map(([label, href]) => h("a.button", { href }, label)),
  );
}

/** The first few of `items`, and a button for more. */
export function growingList(items, draw, first = SHOWN_AT_FIRST) {
  const list = h("div.list");
  const onclick = () => {
    const known = list.children.length;
    grow(SHOWN_AT_A_TIME);
    // The button may have gone, and the reader's place with it.
    list.children[known].tabIndex = list.children[known].matches("a") ? 0 : -1;
    list.children[known].focus({ preventScroll: true });
  };
  const more = h("button.link", { onclick });
  function grow(by) {
    list.append(...items.slice(list.children.length, list.children.length + by).map(draw));
    const rest = items.length - list.children.length;
    more.textContent = `${format("count", rest)} more`;
    more.hidden = !rest;
  }
  grow(first);
  return [list, more];
}

/** Draws a line for a row of `table`: a label, the figures `fields`, and a bar for the last. */
export function liner(table, rows, fields) {
  const columns = fields.map(table.column).filter(Boolean);
  const last = columns.at(-1)?.field;
  const largest = rows.reduce((most, row) => Math.max(most, Math.abs(row[last] ?? 0)), 0);
  const tone = (row) => (columns.at(-1)?.signed ? (row[last] > 0 ? "up" : "down") : "");
  return (row, label) => [
    h("span.label", label),
    columns.map((column) => figure(row, column)),
    bar(Math.abs(row[last]) / largest, isEstimate(row, last), tone(row)),
  ];
}

export function columnHeads(table, title, fields) {
  const titles = fields.map((field) => table.column(field)?.title).filter(Boolean);
  return [h("span.label", title), titles.map((text) => h("span.figure", text))];
}

/** The rows of `table` that belong to `name`, each of which opens to its stack and threads. */
export function stacksPart(title, table, name, fields, labelOf) {
  const rows = table.rows.filter((row) => row[table.name_field] === name);
  if (!rows.length) return null;
  const line = liner(table, rows, fields);
  const summaryOf = distinctSummaries(name);
  const draw = (row) => {
    const label = labelOf?.(row) ?? summaryOf(row.stack);
    return stackDisclosure(line(row, label), row.stack, row.threads);
  };
  const leftOut = table.left_out[name];
  return part(
    columnHeads(table, title, fields),
    growingList(rows, draw),
    leftOut && h("p.quiet", `${counted(leftOut, "smaller one")} left out of this page.`),
  );
}

/** A line that opens to a stack, which is built only then. */
export function stackDisclosure(summary, stack, threads = [0]) {
  const element = h("details", h("summary.line", summary));
  const opened = () => element.append(stackList(stack), ...threadChips(threads));
  element.addEventListener("toggle", opened, { once: true });
  return element;
}

function threadChips([count, ...shown]) {
  const chips = shown.map(([name, n]) => h("span", name, " ", n != null && amount("count", n)));
  const rest = count > shown.length && h("span", `and ${count - shown.length} more`);
  return count ? [h("p.chips", chips, rest)] : [];
}

function threadsPart([count, ...shown]) {
  const draw = ([name, n]) =>
    h("div.line", h("span.label", name), n != null && [amount("count", n), bar(n / shown[0][1])]);
  const rest = count - shown.length;
  return part(
    "Threads",
    growingList(shown, draw),
    rest && h("p.quiet", `${counted(rest, "less busy thread")} left out of this page.`),
  );
}
