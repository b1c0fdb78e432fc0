// Where a route leads: its slowest requests and statements, then a request's tree and lines.

import { loadTable, section, withRows } from "./data.js";
import { columnHeads, growingList, liner, part } from "./details.js";
import { h, prose } from "./dom.js";
import { format } from "./format.js";
import { methodLink } from "./method_details.js";
import { fullName, nameNode } from "./names.js";
import { link } from "./route.js";

const MOST_NODES = 40;
const STEP_NAMES = { queued: "queued for ", work: "", statement: "" };

export async function moreOfRoute(_, row) {
  const [requests, sql] = await Promise.all(["requests", "sql"].map(loadTable));
  const slow = (each) => [
    link("routes", { of: "requests", request: each.request }),
    [`Request ${each.request}`, each.mostly_in && `, mostly in ${each.mostly_in}`],
  ];
  const statement = (each) => [
    link("routes", { of: "sql", name: each.statement, route: each.route }),
    h("code", { title: each.statement }, each.brief),
  ];
  const own = (table) => table.rows.filter((each) => each.route === row.route);
  return [
    linksPart("Slowest requests", requests, own(requests), ["wall_ns"], slow),
    linksPart("Statements", sql, own(sql), ["per_request", "wall_ns"], statement),
    await workParts("route-work", row.route, "`wrench report --route` shows its tree."),
  ];
}

export function moreOfRequest(_, row) {
  return workParts("request-work", row.request);
}

async function workParts(name, key, otherwise) {
  const work = new Map(await section(name)).get(key);
  if (!work) return h("p.quiet", prose(otherwise));
  const [tree, lines] = [work.tree, work.lines].map(withRows);
  const node = (each) => {
    const label = h(
      "span",
      { style: { paddingLeft: `${each.depth * 0.6}em` } },
      nameNode(each.method),
    );
    return [fullName(each.method).startsWith("[") ? null : methodLink(each.method), label];
  };
  const line = (each) => [
    link("lines", { name: fullName(each.method), line: each.line }),
    [h("span.number", String(each.line ?? "–")), nameNode(each.method)],
  ];
  return [
    work.steps.length && part("Timeline", timeline(work.steps)),
    linksPart("Call tree", tree, tree.rows, ["calls", "wall_ns"], node, MOST_NODES) ||
      h("p.quiet", prose(tree.why_empty)),
    linksPart("Lines", lines, lines.rows, ["self_wall_ns"], line),
  ];
}

/** `linkOf(row)` gives an address, or null, and a label. */
function linksPart(title, table, rows, fields, linkOf, first) {
  const line = liner(table, rows, fields);
  const draw = (row) => {
    const [href, label] = linkOf(row);
    return h(href ? "a.line" : "div.line", { href }, line(row, label));
  };
  return rows.length && part(columnHeads(table, title, fields), growingList(rows, draw, first));
}

/** A lane for each thread, each wait in a queue and each statement. */
function timeline(steps) {
  const start = Math.min(0, ...steps.map(([, , after]) => after));
  const length = Math.max(1, ...steps.map(([, , after, wall]) => after + wall)) - start;
  const lanes = new Map();
  for (const [kind, label, after, wall, brief] of steps) {
    const name = STEP_NAMES[kind] + label;
    if (!lanes.has(name)) lanes.set(name, { kind, brief, spans: [] });
    lanes.get(name).spans.push([after - start, wall]);
  }
  const draw = ([name, { kind, brief, spans }]) => {
    const bars = spans.map(([at, wall]) =>
      h(`i.${kind}`, {
        style: { left: `${(100 * at) / length}%`, width: `${(100 * wall) / length}%` },
      }),
    );
    const total = format(
      "time",
      spans.reduce((sum, [, wall]) => sum + wall, 0),
    );
    const times = spans.length > 1 ? `${spans.length} × ` : "";
    const label = h("span.label", { title: name }, times, STEP_NAMES[kind], brief);
    return h("div.step", h("div.line", label, h("span.figure", total)), h("div.track", bars));
  };
  return growingList([...lanes], draw, MOST_NODES);
}
