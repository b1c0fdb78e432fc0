// What each collection left in one JVM's heap, over time.

import { font, prepare, ticksOf } from "./canvas.js";
import { facts, h } from "./dom.js";
import { format } from "./format.js";
import { colour, onThemeChange } from "./theme.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const HEIGHT = 190;
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 20, 10, 24];

/** A point is its time, its bytes, and whether the whole heap was collected. */
export function heapChart({ points, end_ns, limit }) {
  const peak = Math.max(1, ...points.map(([, bytes]) => bytes));
  // A limit far above the heap would flatten the line.
  const top = limit && limit <= 3 * peak ? Math.max(limit, peak) : 1.1 * peak;
  const label = `The heap after each collection, up to ${format("bytes", peak)}`;
  const canvas = h("canvas", {
    role: "img",
    "aria-label": label,
    onmousemove: (event) => hover(event),
    onmouseleave: hideTooltip,
  });
  canvas.style.position = "absolute";
  const element = h("div", { style: { height: `${HEIGHT}px`, position: "relative" } }, canvas);
  const x = (time) => LEFT + ((element.clientWidth - LEFT - RIGHT) * time) / end_ns;
  const y = (bytes) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - bytes / top);

  function hover(event) {
    const distance = ([time]) => Math.abs(x(time) - event.offsetX);
    const [time, bytes, whole] = points.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const pairs = [
      ["at", format("moment", time)],
      ["left", format("bytes", bytes)],
      ["collected", whole ? "whole heap" : "young objects"],
    ];
    showTooltip(event, facts(pairs));
  }

  function paintAxes(pen) {
    pen.font = font(11.5);
    pen.textAlign = "right";
    for (const bytes of [0, top / 2, top]) {
      pen.fillStyle = colour(bytes === limit ? "bad" : "line");
      pen.fillRect(LEFT, Math.round(y(bytes)), x(end_ns) - LEFT, 1);
      pen.fillStyle = colour("faint");
      pen.fillText(format("bytes", Math.round(bytes)), LEFT - 8, y(bytes));
    }
    pen.textAlign = "center";
    for (const { moment, text } of ticksOf([0, end_ns], Math.max(element.clientWidth / 110, 2))) {
      pen.fillText(text, x(moment), HEIGHT - BOTTOM / 2 + 2);
    }
  }

  function paint() {
    if (!element.clientWidth) return;
    const pen = prepare(canvas, element.clientWidth, HEIGHT);
    paintAxes(pen);
    pen.strokeStyle = colour("heat");
    pen.lineWidth = 1.5;
    for (const [time, bytes] of points) pen.lineTo(x(time), y(bytes));
    pen.stroke();
    for (const [time, bytes, whole] of points) {
      pen.beginPath();
      pen.fillStyle = colour(whole ? "cool" : "heat");
      pen.arc(x(time), y(bytes), whole ? 3.5 : 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  new ResizeObserver(paint).observe(element);
  onThemeChange(element, paint);
  return element;
}
