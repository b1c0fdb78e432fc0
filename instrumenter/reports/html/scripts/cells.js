// What a table shows for a value of each kind, and how that kind is ordered and searched.

import { endKept, h } from "./dom.js";
import { figure } from "./figures.js";
import { counted, isFigure } from "./format.js";
import { fullName, nameNode, nameSearcher, searcher, wordsOf } from "./names.js";
import { stackSearcher, stackSummary } from "./stacks.js";

export function cell(table, row, column) {
  const value = row[column.field];
  if (isFigure(column.kind)) return figure(row, column);
  if (value == null) return "";
  if (column.kind === "name") return nameNode(value);
  if (column.kind === "flag") return value ? "yes" : "";
  if (column.kind === "threads") return threadsText(value);
  if (column.kind === "stack") return stackSummary(value, row[table.name_field]);
  if (column.field === "source") return h("code.source", { title: value }, value);
  if (column.field === "statement") return h("span", { title: value }, row.brief ?? value);
  if (column.title === "thread") return endKept(value);
  if (column.field === "change") return h(`span.badge.${value}`, value);
  return value;
}

function threadsText([count, first]) {
  return count === 1 ? first[0] : count ? counted(count, "thread") : "";
}

export function risesAtFirst({ kind }) {
  return ["name", "text", "prose", "id", "moment", "stack"].includes(kind);
}

/** Unknown values come last in either direction. */
export function sorted(rows, { field, kind }, rising) {
  const key = { name: fullName, threads: ([count]) => count }[kind] ?? ((value) => value);
  const known = rows.filter((row) => row[field] != null).map((row) => [key(row[field]), row]);
  const sign = rising ? 1 : -1;
  known.sort(([left], [right]) => (left < right ? -sign : left > right ? sign : 0));
  return known.map(([, row]) => row).concat(rows.filter((row) => row[field] == null));
}

/** The rows that hold the query, or else each of its words, in a name, a text, a stack or a thread. */
export function matching(table, query = "") {
  const words = wordsOf(query);
  if (!words.length) return table.rows;
  const [whole, ...each] = [query.trim(), ...words].map((text) => rowSearcher(table, text));
  if (words.length === 1) return table.rows.filter(whole);
  return table.rows.filter((row) => whole(row) || each.every((test) => test(row)));
}

function rowSearcher(table, query) {
  const text = searcher(query);
  const byKind = {
    name: nameSearcher(query),
    text,
    prose: text,
    stack: stackSearcher(query),
    threads: ([, ...threads]) => threads.some(([name]) => text(name)),
  };
  const columns = table.columns.filter(({ kind, title }) => title && byKind[kind]);
  return (row) => columns.some(({ field, kind }) => row[field] != null && byKind[kind](row[field]));
}
