// Draws a flame graph, and turns the pointer and the keys into a chosen frame and a zoom.

import { fitted, font, hatching, prepare } from "./canvas.js";
import { onKeys } from "./controls.js";
import { clamp, h } from "./dom.js";
import { colour, onThemeChange } from "./theme.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

export const FLAME_ROW = 23;
const NARROWEST = 0.4;
const PADDING = 6;

export class FlameCanvas {
  /** `onChoose()` hears of each zoom and each move by key. */
  constructor({ onChoose, onClick = (frame) => this.zoomTo(frame) }) {
    this.onChoose = onChoose;
    this.canvas = h("canvas", {
      onmousemove: (event) => this.hover(event),
      onmouseleave: () => this.hover(null),
      onclick: (event) => {
        const box = this.boxAt(event);
        if (box) onClick(box.frame);
      },
    });
    this.outline = h("i", { hidden: "" });
    this.spacer = h("div", this.canvas, this.outline);
    const attributes = {
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms and Escape zooms out.",
      onscroll: () => this.paint(),
      onkeydown: onKeys({
        ArrowUp: () => this.choose(this.layout.parent[this.chosen]),
        ArrowDown: () => this.choose(this.layout.children(this.chosen)[0]),
        ArrowLeft: () => this.step(-1),
        ArrowRight: () => this.step(1),
        Enter: () => this.zoomTo(this.chosen),
        Escape: () => this.zoomTo(0),
      }),
    };
    this.element = h("div.flame", attributes, this.spacer);
    new ResizeObserver(() => this.arrange()).observe(this.element);
    onThemeChange(this.element, () => this.paint());
  }

  /** `painter` gives a frame's `label`, `note`, `colour`, `isEstimate` and `tooltip`. */
  show(layout, painter) {
    Object.assign(this, { layout, painter, zoom: 0, chosen: 0 });
    this.element.scrollTop = 0;
    this.arrange();
  }

  highlight(test) {
    this.matches = test;
    this.paint();
  }

  zoomTo(frame) {
    this.zoom = frame;
    this.arrange();
    this.choose(frame);
  }

  choose(frame) {
    if (!(frame >= 0)) return;
    this.reveal(frame);
    this.onChoose?.();
  }

  /** Goes to a zoom and a frame that were chosen before. */
  restore(zoom, frame) {
    this.zoom = zoom;
    this.arrange();
    this.reveal(frame);
  }

  reveal(frame) {
    const { layout, element } = this;
    this.chosen = frame;
    if (frame && !this.boxes.some((box) => box.frame === frame)) {
      const parent = layout.parent[frame];
      const isThin = (layout.widths[frame] / layout.widths[parent]) * this.width < NARROWEST;
      this.zoom = isThin ? frame : parent;
      this.arrange();
    }
    const top = layout.depth[frame] * FLAME_ROW;
    const lowest = top + 4 * FLAME_ROW - element.clientHeight;
    element.scrollTop = clamp(element.scrollTop, lowest, top - FLAME_ROW);
    this.paint();
  }

  step(by) {
    const siblings = this.chosen ? this.layout.children(this.layout.parent[this.chosen]) : [];
    this.choose(siblings[siblings.indexOf(this.chosen) + by]);
  }

  arrange() {
    if (!this.layout) return;
    this.hover(null);
    this.width = this.element.clientWidth;
    this.boxes = this.layout.boxes(this.zoom, this.width, NARROWEST);
    const deepest = this.boxes.reduce(
      (most, box) => Math.max(most, this.layout.depth[box.frame]),
      0,
    );
    this.height = (deepest + 1) * FLAME_ROW;
    this.spacer.style.height = `${this.height}px`;
    this.paint();
  }

  boxAt({ offsetX, offsetY }) {
    const depth = Math.floor((offsetY + this.element.scrollTop) / FLAME_ROW);
    const holds = ({ frame, x, width }) =>
      this.layout.depth[frame] === depth && x <= offsetX && offsetX < x + width;
    return this.boxes.find(holds);
  }

  /** The outline is an element of its own, so that moving the pointer repaints nothing. */
  hover(event) {
    const box = event && this.boxAt(event);
    this.outline.hidden = !box;
    this.canvas.style.cursor = box ? "pointer" : "";
    if (!box) return hideTooltip();
    const top = `${this.layout.depth[box.frame] * FLAME_ROW}px`;
    Object.assign(this.outline.style, { top, left: `${box.x}px`, width: `${box.width - 1}px` });
    showTooltip(event, this.painter.tooltip(box.frame));
  }

  paint() {
    if (!this.layout || !this.width) return;
    const { layout, painter, matches } = this;
    const { scrollTop, clientHeight } = this.element;
    const context = prepare(this.canvas, this.width, Math.min(this.height, clientHeight));
    const pen = {
      context,
      hatch: hatching(context, colour("flame-hatch")),
      ink: colour("flame-ink"),
      faint: colour("faint"),
      outline: colour("ink"),
      fonts: [font(12, 500), font(11), font(11, 400, "italic")],
    };
    for (const box of this.boxes) {
      const y = layout.depth[box.frame] * FLAME_ROW - scrollTop;
      if (y < -FLAME_ROW || y > clientHeight) continue;
      const isDimmed = matches ? !matches(layout.graph.name[box.frame]) : box.above;
      const isMarked = box.frame > 0 && box.frame === this.chosen;
      paintFrame(pen, painter, box, y, isDimmed, isMarked);
    }
  }
}

function paintFrame(pen, painter, { frame, x, width }, y, isDimmed, isMarked) {
  const { context } = pen;
  const height = FLAME_ROW - 1.5;
  context.globalAlpha = isDimmed ? 0.2 : 1;
  context.fillStyle = painter.colour(frame);
  if (width < 5) {
    context.fillRect(x, y, width > 2 ? width - 1 : width, height);
  } else {
    context.beginPath();
    context.roundRect(x, y, width - 1, height, width > 8 ? 3 : 0);
    context.fill();
    context.fillStyle = pen.hatch;
    if (painter.isEstimate(frame)) context.fill();
  }
  context.globalAlpha = 1;
  if (isMarked) {
    context.strokeStyle = pen.outline;
    context.strokeRect(x + 0.5, y + 0.5, Math.max(width - 2, 1), height - 1);
  }
  const room = width - 2 * PADDING;
  if (room < 20) return;
  const middle = y + height / 2 + 0.5;
  const note = painter.note(frame);
  const noteFont = pen.fonts[note.includes("~") ? 2 : 1];
  context.fillStyle = isDimmed ? pen.faint : pen.ink;
  context.font = noteFont;
  const noteWidth = note ? context.measureText(note).width + 10 : 0;
  context.font = pen.fonts[0];
  const label = painter.label(frame);
  const hasNote = room - noteWidth >= Math.min(110, context.measureText(label).width);
  const text = fitted(context, label, hasNote ? room - noteWidth : room);
  context.fillText(text, x + PADDING, middle);
  if (!hasNote) return;
  const after = x + PADDING + context.measureText(text).width + 10;
  context.font = noteFont;
  context.globalAlpha *= 0.85;
  context.fillText(note, after, middle);
}
