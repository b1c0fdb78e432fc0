// The one tooltip, which follows the pointer and stays inside the window.

import { fill, h } from "./dom.js";

const GAP = 14;
const element = h("div.tooltip", { hidden: "" });

export function showTooltip({ clientX, clientY }, ...content) {
  if (!element.isConnected) document.body.append(element);
  fill(element, content).hidden = false;
  const { offsetWidth, offsetHeight } = element;
  const fitsBelow = clientY + GAP + offsetHeight < innerHeight;
  element.style.left = `${Math.max(0, Math.min(clientX + GAP, innerWidth - offsetWidth - GAP))}px`;
  element.style.top = `${fitsBelow ? clientY + GAP : clientY - GAP - offsetHeight}px`;
}

export function hideTooltip() {
  element.hidden = true;
}
