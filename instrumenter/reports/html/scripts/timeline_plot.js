// Lanes on one time axis, with a cursor. A click chooses a moment and a drag zooms.

import { font, prepare, ticksOf } from "./canvas.js";
import { onKeys } from "./controls.js";
import { clamp, endKept, fill, h } from "./dom.js";
import { format } from "./format.js";
import { covers } from "./holders.js";
import { colour, onThemeChange } from "./theme.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const COLOURS = ["busy", "bad", "idle", "cool", "violet", "faint", "line"];
const LANE_GAP = 7;
const NEAR_PIXELS = 4;
const SHORTEST_VIEW_NS = 100_000;

export class TimelinePlot {
  constructor({ onMoment, onZoom, keys }) {
    Object.assign(this, { onMoment, onZoom });
    this.axis = h("div.axis");
    this.labels = h("div.labels");
    this.cursor = h("i.cursor");
    this.brush = h("i.brush", { hidden: "" });
    this.canvas = h("canvas", {
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => this.endDrag(),
      onpointerleave: hideTooltip,
    });
    this.area = h("div.area", this.canvas, this.brush, this.cursor);
    const nudge = (steps) => () => {
      const [from, to] = this.view;
      onMoment(
        clamp(Math.round((this.moment ?? from) + (steps * (to - from)) / 100), ...this.bounds),
      );
    };
    const onkeydown = onKeys({
      ArrowLeft: nudge(-1),
      ArrowRight: nudge(1),
      "+": () => this.zoomBy(0.5),
      "=": () => this.zoomBy(0.5),
      "-": () => this.zoomBy(2),
      Escape: () => this.zoomTo(...this.bounds),
      ...keys,
    });
    const label = "Timeline. Left and right move the cursor, plus and minus zoom.";
    const attributes = { tabindex: 0, role: "application", "aria-label": label, onkeydown };
    this.element = h("div.timeline", attributes, this.axis, this.labels, this.area);
    new ResizeObserver(() => this.paint()).observe(this.area);
    onThemeChange(this.element, () => this.paint());
  }

  show(lanes, bounds) {
    Object.assign(this, { lanes, bounds, view: bounds, height: 0 });
    for (const lane of lanes) {
      lane.top = this.height;
      this.height += lane.height;
    }
    const caption = ({ label, figure, height, isHeading }) =>
      h(
        isHeading ? "h3" : "div",
        { style: { height: `${height}px` } },
        endKept(label),
        h("span", figure),
      );
    fill(this.labels, lanes.map(caption));
  }

  zoomTo(from, to) {
    const [first, last] = this.bounds;
    const length = Math.round(Math.min(Math.max(to - from, SHORTEST_VIEW_NS), last - first));
    const start = Math.round(clamp(from, first, last - length));
    this.view = [start, start + length];
    this.onZoom(length < last - first ? this.view : null);
    this.paint();
  }

  zoomBy(factor) {
    const [from, to] = this.view;
    const [middle, half] = [this.moment ?? (from + to) / 2, ((to - from) * factor) / 2];
    this.zoomTo(middle - half, middle + half);
  }

  /** Puts the cursor at a moment, and brings that into view. */
  point(moment) {
    this.moment = moment;
    const [from, to] = this.view;
    if (moment != null && (moment < from || moment > to)) this.zoomBy(1);
    this.placeCursor();
  }

  fraction(moment) {
    return (moment - this.view[0]) / (this.view[1] - this.view[0]);
  }

  momentAt(offset) {
    const [from, to] = this.view;
    return Math.round(from + (to - from) * clamp(offset / this.area.clientWidth, 0, 1));
  }

  laneAt(offset) {
    return this.lanes.find(({ top, height }) => top <= offset && offset < top + height);
  }

  press(event) {
    this.dragStart = event.offsetX;
    this.canvas.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { offsetX, offsetY } = event;
    if (this.dragStart != null) {
      const [left, width] = [Math.min(offsetX, this.dragStart), Math.abs(offsetX - this.dragStart)];
      Object.assign(this.brush.style, { left: `${left}px`, width: `${width}px` });
      this.brush.hidden = false;
      return hideTooltip();
    }
    const [lane, moment] = [this.laneAt(offsetY), this.momentAt(offsetX)];
    const account = lane?.describe?.(moment);
    if (!account) return hideTooltip();
    showTooltip(event, h("p.pack", format("moment", moment)), h("b", lane.label), account);
  }

  release({ offsetX, offsetY }) {
    const start = this.endDrag();
    if (start == null) return;
    const [low, high] = [Math.min(start, offsetX), Math.max(start, offsetX)];
    if (high - low > NEAR_PIXELS) return this.zoomTo(this.momentAt(low), this.momentAt(high));
    // A wait may be narrower than a pixel, so a click beside one means that wait.
    const [before, at, after] = [-1, 0, 1].map((side) =>
      this.momentAt(offsetX + side * NEAR_PIXELS),
    );
    const waits = this.laneAt(offsetY)?.waits ?? [];
    const near = waits.find(
      ({ time_ns, wait_ns }) => time_ns <= after && time_ns + wait_ns >= before,
    );
    const isHit = !near || waits.some((wait) => covers(wait, at));
    this.onMoment(isHit ? at : Math.round(near.time_ns + near.wait_ns / 2));
  }

  endDrag() {
    const start = this.dragStart;
    this.dragStart = null;
    this.brush.hidden = true;
    return start;
  }

  placeCursor() {
    this.cursor.hidden = this.moment == null;
    this.cursor.style.left = `${100 * this.fraction(this.moment)}%`;
  }

  paint() {
    const width = this.area.clientWidth;
    if (!this.lanes || !width) return;
    const context = prepare(this.canvas, width, this.height);
    const colours = Object.fromEntries(COLOURS.map((name) => [name, colour(name)]));
    const x = (moment) => clamp(width * this.fraction(moment), -1e6, 1e6);
    const ticks = ticksOf(this.view, width / 110);
    const mark = ({ moment, text }) => h("span", { style: { left: `${x(moment)}px` } }, text);
    fill(this.axis, h("div", ticks.filter(({ moment }) => x(moment) < width - 16).map(mark)));
    context.fillStyle = colours.line;
    for (const { moment } of ticks) context.fillRect(Math.floor(x(moment)), 0, 1, this.height);
    context.font = font(10.5);
    for (const lane of this.lanes) {
      context.save();
      context.translate(0, lane.top + Math.floor(LANE_GAP / 2));
      lane.paint?.({ context, x, height: lane.height - LANE_GAP, colours });
      context.restore();
    }
    this.placeCursor();
  }
}
