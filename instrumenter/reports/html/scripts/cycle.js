// A deadlock as a ring: each thread waits for a lock that the next one holds.

import { fill } from "./dom.js";
import { lockName } from "./names.js";

const [WIDTH, BOX_WIDTH, BOX_HEIGHT, ROW, LINE] = [400, 156, 36, 82, 14];
const MOST_LETTERS = 18;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

export function cycleDrawing({ links }) {
  const rows = links.length;
  const nodes = links.flatMap(({ thread, lock, lock_id }) => [
    { text: thread, kind: "thread", leads: "waits for" },
    { text: lockName(lock, lock_id), kind: "lock", leads: "held by" },
  ]);
  // Across the top, down the right side and back up the left.
  nodes.forEach((node, at) => {
    const isRight = at > 0 && at <= rows;
    node.x = isRight ? WIDTH - BOX_WIDTH / 2 - 1 : BOX_WIDTH / 2 + 1;
    node.y = BOX_HEIGHT / 2 + 8 + ROW * (isRight ? at - 1 : (2 * rows - at) % (2 * rows));
  });
  const sentence = nodes.map(({ text, leads }) => `${text}, ${leads}`).join(" ");
  const attributes = {
    class: "cycle",
    viewBox: `0 0 ${WIDTH} ${ROW * (rows - 1) + BOX_HEIGHT + 16}`,
    role: "img",
    "aria-label": `${sentence} ${nodes[0].text}`,
  };
  const arrows = nodes.map((node, at) => arrow(node, nodes[(at + 1) % nodes.length], rows === 1));
  return shape("svg", attributes, arrows, nodes.map(box));
}

function shortened(text) {
  const half = MOST_LETTERS / 2;
  return text.length > MOST_LETTERS ? `${text.slice(0, half)}…${text.slice(1 - half)}` : text;
}

function box({ text, kind, x, y }) {
  // A lock's identity hash goes below its class, since the two are wider than a box.
  const lines = kind === "lock" ? text.split(/ (?=@\w+$)/) : [text];
  const line = (words, at) =>
    shape("text", { x, y: y + LINE * (at - (lines.length - 1) / 2) }, shortened(words));
  const place = {
    x: x - BOX_WIDTH / 2,
    y: y - BOX_HEIGHT / 2,
    width: BOX_WIDTH,
    height: BOX_HEIGHT,
  };
  return shape(
    "g",
    { class: kind },
    shape("title", {}, text),
    shape("rect", { ...place, rx: kind === "thread" ? BOX_HEIGHT / 2 : 6 }),
    lines.map(line),
  );
}

function arrow(from, to, isTwoWay) {
  const [dx, dy] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
  const [gapX, gapY] = [dx * (BOX_WIDTH / 2 + 5), dy * (BOX_HEIGHT / 2 + 5)];
  const shift = isTwoWay ? -6 * dx : 0;
  const [x, y] = [to.x - gapX, to.y - gapY + shift];
  const barb = (side) => `${x - 6 * dx + 4 * side * dy} ${y - 6 * dy + 4 * side * dx}`;
  const d = `M${from.x + gapX} ${from.y + gapY + shift}L${x} ${y}M${barb(1)}L${x} ${y}L${barb(-1)}`;
  const label = { x: (from.x + to.x) / 2 - 32 * dy, y: (from.y + to.y) / 2 + shift - 11 * dx };
  return [shape("path", { d }), shape("text", { ...label, class: "leads" }, from.leads)];
}
