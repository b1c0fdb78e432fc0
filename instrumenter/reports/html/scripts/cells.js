// What a table shows for a value of each kind, and how that kind is ordered and searched.

import { h } from "./dom.js";
import { figure } from "./figures.js";
import { counted, isFigure } from "./format.js";
import { fullName, nameNode, nameSearcher, searcher } from "./names.js";
import { stackSummary } from "./stacks.js";

export function cell(table, row, column) {
  const value = row[column.field];
  if (isFigure(column.kind)) return figure(row, column);
  if (value == null) return "";
  if (column.kind === "name") return nameNode(value);
  if (column.kind === "flag") return value ? "yes" : "";
  if (column.kind === "threads") return threadsText(value);
  if (column.kind === "stack") return stackSummary(value, row[table.name_field]);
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

export function matching(table, query) {
  if (!query) return table.rows;
  const [name, text] = [nameSearcher(query), searcher(query)];
  const tests = table.columns
    .filter(({ kind, title }) => title && ["name", "text", "prose"].includes(kind))
    .map(({ field, kind }) => [field, kind === "name" ? name : text]);
  return table.rows.filter((row) =>
    tests.some(([field, test]) => row[field] != null && test(row[field])),
  );
}
