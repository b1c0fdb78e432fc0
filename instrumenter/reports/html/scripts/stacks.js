// Stacks, which rows refer to by number. Stack 0 is empty.

import { section } from "./data.js";
import { h } from "./dom.js";
import { fullName, nameParts, searcher } from "./names.js";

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

/** A stack's frames without the first, if that only repeats the name `own`. */
function callersOf(stack, own, most) {
  const frames = framesOf(stack, most);
  if (own == null || !frames.length) return frames;
  const [name, first] = [own, frames[0]].map((number) => nameParts(number).short);
  return first === name || first === `${name}.<init>` ? frames.slice(1) : frames;
}

function place(frame) {
  const { short, rest } = nameParts(frame);
  return short + (/:\d+(?=\))/.exec(rest)?.[0] ?? "");
}

/** A test for stacks with a frame that holds the query, in full or as a summary writes it. */
export function stackSearcher(query) {
  const test = searcher(query);
  const [frames, known] = [new Map(), new Map([[0, false]])];
  return (stack) => {
    const path = [];
    for (; !known.has(stack); stack = stacks.parents[stack]) path.push(stack);
    let found = known.get(stack);
    for (const each of path.toReversed()) {
      const frame = stacks.frames[each];
      if (!found && !frames.has(frame))
        frames.set(frame, test(fullName(frame)) || test(place(frame)));
      known.set(each, (found ||= frames.get(frame)));
    }
    return found;
  };
}

/** The nearest frames in one line. */
export function stackSummary(stack, own) {
  return callersOf(stack, own, 6).map(place).join(" ‹ ") || (stack ? "no caller" : "");
}

/** The same of the included frames alone, if library frames would crowd them out. */
export function includedSummary(stack) {
  const isIncluded = (frame) => stacks.included.has(frame);
  if (framesOf(stack, 6).every(isIncluded)) return "";
  return framesOf(stack).filter(isIncluded).slice(0, 6).map(place).join(" ‹ ");
}

/** Gives summaries that skip to where a stack parts from those that were summed up before it. */
export function distinctSummaries(own) {
  const seen = new Map();
  return (stack) => {
    const frames = callersOf(stack, own);
    let [branches, shared] = [seen, 0];
    for (const frame of frames) {
      if (branches.has(frame)) shared++;
      else branches.set(frame, new Map());
      branches = branches.get(frame);
    }
    if (shared < 2 || shared === frames.length) return stackSummary(stack, own);
    return [place(frames[0]), "…", ...frames.slice(shared, shared + 3).map(place)].join(" ‹ ");
  };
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
