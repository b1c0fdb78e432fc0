// The heap after each collection, the largest survivors, and a flame graph of them all.

import { segmented } from "./controls.js";
import { loadTable, section } from "./data.js";
import { columnHeads, growingList, liner, notNarrowed, stackDisclosure } from "./details.js";
import { card, empty, h, prose } from "./dom.js";
import { FLAME_ROW, FlameCanvas } from "./flame_canvas.js";
import { flameGraph } from "./flame_graph.js";
import { FlameLayout } from "./flame_layout.js";
import { Painter } from "./flame_painters.js";
import { counted, format } from "./format.js";
import { heapChart } from "./heap_chart.js";
import { nameParts } from "./names.js";
import { link, remember } from "./route.js";
import { loadStacks } from "./stacks.js";

const WIDTHS = [
  ["bytes", "Alive"],
  ["growth_bytes", "Growth"],
];
const FIELDS = ["growth_bytes", "bytes"];
const MOST_ROWS = 24;

/** The state is `width` and `zoom`. */
export async function heapTab(tab) {
  const [heap, table] = await Promise.all([section("heap"), loadTable("survivors"), loadStacks()]);
  const flame = table.rows.length ? survivorsFlame(heap, tab) : null;
  const element = h(
    "div.page.heap",
    notNarrowed("A window does not narrow this tab. It is that of the whole recording."),
    heap.charts.map(chartCard),
    heap.left_out && h("p.quiet", `${counted(heap.left_out, "smaller heap")} left out.`),
    flame ? [largest(table), flame.element] : card("Survivors", null, empty(table.why_empty)),
  );
  return { element, show: flame?.show };
}

function chartCard(chart) {
  const title = `Heap after each collection${chart.jvm ? ` in ${chart.jvm}` : ""}`;
  const limit = chart.limit ? ` The limit is ${format("bytes", chart.limit)}.` : "";
  const key = h("span.quiet", `Blue: the old generation was collected too.${limit}`);
  return card(title, key, heapChart(chart));
}

function largest(table) {
  const line = liner(table, table.rows, FIELDS);
  const draw = (row) => {
    const { short, rest } = nameParts(row.line);
    const what = [h("b", nameParts(row.class).short), ` from ${short}${rest ?? ""}`];
    const more = [
      row.route && ` for ${row.route}`,
      row.holder && [", held by ", h("code", row.holder)],
    ];
    return stackDisclosure(line(row, h("span", what, more)), row.stack);
  };
  const all = h("a.more", { href: link("allocations", { of: "survivors" }) }, "As a table");
  return card(
    "Survivors",
    all,
    h(
      "section.part",
      h("h3", columnHeads(table, "class and line", FIELDS)),
      growingList(table.rows, draw),
    ),
    h("p.quiet", prose(table.notes.join(" "))),
  );
}

function survivorsFlame({ flames, stacks }, tab) {
  let shown = {};
  const flame = new FlameCanvas({ onChoose: noteZoom });
  const onclick = () => {
    flame.element.focus();
    flame.zoomTo(0);
  };
  const reset = h("button.button", { onclick }, "Zoom out");
  const nothing = empty("Nothing grew in the later half of the recording.");
  const widths = segmented("Width", WIDTHS, (width) => show({ ...shown, width }));
  function noteZoom() {
    const zoom = flame.zoom ? flame.layout.idOf(flame.zoom) : undefined;
    if (zoom !== shown.zoom) remember(tab, (shown = { ...shown, zoom }), true);
    reset.hidden = !flame.zoom;
  }
  function show(state) {
    shown = state;
    const [width, label] = WIDTHS.find(([field]) => field === state.width) ?? WIDTHS[0];
    remember(tab, state);
    widths.press(width);
    const graph = flameGraph(flames, stacks, width, [1], false);
    const options = { metric: "bytes", scope: { label }, included: new Set(flames.included) };
    const rows = graph.depth.reduce((most, depth) => Math.max(most, depth + 1), 1);
    flame.element.style.height = `${Math.min(rows, MOST_ROWS) * FLAME_ROW + 2}px`;
    flame.element.hidden = !graph.value[0];
    nothing.hidden = !flame.element.hidden;
    flame.show(new FlameLayout(graph, graph.value), new Painter(graph, options));
    const zoom = flame.layout.frameOf(state.zoom) ?? 0;
    flame.restore(zoom, zoom);
    reset.hidden = !zoom;
  }
  const element = card("Survivors by stack", [reset, widths.element], flame.element, nothing);
  return { element, show };
}
