// The first page of a comparison: the gate's verdict, the totals and the largest changes.

import { cell } from "./cells.js";
import { section, withRows } from "./data.js";
import { card, empty, h, prose } from "./dom.js";
import { amount, figure } from "./figures.js";
import { DiffPainter } from "./flame_painters.js";
import { flamePreview } from "./flame_preview.js";
import { format } from "./format.js";
import { fullName, nameNode } from "./names.js";
import { link } from "./route.js";

const CHANGES = ["grew", "appeared", "shrank", "vanished", "same"];

export async function diffSummary() {
  const data = await section("summary");
  const element = h(
    "div.page",
    verdicts(data.gate),
    data.warnings.map((text) => h("p.warning", prose(text))),
    h("div.tiles", data.totals.map(tile)),
    changes("Methods", "methods", data.methods, ["calls", "self_wall_ns"]),
    await flamePreview(DiffPainter),
    changes("Allocations", "allocations", data.allocations, ["count", "bytes"]),
  );
  return { element };
}

function verdicts(gate) {
  const boxes = [];
  for (const { text, is_verdict, stack } of gate) {
    if (is_verdict) {
      boxes.push(
        h(`section.verdict.${text.startsWith("Passed") ? "passed" : "failed"}`, h("h2", text)),
      );
    } else {
      boxes.at(-1).append(h("p", prose(text)), stack.length ? h("pre", stack.join("\n")) : "");
    }
  }
  return boxes;
}

function tile({ label, kind, before, after, percent, estimated }) {
  const change = amount("percent", percent, { estimated, signed: true });
  if (after !== before) change.classList.add(after > before ? "grew" : "shrank");
  const sides = [before, after].map((value) => format(kind, value, { estimated }));
  return h("div.tile", h("h3", label), change, h("p", sides.join(" → ")));
}

function changes(title, tab, { counts, table: packed, why_empty }, fields) {
  const table = withRows(packed);
  const tally = CHANGES.filter((change) => counts[change]).map((change) =>
    h(
      `a.badge.${change}`,
      { href: link(tab, { q: `^${change}$` }) },
      `${format("count", counts[change])} ${change}`,
    ),
  );
  const aside = [h("span.tally", tally), h("a.more", { href: link(tab) }, "All rows")];
  if (!table.rows.length) return card(title, aside, empty(why_empty));
  const name = table.columns.find(({ kind }) => kind === "name");
  const columns = fields
    .flatMap((field) =>
      ["before", "after", "delta"].map((side) => table.column(`${side}_${field}`)),
    )
    .filter(Boolean);
  const line = (row) =>
    h(
      "a.rank.change",
      { href: link(tab, { name: fullName(row[name.field]) }) },
      h("span.kind", cell(table, row, table.column("change"))),
      nameNode(row[name.field]),
      columns.map((column) => figure(row, column)),
    );
  const titles = columns.map((column) => h("span.figure", column.title));
  const head = h(
    "div.rank.change.titles",
    h("span.kind", "change"),
    h("span.name", name.title),
    titles,
  );
  return card(title, aside, head, table.rows.map(line));
}
