// A flame graph for a first page. A click leads to that frame in the real one.

import { section } from "./data.js";
import { card, h } from "./dom.js";
import { FLAME_ROW, FlameCanvas } from "./flame_canvas.js";
import { flameGraph } from "./flame_graph.js";
import { FlameLayout } from "./flame_layout.js";
import { METRICS } from "./flame_painters.js";
import { membersOf, scopesOf } from "./flame_scopes.js";
import { link } from "./route.js";

const MOST_ROWS = 13;

export async function flamePreview(Painter) {
  const [flames, stacks] = await Promise.all([section("flames"), section("flame-folded")]);
  const [metric] = Object.keys(stacks);
  if (!metric) return null;
  const [scope] = scopesOf(flames, stacks, metric).scopes;
  const graph = flameGraph(flames, stacks, metric, membersOf(scope), false);
  const onClick = (frame) => {
    location.hash = link("flame", { zoom: frame ? layout.idOf(frame) : null });
  };
  const flame = new FlameCanvas({ onClick });
  const options = { metric, scope, included: new Set(flames.included) };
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
