// The tabs of a comparison's page.

import { hasSection, loadTable } from "./data.js";
import { stacksPart } from "./details.js";
import { diffSummary } from "./diff_summary.js";
import { explorer } from "./explorer.js";
import { DiffPainter } from "./flame_painters.js";
import { flameTab } from "./flame_tab.js";
import { start } from "./shell.js";

const WIDTHS = [
  ["value", "Both"],
  ["before", "Before"],
  ["after", "After"],
];

function withSites(id, label, sites, fields) {
  const more = async (table, row) =>
    stacksPart("Sites", await loadTable(sites), row[table.name_field], fields);
  return explorer([
    { id, label, keys: ["name"], more },
    { id: sites, label: "Sites" },
  ]);
}

const methods = withSites("methods", "Methods", "sites", ["delta_calls", "delta_wall_ns"]);
const classes = withSites("allocations", "Classes", "allocation-sites", [
  "delta_count",
  "delta_bytes",
]);

const routes = explorer([
  { id: "routes", label: "Routes", keys: ["name"] },
  { id: "requests", label: "Slowest requests", keys: ["name", "rank"] },
  { id: "sql", label: "Statements", keys: ["name", "route"] },
]);

const lines = explorer([{ id: "lines", label: "Lines", keys: ["name", "line"] }]);

const survivors = explorer([{ id: "survivors", label: "Survivors, of all threads" }]);

start([
  { id: "summary", title: "Summary", build: diffSummary },
  ...(hasSection("routes") ? [{ id: "routes", title: "Routes", build: routes }] : []),
  { id: "flame", title: "Flame graph", build: flameTab(DiffPainter, WIDTHS) },
  { id: "methods", title: "Methods", build: methods },
  { id: "lines", title: "Lines", build: lines },
  { id: "allocations", title: "Allocations", build: classes },
  { id: "heap", title: "Heap", build: survivors },
  {
    id: "threads",
    title: "Threads",
    build: explorer([{ id: "thread-starts", label: "Thread starts" }]),
  },
]);
