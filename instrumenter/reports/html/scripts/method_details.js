// Where a method or a class leads: callers, callees, sites, slow calls and the flame graph.

import { loadTable, section } from "./data.js";
import { actions, columnHeads, growingList, liner, part, stacksPart } from "./details.js";
import { h } from "./dom.js";
import { isEstimate } from "./figures.js";
import { counted, format } from "./format.js";
import { fullName, nameNode } from "./names.js";
import { link } from "./route.js";

const MOST_LINES = 40;

export function methodLink(name) {
  return link("methods", { name: fullName(name) });
}

export async function moreOfMethod(_, row) {
  const tables = ["neighbours", "sites", "calls", "lines"].map(loadTable);
  const [neighbours, sites, calls, lines] = await Promise.all(tables);
  const bins = (await section("histograms"))[row.method];
  const when = (call) => `${call.thread} at ${format("moment", call.entry_ns)}`;
  return [
    sites.rows.length &&
      actions(["Find in the flame graph", link("flame", { q: fullName(row.method) })]),
    linesPart("Lines", lines, row.method),
    bins && part("Time of a call", histogram(bins, isEstimate(row, "p50_ns"))),
    neighboursPart("Callers", neighbours, "callee", "caller", row.method),
    neighboursPart("Callees", neighbours, "caller", "callee", row.method),
    stacksPart("Sites", sites, row.method, ["calls", "wall_ns"]),
    stacksPart("Slowest timed calls", calls, row.method, ["wall_ns"], when),
  ];
}

export async function moreOfClass(_, row) {
  const all = await loadTable("allocation-sites");
  const sites = {
    ...all,
    rows: all.rows.filter(({ under }) => (under ?? null) === (row.under ?? null)),
  };
  const state = { metric: "bytes", q: `new ${fullName(row.class)}` };
  return [
    sites.rows.length && actions(["Find in the flame graph", link("flame", state)]),
    stacksPart("Sites", sites, row.class, ["count", "bytes"]),
  ];
}

export function moreOfLine(table, row) {
  return [moreOfSite(table, row), linesPart("The method's lines", table, row.method, row)];
}

/** A method's lines in the order of the source, each with its code or else its library call. */
function linesPart(title, table, method, current) {
  const rows = table.rows.filter((row) => row.method === method);
  if (!rows.some((row) => row.line != null)) return null;
  const fields = ["self_cpu_ns", "self_wall_ns"];
  const line = liner(table, rows, fields);
  const draw = (row) => {
    const what =
      row.source != null ? h("code", row.source) : row.mostly_in != null && nameNode(row.mostly_in);
    const href = link("lines", { name: fullName(method), line: row.line });
    const label = [h("span.number", String(row.line ?? "–")), what];
    return h(
      "a.line.source",
      { href, title: row.source, "aria-current": row === current },
      line(row, label),
    );
  };
  const inOrder = rows.toSorted((a, b) => (a.line ?? Infinity) - (b.line ?? Infinity));
  return part(columnHeads(table, title, fields), growingList(inOrder, draw, MOST_LINES));
}

export function moreOfSite(_, row) {
  return actions(["Open the method", methodLink(row.method)]);
}

/** For a row that totals a class or a package: a link to its members in the tab `tab`. */
export function moreOfGroup(tab, label) {
  return (table, row) => {
    const name = fullName(row[table.name_field]);
    const q = `^${name.replace(/[^\w]/g, "\\$&")}[. ]`;
    return !name.startsWith("[") && actions([label, link(tab, { q })]);
  };
}

function neighboursPart(title, table, own, other, name) {
  const rows = table.rows.filter((row) => row[own] === name);
  const fields = ["calls", "wall_ns"];
  const line = liner(table, rows, fields);
  const draw = (row) => {
    const isMethod = !fullName(row[other]).startsWith("[");
    const content = line(row, nameNode(row[other]));
    return isMethod
      ? h("a.line", { href: methodLink(row[other]) }, content)
      : h("div.line", content);
  };
  return rows.length && part(columnHeads(table, title, fields), growingList(rows, draw));
}

/** Each bin holds the calls that took up to twice as long as those of the one before. */
function histogram(bins, estimated) {
  const calls = new Map(bins);
  const first = Math.max(0, bins[0][0] - 1);
  const last = Math.max(bins.at(-1)[0] + 1, first + 11);
  const most = Math.max(...calls.values());
  const edge = (bin) => format("time", Math.floor(2 ** (bin - 1)));
  const columns = Array.from({ length: last - first + 1 }, (_, step) => {
    const [bin, count] = [first + step, calls.get(first + step) ?? 0];
    const title = `${edge(bin)} to ${edge(bin + 1)}: ${counted(count, "timed call")}`;
    const style = { height: `${(100 * count) / most}%` };
    return h("span", { title }, count && h(`i.${estimated ? "hatched" : ""}`, { style }));
  });
  const ticks = [first, (first + last + 1) / 2, last + 1].map((bin) => h("span", edge(bin)));
  return [
    h("div.histogram", { role: "img", "aria-label": "Histogram of call times" }, columns),
    h("div.ticks", ticks),
  ];
}
