// The flame graph with its metric, direction, search and thread filter.

import { searchBox, segmented } from "./controls.js";
import { section } from "./data.js";
import { empty, fill, h } from "./dom.js";
import { amount, bar } from "./figures.js";
import { FlameCanvas } from "./flame_canvas.js";
import { FlameLayout } from "./flame_layout.js";
import { METRICS } from "./flame_painters.js";
import { counted, format } from "./format.js";
import { fullName, nameSearcher } from "./names.js";
import { link, remember } from "./route.js";

const DIRECTIONS = [
  ["down", "Top down"],
  ["up", "Inverted"],
];

/** `widths` are pairs of a graph's column and its label, if there is a choice. */
export function flameTab(Painter, widths = [["value", ""]]) {
  return async (tab) => {
    const flames = await section("flames");
    if (!flames.metrics.length) return { element: h("div.page", empty(flames.why_empty)) };
    return new FlameTab(tab, flames, Painter, widths);
  };
}

class FlameTab {
  constructor(tab, flames, Painter, widths) {
    Object.assign(this, { tab, flames, Painter, widths, included: new Set(flames.included) });
    const setter = (key) => (value) => this.show({ ...this.state, [key]: value });
    const metrics = flames.metrics.map(({ id }) => [id, METRICS[id].label]);
    this.metrics = segmented("Metric", metrics, setter("metric"));
    this.directions = segmented("Direction", DIRECTIONS, setter("way"));
    this.sides = segmented("Width", widths, setter("width"));
    this.search = searchBox("Search frames", setter("q"), () => this.nextMatch());
    this.chooseScope = setter("thread");
    this.flame = new FlameCanvas({ onChoose: (frame) => this.describe(frame) });
    this.found = h("span.count", { role: "status" });
    const onclick = () => {
      this.flame.zoomTo(0);
      this.flame.element.focus();
    };
    this.reset = h("button.button", { onclick }, "Zoom out");
    this.scopes = h("aside.scopes", { "aria-label": "Threads" });
    this.chosen = h("div.chosen", { "aria-live": "polite" });
    this.notes = h("footer.notes");
    const controls = [this.metrics, this.directions, this.sides, this.search];
    this.element = h(
      "div.workspace",
      h(
        "div.toolbar",
        controls.map(({ element }) => element),
        this.found,
        this.reset,
      ),
      h("div.split", this.scopes, h("div.panel", this.flame.element, this.chosen, this.notes)),
    );
  }

  async show(state) {
    this.state = state;
    const metric =
      this.flames.metrics.find(({ id }) => id === state.metric) ?? this.flames.metrics[0];
    const scope = metric.scopes.find((each) => keyOf(each) === state.thread) ?? metric.scopes[0];
    const isInverted = state.way === "up";
    const [width] = this.widths.find(([column]) => column === state.width) ?? this.widths[0];
    const graph = await section(scope.graphs[Number(isInverted)]);
    if (state !== this.state) return;
    remember(this.tab, state);
    this.metrics.press(metric.id);
    this.directions.press(isInverted ? "up" : "down");
    this.sides.press(width);
    this.search.set(state.q ?? "");
    this.listScopes(metric, scope);
    if (this.layout?.widths !== graph[width] || this.painter.scope !== scope) {
      const options = { metric: metric.id, scope, included: this.included, isInverted };
      this.painter = new this.Painter(graph, options);
      this.layout = new FlameLayout(graph, graph[width]);
      this.flame.show(this.layout, this.painter);
      this.describe(0);
      const floor = format(METRICS[metric.id].kind, graph.floor);
      fill(
        this.notes,
        this.painter.legend(),
        graph.floor &&
          h("span", `Frames of ${floor} or less may be left out; those above still count them.`),
        h("span.keys", "Click or Enter zooms, arrows move, Esc zooms out"),
      );
    }
    this.find(state.q);
    if (!this.search.element.contains(document.activeElement)) this.flame.choose(this.matches[0]);
  }

  listScopes(metric, current) {
    const { kind } = METRICS[metric.id];
    const hadFocus = this.scopes.contains(document.activeElement);
    const { scrollTop } = this.scopes;
    const line = (scope) =>
      h(
        `button.line.${scope.kind}`,
        { "aria-pressed": scope === current, onclick: () => this.chooseScope(keyOf(scope)) },
        h("span.label", { title: scope.label }, scope.label),
        amount(kind === "count" ? "brief" : kind, scope.change ?? scope.value, {
          estimated: scope.estimated,
          signed: "change" in scope,
        }),
        bar(scope.value / metric.scopes[0].value, scope.estimated),
      );
    const group = (title, ...kinds) => {
      const scopes = metric.scopes.filter((scope) => kinds.includes(scope.kind));
      return scopes.length && [title && h("h3", title), scopes.map(line)];
    };
    fill(
      this.scopes,
      [group("", "all"), group("JVMs", "jvm"), group("Pools", "pool"), group("Threads", "thread")],
      metric.left_out &&
        h("p.quiet", `${format("count", metric.left_out)} smaller ones are only in the totals.`),
    );
    this.scopes.hidden = this.flames.metrics.every(({ scopes }) => scopes.length <= 2);
    this.scopes.scrollTop = scrollTop;
    if (hadFocus) this.scopes.querySelector("[aria-pressed=true]").focus();
  }

  find(query) {
    const test = query ? nameSearcher(query) : null;
    this.matches = test ? this.layout.outermost(test) : [];
    this.flame.highlight(test);
    const { floor } = this.layout.graph;
    const estimated = this.painter.isEstimate(0);
    const share = format("percent", 100 * this.layout.share(this.matches), { estimated });
    const found = `${counted(this.matches.length, "match", "matches")}, ${floor ? "at least " : ""}${share} of the width`;
    fill(this.found, test && (this.matches.length ? found : "No frame matches"));
  }

  nextMatch() {
    const next = (this.matches.indexOf(this.flame.chosen) + 1) % this.matches.length;
    this.flame.choose(this.matches[next]);
  }

  describe(frame) {
    const name = this.layout.graph.name[frame];
    const text = fullName(name);
    const isRow = this.included.has(name) && !text.startsWith("[");
    const [tab, row] = text.startsWith("new ") ? ["allocations", text.slice(4)] : ["methods", text];
    const open = isRow && h("a.button", { href: link(tab, { name: row }) }, "Details");
    fill(this.chosen, this.painter.tooltip(frame), open);
    this.reset.hidden = !this.flame.zoom;
  }
}

function keyOf({ kind, label }) {
  return kind === "all" ? "" : `${kind}:${label}`;
}
