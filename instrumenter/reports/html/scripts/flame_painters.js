// What a frame says and which colour it has: in one profile's graph, and in a comparison's.

import { facts, h } from "./dom.js";
import { amount, legend } from "./figures.js";
import { format } from "./format.js";
import { fullName, nameParts } from "./names.js";
import { isDark } from "./theme.js";

export const METRICS = {
  cpu: { label: "CPU", kind: "time" },
  wall: { label: "Wall", kind: "time" },
  calls: { label: "Calls", kind: "count" },
  allocations: { label: "Objects", kind: "count" },
  bytes: { label: "Bytes", kind: "bytes" },
};

/** A number from 0 to 1 that a text always gets. */
function scatter(text) {
  let hash = 2166136261;
  for (const letter of text) hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
  return ((hash >>> 0) % 1009) / 1009;
}

const neutral = () => (isDark() ? "hsl(220 7% 62%)" : "hsl(35 10% 88%)");

export class Painter {
  constructor(graph, { metric, scope, included, isInverted }) {
    Object.assign(this, { graph, scope, included, isInverted, kind: METRICS[metric].kind });
    this.shades = [];
  }

  legend() {
    return legend(["included", "included code"], ["outside", "other code"], this.hatchEntry());
  }

  hatchEntry() {
    return this.isEstimate(0) && ["neutral.hatched", "~ estimated"];
  }

  label(frame) {
    return frame ? nameParts(this.graph.name[frame]).short : this.scope.label;
  }

  isEstimate(frame) {
    return this.graph.estimated[frame] > 0;
  }

  note(frame) {
    const { calls, calls_estimated, value } = this.graph;
    if (!frame) return format(this.kind, value[0], { estimated: this.isEstimate(0) });
    if (!calls[frame]) return "";
    const count = format("brief", calls[frame], { estimated: calls_estimated[frame] > 0 });
    return `${count} ${calls[frame] === 1 ? "call" : "calls"}`;
  }

  /** Included code is warm and the rest is cool; the methods of a class share a hue. */
  colour(frame) {
    const name = this.graph.name[frame];
    if (!frame || fullName(name).startsWith("[")) return neutral();
    const { pack, short } = nameParts(name);
    const [hue, shade] = (this.shades[name] ??= [
      scatter(pack + short.split(".")[0]),
      scatter(short),
    ]);
    if (!this.included.has(name)) {
      return `hsl(${205 + 20 * hue} ${isDark() ? 24 : 38}% ${(isDark() ? 62 : 83) + 5 * shade}%)`;
    }
    if (isDark()) return `hsl(${12 + 32 * hue} 76% ${60 + 6 * shade - 6 * hue}%)`;
    return `hsl(${12 + 32 * hue} 96% ${71 + 6 * shade - 3 * hue}%)`;
  }

  figures(frame) {
    const { value, self } = this.graph;
    const marks = { estimated: this.isEstimate(frame) };
    const shareMarks = { estimated: this.isEstimate(0) && frame > 0 };
    return [
      ["total", amount(this.kind, value[frame], marks)],
      ["share", amount("percent", (100 * value[frame]) / value[0], shareMarks)],
      !this.isInverted && self[frame] && ["self", amount(this.kind, self[frame], marks)],
      this.callsFigure(frame, "calls", "calls"),
    ];
  }

  callsFigure(frame, column, title) {
    const calls = this.graph[column][frame];
    const estimated = this.graph.calls_estimated[frame] > 0;
    const ofLeaf = this.isInverted && this.graph.depth[frame] > 1 ? " of the top method" : "";
    return calls && [title + ofLeaf, amount("count", calls, { estimated })];
  }

  tooltip(frame) {
    const { pack, short, rest } = frame ? nameParts(this.graph.name[frame]) : {};
    return [
      h("div.title", h("p.pack", pack), h("b", short ?? this.scope.label), h("span.rest", rest)),
      facts(this.figures(frame).filter(Boolean)),
    ];
  }
}

export class DiffPainter extends Painter {
  legend() {
    return legend(["up", "grew"], ["neutral", "same"], ["down", "shrank"], this.hatchEntry());
  }

  note(frame) {
    const { delta, heat } = this.graph;
    const options = { signed: true, estimated: this.isEstimate(frame) };
    const kind = this.kind === "count" ? "brief" : this.kind;
    return heat[frame] ? format(kind, delta[frame], options) : "";
  }

  colour(frame) {
    const heat = this.graph.heat[frame];
    if (!heat) return neutral();
    const strength = 0.15 + (0.85 * Math.abs(heat)) / 100;
    const hue = heat > 0 ? 4 : 210;
    if (isDark()) return `hsl(${hue} ${15 + 55 * strength}% 65%)`;
    return `hsl(${hue} ${55 + 30 * strength}% ${93 - 16 * strength}%)`;
  }

  figures(frame) {
    const estimated = this.isEstimate(frame);
    return [
      ["before", amount(this.kind, this.graph.before[frame], { estimated })],
      ["after", amount(this.kind, this.graph.after[frame], { estimated })],
      ["change", amount(this.kind, this.graph.delta[frame], { estimated, signed: true })],
      this.callsFigure(frame, "calls_before", "calls before"),
      this.callsFigure(frame, "calls", "calls after"),
    ];
  }
}
