// Stacks, which rows refer to by number. Stack 0 is empty.

import { section } from "./data.js";
import { h } from "./dom.js";
import { fullName, nameParts } from "./names.js";

const FRAMES_AT_FIRST = 14;
let stacks;

export async function loadStacks() {
  const { parents, frames, included } = await section("stacks");
  stacks ??= { parents, frames, included: new Set(included) };
}

/** The numbers of a stack's names, innermost first. */
function framesOf(stack, most = Infinity) {
  const frames = [];
  for (; stack && frames.length < most; stack = stacks.parents[stack]) {
    frames.push(stacks.frames[stack]);
  }
  return frames;
}

/** The nearest frames in one line, without the first if that only repeats the name `own`. */
export function stackSummary(stack, own) {
  const frames = framesOf(stack, 5).map(nameParts);
  const repeats = own != null && [nameParts(own).short, `${nameParts(own).short}.<init>`];
  if (repeats && repeats.includes(frames[0]?.short)) frames.shift();
  const steps = frames.map(({ short, rest }) => short + (/:\d+(?=\))/.exec(rest)?.[0] ?? ""));
  return steps.join(" ‹ ") || (stack ? "the thread's first frame" : "");
}

export function stackList(stack, most = FRAMES_AT_FIRST) {
  const frames = framesOf(stack);
  const line = (name) => {
    const { short, rest } = nameParts(name);
    const tone = stacks.included.has(name) ? "included" : "";
    return h(`li.${tone}`, { title: fullName(name) }, h("b", short), " ", h("span", rest));
  };
  const list = h("ol.stack", frames.slice(0, most).map(line));
  if (frames.length > most) {
    const onclick = () => {
      const whole = stackList(stack, Infinity);
      list.replaceWith(whole);
      whole.tabIndex = -1;
      whole.focus({ preventScroll: true });
    };
    list.append(h("li", h("button.link", { onclick }, `${frames.length - most} more frames`)));
  }
  return list;
}
