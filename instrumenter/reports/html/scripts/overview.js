// The first page of a report: the answer, and how far to trust it.

import { segmented } from "./controls.js";
import { section, shownWindow, withRows } from "./data.js";
import { wholeRunMark } from "./details.js";
import { card, empty, fill, h, prose } from "./dom.js";
import { amount, bar, breakdown, figure, isEstimate, partList } from "./figures.js";
import { findingsCard, opening } from "./findings.js";
import { Painter } from "./flame_painters.js";
import { flamePreview } from "./flame_preview.js";
import { methodLink } from "./method_details.js";
import { fullName, nameNode, nameParts } from "./names.js";
import { link, remember } from "./route.js";

const STATES = {
  cpu: "On a CPU",
  running: "Runnable",
  io: "In I/O, or awaiting a CPU",
  locks: "Blocked on a lock",
  waiting: "Waiting or asleep",
  gc: "Paused for GC",
};
const SOURCES = {
  measured: "Timed on every call",
  sampled: "Estimated from samples",
  unattributed: "Explained by no sample",
};

export async function overview(tab) {
  const [data, run] = await Promise.all([section("overview"), section("whole-run")]);
  const ranks = hottest(data, tab);
  const element = h(
    "div.page",
    (shownWindow() || !run.findings.found.length) && headline(data),
    !shownWindow() && opening(run.findings),
    run.warnings.map((text) => h("p.warning", prose(text))),
    h("div.tiles", data.tiles.map(tile)),
    await findingsCard(run.findings),
    h(
      "div.columns",
      h("div", ranks.element, await flamePreview(Painter), mostMade(data)),
      h("div", timeCard(run.time), trust(data.sources, [...data.facts, ...run.facts])),
    ),
  );
  return { element, show: ranks.show };
}

function headline({ rankings: [ranking] }) {
  const table = ranking && withRows(ranking.table);
  const row = table?.rows.find(({ method }) => !fullName(method).startsWith("["));
  if (!row) return null;
  const name = h("a", { href: methodLink(row.method) }, nameParts(row.method).short);
  const calls = row.calls && [
    figure(row, table.column("calls")),
    row.calls === 1 ? " call" : " calls",
  ];
  if (!ranking.share) return h("p.headline", name, " is called most, with ", calls, ".");
  const share = figure(row, table.column(ranking.share));
  const time = ranking.label === "CPU" ? "CPU" : "wall";
  const [first] = table.rows;
  const unexplained = first !== row && [
    " No sample explains ",
    figure(first, table.column(ranking.share)),
    ".",
  ];
  return h(
    "p.headline",
    name,
    " takes ",
    share,
    ` of the ${time} time`,
    calls && [", in ", calls],
    ".",
    unexplained,
  );
}

function tile({ label, kind, value, estimated, note }) {
  return h("div.tile", h("h3", label), amount(kind, value, { estimated }), h("p", note));
}

function ranked(table, fields, barField, linkOf) {
  const columns = fields.map(table.column).filter(Boolean);
  const name = table.columns.find(({ kind }) => kind === "name");
  const line = (row) =>
    h(
      "a.rank",
      { href: linkOf(row[name.field]) },
      nameNode(row[name.field]),
      row.under != null && h("span.under", `by libraries under ${nameParts(row.under).short}`),
      bar(
        row[barField] / table.rows[0][barField],
        isEstimate(row, barField),
        fullName(row[name.field]).startsWith("[") ? "neutral" : "",
      ),
      columns.map((column) => figure(row, column)),
    );
  const titles = columns.map(({ title }) => h("span.figure", title));
  return [
    h("div.rank.titles", h("span.name", name.title), h("span.bar"), titles),
    table.rows.map(line),
  ];
}

function hottest({ rankings, why_no_methods }, tab) {
  if (!rankings.length) return { element: card("Hottest methods", null, empty(why_no_methods)) };
  const list = h("div");
  const options = rankings.map((ranking) => [ranking, ranking.label]);
  const switcher = segmented("Rank by", options, (ranking) => {
    remember(tab, { rank: ranking.label });
    choose(ranking);
  });
  function choose(ranking) {
    const { table, field, share } = ranking;
    switcher.press(ranking);
    const fields = share ? [share, field, "calls"] : ["self_wall_ns", "calls"];
    fill(list, ranked(withRows(table), fields, field, methodLink));
  }
  const show = ({ rank }) => choose(rankings.find(({ label }) => label === rank) ?? rankings[0]);
  const all = h("a.more", { href: link("methods") }, "All methods");
  return { element: card("Hottest methods", [switcher.element, all], list), show };
}

function mostMade({ most_made, allocation_notes, why_no_allocations }) {
  const table = withRows(most_made);
  if (!table.rows.length) return card("Most allocated", null, empty(why_no_allocations));
  const linkOf = (name) => link("allocations", { name: fullName(name) });
  const barField = table.column("bytes") ? "bytes" : "count";
  return card(
    "Most allocated",
    h("a.more", { href: link("allocations") }, "All classes"),
    ranked(table, ["bytes_percent", "bytes", "count"], barField, linkOf),
    h("p.quiet", prose(allocation_notes.join(" "))),
  );
}

function trust(parts, facts) {
  const lines = facts.map((text) => h("li", prose(text)));
  const body = [
    parts.length && [h("h3", "Of the methods' wall time"), breakdown(parts, SOURCES)],
    lines.length && h("ul.plain", lines),
  ];
  return body.some(Boolean) && card("How far to trust it", null, body);
}

function timeCard({ parts, gc, why_empty }) {
  const pauses = gc && [
    h("h3", "Of the recording"),
    h("div.gauge", bar(Math.min(1, gc.percent / 100), false, "gc")),
    partList([{ key: "gc", ...gc }], STATES),
  ];
  return card(
    "Where the time went",
    [wholeRunMark(), (parts.length || gc) && h("a.more", { href: link("timeline") }, "Timeline")],
    parts.length ? [h("h3", "Of all threads' time"), breakdown(parts, STATES)] : empty(why_empty),
    pauses,
  );
}
