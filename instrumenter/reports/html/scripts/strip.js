// CPU, allocation and GC over time, above every tab. A drag across it chooses a window.

import { prepare, ticksOf } from "./canvas.js";
import { onKeys } from "./controls.js";
import { section, showWindow } from "./data.js";
import { clamp, facts, fill, h, prose } from "./dom.js";
import { amount } from "./figures.js";
import { format } from "./format.js";
import { narrow } from "./route.js";
import { colour, onThemeChange } from "./theme.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { nearest, shortest, widened } from "./windows.js";

const LANE_HEIGHT = 19;
const WHOLE = { from: null, to: null };
// A lane's label and colour, the text for one of its rates, and the least rate that fills it.
const LANES = {
  cpu: ["CPU", "heat", (rate) => `~${rate.toFixed(2)} cores`, 0.01],
  allocated: ["Allocation", "cool", (rate) => `~${format("bytes", rate * 1e9)}/s`, 0.001],
  gc: ["GC pauses", "violet", (rate) => `~${format("percent", 100 * rate)}`, 0.05],
};
const seconds = (moment) => Number((moment / 1e9).toFixed(3));

export async function strip() {
  return new Strip(await section("strip"));
}

class Strip {
  constructor({ edges, lanes, windows, own, command }) {
    Object.assign(this, { edges, lanes, own, command });
    this.whole = { first: 0, end: edges.length - 1, ...own };
    this.windows = [...windows.map((each, number) => ({ ...each, number })), this.whole];
    this.canvas = h("canvas");
    this.shades = [h("i.shade"), h("i.shade")];
    this.brush = h("i.asked", { hidden: "" });
    this.axis = h("div.moments");
    const attributes = {
      tabindex: 0,
      role: "application",
      "aria-label": "Window of time. Left and right move it, Shift widens it, Escape clears it.",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => this.endDrag(),
      onpointerleave: hideTooltip,
      onkeydown: onKeys({
        ArrowLeft: ({ shiftKey }) => this.step(-1, shiftKey),
        ArrowRight: ({ shiftKey }) => this.step(1, shiftKey),
        Escape: () => narrow(WHOLE),
      }),
    };
    this.track = h("div.track", attributes, this.canvas, this.shades, this.brush);
    this.caption = h("p", { role: "status" });
    const onclick = () => {
      this.track.focus();
      narrow(WHOLE);
    };
    this.reset = h("button.link", { onclick }, own ? "Clear" : "Whole recording");
    const label = ([key, [title, , text]]) =>
      h(
        "div",
        title,
        h("span", lanes[key] ? `peak ${text(Math.max(...lanes[key]))}` : "not watched"),
      );
    const plot = [h("div.lanes", Object.entries(LANES).map(label)), this.track, this.axis];
    this.element = h(
      "section.strip",
      { "aria-label": "Time" },
      edges.length > 2 && plot,
      h("div.caption", this.caption, this.reset),
    );
    new ResizeObserver(() => this.paint()).observe(this.track);
    onThemeChange(this.track, () => this.paint());
  }

  /** Puts the window that answers the address on show. */
  show({ from, to }) {
    const [start, end] = [Number(from ?? 0) * 1e9, Number(to ?? Infinity) * 1e9];
    this.isAsked = from != null || to != null;
    this.wanted = this.isAsked ? widened(this.edges, start, end) : this.whole;
    this.chosen = this.wanted ? nearest(this.edges, this.windows, this.wanted) : this.whole;
    showWindow(this.chosen.ends ? this.chosen : null);
    this.reset.hidden = !this.isAsked;
    this.mark(this.wanted, this.chosen);
    fill(this.caption, this.account());
  }

  account() {
    const { edges, wanted, chosen } = this;
    const stretch = (ends) => ends.map((end) => format("moment", end)).join(" to ");
    const command = (from, to, more = "") =>
      h("code", `${this.command} --from ${seconds(from)}s --to ${seconds(to)}s${more}`);
    const shown = h("b", chosen.ends ? stretch(chosen.ends) : "The whole recording");
    const isDivided = this.windows.length > 1;
    if (!wanted) return [shown, ". The address names a window outside it."];
    if (chosen.first !== wanted.first || chosen.end !== wanted.end) {
      const ends = [edges[wanted.first], edges[wanted.end]];
      const why = isDivided
        ? " is the nearest window that this page holds."
        : ": this profile is too large for a page to hold windows.";
      return [shown, why, ` For ${stretch(ends)}: `, command(...ends, " --open")];
    }
    if (chosen !== this.whole) {
      return [shown, ", widened to whole intervals. ", command(chosen.from_ns, chosen.to_ns)];
    }
    const hint = isDivided
      ? "Drag to choose a window."
      : edges.length > 2
        ? "It is too large for a page to hold windows; a drag gives the command for one."
        : prose("It is one interval; `interval` in the config sets their length.");
    return [shown, this.own ? ", widened to whole intervals. " : ". ", hint];
  }

  /** Shades all but the window, and outlines what was wanted if that differs. */
  mark(wanted, chosen) {
    const place = (element, first, end) => {
      const [left, right] = [first, end].map((edge) => 100 * this.fraction(this.edges[edge]));
      Object.assign(element.style, { left: `${left}%`, width: `${right - left}%` });
      element.hidden = first >= end;
    };
    place(this.shades[0], 0, chosen.first);
    place(this.shades[1], chosen.end, this.whole.end);
    const differs = wanted && (wanted.first !== chosen.first || wanted.end !== chosen.end);
    place(this.brush, differs ? wanted.first : 0, differs ? wanted.end : 0);
  }

  fraction(moment) {
    return (moment - this.edges[0]) / (this.edges.at(-1) - this.edges[0]);
  }

  momentAt({ clientX }) {
    const { left, width } = this.track.getBoundingClientRect();
    const [start, end] = [this.edges[0], this.edges.at(-1) - 1e6];
    return (
      1e6 * Math.round(clamp(start + ((end - start) * (clientX - left)) / width, start, end) / 1e6)
    );
  }

  dragged(event) {
    return [this.dragStart, this.momentAt(event)].toSorted((left, right) => left - right);
  }

  press(event) {
    if (event.button) return;
    this.dragStart = this.momentAt(event);
    this.track.setPointerCapture(event.pointerId);
    hideTooltip();
  }

  move(event) {
    const { edges, lanes } = this;
    const moment = this.momentAt(event);
    const wanted = widened(
      edges,
      ...(this.dragStart == null ? [moment, moment] : this.dragged(event)),
    );
    if (!wanted) return;
    if (this.dragStart != null) return this.mark(wanted, nearest(edges, this.windows, wanted));
    const rates = Object.entries(LANES).map(([key, [title, , text]]) => [
      title,
      lanes[key] ? h("span.figure.estimate", text(lanes[key][wanted.first])) : amount("time", null),
    ]);
    const ends = [wanted.first, wanted.end].map((edge) => format("moment", edges[edge]));
    showTooltip(event, h("p.pack", ends.join(" to ")), facts(rates));
  }

  release(event) {
    if (this.dragStart == null) return;
    const [from, to] = this.dragged(event).map(seconds);
    this.endDrag();
    narrow({ from, to });
  }

  endDrag() {
    this.dragStart = null;
    this.mark(this.wanted, this.chosen);
  }

  /** Moves to the next of the shortest windows, or widens as far as that. */
  step(direction, widens) {
    const { first, end } = this.isAsked && this.wanted ? this.wanted : { first: Infinity, end: 0 };
    const steps = shortest(this.windows);
    const next =
      direction > 0
        ? steps.find((each) => each.first >= end)
        : steps.findLast((each) => each.end <= first);
    if (!next) return;
    const from = this.edges[widens ? Math.min(first, next.first) : next.first];
    const to = this.edges[widens ? Math.max(end, next.end) : next.end];
    narrow({ from: Math.ceil(from / 1e6) / 1000, to: Math.floor(to / 1e6) / 1000 });
  }

  paint() {
    const { edges, lanes } = this;
    const width = this.track.clientWidth;
    if (!width) return;
    const context = prepare(this.canvas, width, 3 * LANE_HEIGHT);
    const x = (moment) => width * this.fraction(moment);
    Object.entries(LANES).forEach(([key, [, tone, , least]], row) => {
      const [rates, bottom] = [lanes[key] ?? [], (row + 1) * LANE_HEIGHT];
      const peak = Math.max(least, ...rates);
      context.fillStyle = colour("line");
      context.fillRect(0, bottom - 1, width, 1);
      context.fillStyle = colour(tone);
      rates.forEach((rate, at) => {
        const [left, right] = [edges[at], edges[at + 1]].map((edge) => Math.round(x(edge)));
        const height = ((LANE_HEIGHT - 3) * rate) / peak;
        const wide = Math.max(1, right - left - (right - left > 5 ? 1 : 0));
        context.fillRect(left, bottom - 1 - height, wide, height);
      });
    });
    const ticks = ticksOf([edges[0], edges.at(-1)], width / 110);
    const tick = ({ moment, text }) => h("span", { style: { left: `${x(moment)}px` } }, text);
    fill(this.axis, ticks.filter(({ moment }) => x(moment) < width - 40).map(tick));
  }
}
