// The names of methods, classes and frames, which rows refer to by number.

import { section } from "./data.js";
import { h } from "./dom.js";

let names = [];
const split = [];

export async function loadNames() {
  names = await section("names");
}

export function fullName(number) {
  return names[number] ?? "";
}

function numberOf(name) {
  return names.indexOf(name);
}

/** `a.B.c(x.Y)` is the package `a`, the short name `B.c` and the rest, `(Y)`. */
export function nameParts(number) {
  if (split[number]) return split[number];
  const [, made, head, rest] = /^(new )?(\[.*|[^(]*?)((?:\(| \[).*)?$/s.exec(fullName(number));
  const words = head.split(".");
  const endsInMember = !made && !head.includes(" ") && /^[^a-z]/.test(words.at(-2) ?? "a");
  const isPackage = !rest && !made && words.every((word) => /^[a-z]\w*$/.test(word));
  const kept = isPackage
    ? words.length
    : endsInMember || (rest?.[0] === "(" && !head.includes(" "))
      ? 2
      : 1;
  return (split[number] = {
    pack: words.slice(0, -kept).join("."),
    short: (made ?? "") + words.slice(-kept).join("."),
    rest: (rest ?? "").replace(/\b(?:[a-z]\w*\.)+(?=[A-Z])/g, ""),
  });
}

export function nameNode(number) {
  const { pack, short, rest } = nameParts(number);
  return h(
    "span.name",
    { title: fullName(number) },
    h("b", short),
    h("span.rest", rest),
    pack && h("span.pack", pack),
  );
}

/** A lock's class, and its identity hash if that is known. */
export function lockName(number, id) {
  return nameParts(number).short + (id == null ? "" : ` @${(id >>> 0).toString(16)}`);
}

/** A test for text that holds the query, or a match of it as a regex. Case is ignored. */
export function searcher(query) {
  const lower = query.toLowerCase();
  let pattern = null;
  try {
    pattern = new RegExp(query, "i");
  } catch {
    // Half a regex, or a pasted signature: the text itself will do.
  }
  return (text) => text.toLowerCase().includes(lower) || Boolean(pattern?.test(text));
}

/** `‹` parts the frames of a stack that was pasted from a table. */
export function wordsOf(query) {
  return query.split(/[\s‹]+/).filter(Boolean);
}

/** A test for names that hold the query, or else each of its words. */
export function nameSearcher(query) {
  // A whole name means that one alone, although as a regex it would find others.
  const whole = /[([]|^new /.test(query) ? numberOf(query) : -1;
  if (whole >= 0) return (number) => number === whole;
  const [phrase, ...words] = [query.trim(), ...wordsOf(query)].map(searcher);
  const test = (text) => phrase(text) || (words.length > 1 && words.every((each) => each(text)));
  const known = [];
  return (number) => {
    if (number == null || number < 0) return false;
    const { short, rest } = nameParts(number);
    return (known[number] ??= test(fullName(number)) || test(short + rest));
  };
}
