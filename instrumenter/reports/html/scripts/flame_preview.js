// A flame graph for a first page. A click leads to that frame in the real one.

import { section } from "./data.js";
import { card, h } from "./dom.js";
import { FLAME_ROW, FlameCanvas } from "./flame_canvas.js";
import { FlameLayout } from "./flame_layout.js";
import { METRICS } from "./flame_painters.js";
import { fullName } from "./names.js";
import { link } from "./route.js";

const MOST_ROWS = 13;

export async function flamePreview(Painter) {
  const { metrics, included } = await section("flames");
  if (!metrics.length) return null;
  const [{ id: metric, scopes }] = metrics;
  const graph = await section(scopes[0].graphs[0]);
  const onClick = (frame) => {
    location.hash = link("flame", { q: fullName(graph.name[frame]) });
  };
  const flame = new FlameCanvas({ onClick });
  const options = { metric, scope: scopes[0], included: new Set(included) };
  const painter = new Painter(graph, options);
  const layout = new FlameLayout(graph, graph.value);
  const rows = Math.max(...layout.boxes(0, 1000, 2).map(({ frame }) => graph.depth[frame])) + 1;
  flame.element.tabIndex = -1;
  flame.element.classList.add("preview");
  flame.element.classList.toggle("cut", rows > MOST_ROWS);
  flame.element.style.height = `${Math.min(rows, MOST_ROWS) * FLAME_ROW}px`;
  flame.show(layout, painter);
  const aside = [painter.legend(), h("a.more", { href: link("flame") }, "Explore")];
  return card(`${METRICS[metric].label} by stack`, aside, flame.element);
}
