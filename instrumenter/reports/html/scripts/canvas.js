// What the drawings on a canvas share.

import { clamp } from "./dom.js";

/** Sizes a canvas in CSS pixels, sharp on any screen, and gives its cleared context. */
export function prepare(canvas, width, height) {
  const scale = devicePixelRatio;
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.textBaseline = "middle";
  return context;
}

export function font(size, weight = 400, style = "normal") {
  return `${style} ${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
}

/** The diagonal lines that mark an estimate. */
export function hatching(context, colour) {
  const size = 7;
  const tile = document.createElement("canvas");
  const pen = prepare(tile, size, size);
  pen.strokeStyle = colour;
  pen.lineWidth = 1.2;
  for (const shift of [-size, 0, size]) {
    pen.moveTo(shift - 1, size + 1);
    pen.lineTo(shift + size + 1, -1);
  }
  pen.stroke();
  const pattern = context.createPattern(tile, "repeat");
  pattern.setTransform(new DOMMatrix().scale(1 / devicePixelRatio));
  return pattern;
}

/** As much of `text` as fits, or nothing if that would be too little to read. */
export function fitted(context, text, room) {
  const width = context.measureText(text).width;
  if (width <= room) return text;
  const length = Math.floor((text.length * room) / width) - 2;
  return length >= 3 ? `${text.slice(0, length)}…` : "";
}

/** About `wanted` round moments. */
export function ticksOf([from, to], wanted) {
  const rough = (to - from) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= rough);
  const digits = clamp(9 - Math.floor(Math.log10(step)), 0, 9);
  const ticks = [];
  for (let moment = Math.ceil(from / step) * step; moment <= to; moment += step) {
    ticks.push({ moment, text: `${(moment / 1e9).toFixed(digits)} s` });
  }
  return ticks;
}
