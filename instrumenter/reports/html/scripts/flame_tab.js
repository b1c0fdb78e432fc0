// The flame graph with its metric, frames, direction, search and thread filter.

import { searchBox, segmented } from "./controls.js";
import { section, shownWindow } from "./data.js";
import { empty, endKept, fill, h } from "./dom.js";
import { amount, bar } from "./figures.js";
import { FlameCanvas } from "./flame_canvas.js";
import { flameGraph } from "./flame_graph.js";
import { FlameLayout } from "./flame_layout.js";
import { METRICS } from "./flame_painters.js";
import { membersOf, scopesOf } from "./flame_scopes.js";
import { counted, format } from "./format.js";
import { fullName, nameSearcher } from "./names.js";
import { link, remember } from "./route.js";

const DIRECTIONS = [
  ["down", "Top down"],
  ["up", "Inverted"],
];
const FRAMES = [
  ["folded", "Folded"],
  ["included", "Included"],
  ["all", "All frames"],
];

const oneOf = (options, given) => (options.find(([value]) => value === given) ?? options[0])[0];

/** `widths` are pairs of a graph's column and its label, if there is a choice. */
export function flameTab(Painter, widths = [["value", ""]]) {
  return async (tab) => new FlameTab(tab, await section("flames"), Painter, widths);
}

/** The state is `metric`, `frames`, `way`, `width`, `thread`, `q`, `zoom` and the chosen `frame`. */
class FlameTab {
  constructor(tab, flames, Painter, widths) {
    Object.assign(this, { tab, flames, Painter, widths, included: new Set(flames.included) });
    const setter = (key) => (value) => this.show({ ...this.state, [key]: value });
    const metrics = Object.entries(METRICS).map(([id, { label }]) => [id, label]);
    this.metrics = segmented("Metric", metrics, setter("metric"));
    this.frames = segmented("Frames", FRAMES, setter("frames"));
    this.directions = segmented("Direction", DIRECTIONS, setter("way"));
    this.sides = segmented("Width", widths, setter("width"));
    this.search = searchBox("Search frames", setter("q"), () => this.nextMatch());
    this.chooseScope = setter("thread");
    this.flame = new FlameCanvas({ onChoose: () => this.noteChoice() });
    this.found = h("span.count", { role: "status" });
    const onclick = () => {
      this.flame.element.focus();
      this.flame.zoomTo(0);
    };
    this.reset = h("button.button", { onclick }, "Zoom out");
    this.scopes = h("aside.scopes", { "aria-label": "Threads" });
    this.nothing = h("div.nothing");
    this.chosen = h("div.chosen", { "aria-live": "polite" });
    this.notes = h("footer.notes");
    const controls = [this.metrics, this.frames, this.directions, this.sides, this.search];
    const toolbar = [...controls.map(({ element }) => element), this.found, this.reset];
    const panel = h("div.panel", this.flame.element, this.nothing, this.chosen, this.notes);
    this.element = h(
      "div.workspace",
      h("div.toolbar", toolbar),
      h("div.split", this.scopes, panel),
    );
  }

  async show(state) {
    this.state = state;
    const frames = oneOf(FRAMES, state.frames);
    const stacks = await section(`flame-${frames}`);
    if (state !== this.state) return;
    remember(this.tab, state);
    const offered = Object.keys(stacks);
    const metric = Object.hasOwn(METRICS, state.metric) ? state.metric : (offered[0] ?? "cpu");
    const [way, width] = [oneOf(DIRECTIONS, state.way), oneOf(this.widths, state.width)];
    this.metrics.press(metric, offered);
    this.frames.press(frames);
    this.directions.press(way);
    this.sides.press(width);
    this.search.set(state.q ?? "");
    const drawing = JSON.stringify([metric, frames, way, width, state.thread]);
    if (drawing !== this.drawing) this.draw(stacks, metric, way === "up", width);
    this.drawing = drawing;
    this.find(state.q);
    const zoom = this.layout.frameOf(state.zoom) ?? 0;
    const isTyping = this.search.element.contains(document.activeElement);
    const first = state.zoom || isTyping ? null : this.matches[0];
    this.flame.restore(zoom, this.layout.frameOf(state.frame) ?? first ?? zoom);
    this.describe();
  }

  draw(stacks, metric, isInverted, width) {
    const { scopes, leftOut } = scopesOf(this.flames, stacks, metric, this.state.thread);
    const scope = scopes.find(({ key }) => key === this.state.thread) ?? scopes[0];
    const graph = flameGraph(this.flames, stacks, metric, membersOf(scope), isInverted);
    this.listScopes(METRICS[metric].kind, scopes, scope, leftOut);
    this.painter = new this.Painter(graph, { metric, scope, included: this.included, isInverted });
    this.layout = new FlameLayout(graph, graph[width]);
    const isEmpty = !graph[width][0];
    this.flame.element.hidden = this.chosen.hidden = this.notes.hidden = isEmpty;
    const why = shownWindow()
      ? "No stack has any of this figure here. Choose a wider window or another figure."
      : Object.keys(stacks).length
        ? "No stack has any of this figure here. Choose another figure or thread."
        : this.flames.why_empty;
    fill(this.nothing, isEmpty && empty(why));
    this.flame.show(this.layout, this.painter);
    const floor = format(METRICS[metric].kind, graph.floor);
    fill(
      this.notes,
      this.painter.legend(),
      graph.floor &&
        h("span", `Frames of ${floor} or less are left out; those above still count them.`),
      h("span.keys", "Click or Enter zooms, arrows move, Esc zooms out"),
    );
  }

  listScopes(kind, scopes, current, leftOut) {
    const hadFocus = this.scopes.contains(document.activeElement);
    const { scrollTop } = this.scopes;
    const line = (scope) =>
      h(
        `button.line.${scope.kind}`,
        { "aria-pressed": scope === current, onclick: () => this.chooseScope(scope.key) },
        endKept(scope.label),
        amount(kind === "count" ? "brief" : kind, scope.change ?? scope.value, {
          estimated: scope.estimated,
          signed: "change" in scope,
        }),
        bar(scope.value / scopes[0].value, scope.estimated),
      );
    const group = (title, ofKind) => {
      const alike = scopes.filter((scope) => scope.kind === ofKind);
      return alike.length && [title && h("h3", title), alike.map(line)];
    };
    fill(
      this.scopes,
      [group("", "all"), group("JVMs", "jvm"), group("Pools", "pool"), group("Threads", "thread")],
      leftOut && h("p.quiet", `${format("count", leftOut)} smaller ones are only in the totals.`),
    );
    this.scopes.hidden = scopes.length <= 2 && current === scopes[0] && !hadFocus;
    this.scopes.scrollTop = scrollTop;
    if (hadFocus) this.scopes.querySelector("[aria-pressed=true]").focus();
  }

  find(query) {
    const test = query?.trim() ? nameSearcher(query) : null;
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

  /** Each zoom is a step that Back undoes. */
  noteChoice() {
    const { zoom, chosen } = this.flame;
    const isStep = zoom !== this.shownZoom;
    const frame = chosen === zoom && (zoom || !this.state.q) ? null : this.layout.idOf(chosen);
    this.state = { ...this.state, zoom: zoom ? this.layout.idOf(zoom) : null, frame };
    remember(this.tab, this.state, isStep);
    this.describe();
  }

  describe() {
    const frame = this.flame.chosen;
    const name = this.layout.graph.name[frame];
    const text = fullName(name);
    const isRow = this.included.has(name) && !text.startsWith("[");
    const [tab, row] = text.startsWith("new ") ? ["allocations", text.slice(4)] : ["methods", text];
    const open = isRow && h("a.button", { href: link(tab, { name: row }) }, "Details");
    fill(this.chosen, !this.chosen.hidden && this.painter.tooltip(frame), open);
    this.shownZoom = this.flame.zoom;
    this.reset.hidden = !this.flame.zoom;
  }
}
