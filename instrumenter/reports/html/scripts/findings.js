// What wrench noticed: the evidence, the usual cure and the stacks.

import { cycleDrawing } from "./cycle.js";
import { section, shownWindow } from "./data.js";
import { growingList, stackDisclosure, wholeRunMark } from "./details.js";
import { card, h, prose } from "./dom.js";
import { methodLink } from "./method_details.js";
import { link } from "./route.js";
import { distinctSummaries, includedSummary, loadStacks } from "./stacks.js";

const SHOWN_AT_FIRST = 3;

function cycleLink({ jvm, from_ns, to_ns }) {
  return link("timeline", { jvm, at: Math.round((from_ns + to_ns) / 2) }, {});
}

/** The sentences that the summary of a run opens with, each with a link to what it is about. */
export function opening({ found, why_empty }) {
  if (!found.length) return h("p.calm", prose(why_empty));
  const first = found.filter((each) => each.opening).toSorted((a, b) => a.opening - b.opening);
  return h("ol.opening", first.map(openingLine));
}

/** The same in small, for a tab that the page opens on in place of the overview. */
export async function briefOpening() {
  const { findings } = await section("whole-run");
  return !shownWindow() && h("section.card.brief", opening(findings));
}

function destination({ cycle, holders, leads_to, method }) {
  if (cycle) return ["Show the cycle", cycleLink(cycle)];
  if (holders) return ["Show the holder", holderLink(holders)];
  if (leads_to) return [leads_to[0], link(leads_to[1], leads_to[2])];
  return ["Open the method", method != null && methodLink(method)];
}

function openingLine(found) {
  const { headline, command } = found;
  const [label, href] = destination(found);
  // Shares and places stand out.
  const parts = headline.split(/(~?\d[\d.]*%|[\w$]+\.\w+:\d+)/);
  return h(
    "li",
    h(
      "p.headline",
      parts.map((part, at) => (at % 2 ? h("b", part) : part)),
    ),
    " ",
    h("p.follow", href && h("a.more", { href }, label), h("code", command)),
  );
}

function holderLink({ jvm, moment_ns }) {
  return link("timeline", { jvm, at: moment_ns }, {});
}

/** A hot line has no more to tell than the opening and the hottest methods do. */
export async function findingsCard(findings) {
  const found = findings.found.filter(({ kind }) => kind !== "hot-line");
  if (!found.length) return null;
  await loadStacks();
  return card("Findings", wholeRunMark(), growingList(found, finding, SHOWN_AT_FIRST));
}

function finding({ kind, evidence, cure, stacks, cycle, holders }) {
  const summaryOf = distinctSummaries();
  const draw = (stack) =>
    stackDisclosure(h("span.label", includedSummary(stack) || summaryOf(stack)), stack);
  return h(
    "article.finding",
    h("h3", h(`span.badge.${kind === "deadlock" ? "failed" : "notable"}`, kind)),
    h(
      "div",
      h("p", prose(evidence)),
      h("p.cure", prose(cure)),
      holders && holdersLine(holders),
      growingList(stacks, draw, 2),
    ),
    cycle && h("a", { href: cycleLink(cycle), title: "Show on the timeline" }, cycleDrawing(cycle)),
  );
}

/** Each holder leads to what it ran, and the line to a moment at which the first one held the lock. */
function holdersLine(holders) {
  const { names, more } = holders;
  const holder = (name, at) => {
    const href = link("flame", { metric: "wall", thread: `thread:${name}` }, {});
    return [at > 0 && ", ", h("a.link", { href, title: "Its flame graph" }, name)];
  };
  return h(
    "p.holders",
    names.length
      ? ["Held most by ", names.map(holder), more && ` and ${more} more`, ". "]
      : "No wait named the holder. ",
    h("a.more", { href: holderLink(holders) }, "Show on the timeline"),
  );
}
