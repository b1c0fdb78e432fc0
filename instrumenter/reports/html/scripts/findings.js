// What wrench noticed: the evidence, the usual cure and the stacks.

import { cycleDrawing } from "./cycle.js";
import { growingList, stackDisclosure, wholeRunMark } from "./details.js";
import { card, h, prose } from "./dom.js";
import { link } from "./route.js";
import { distinctSummaries, loadStacks } from "./stacks.js";

const SHOWN_AT_FIRST = 3;

function cycleLink({ jvm, from_ns, to_ns }) {
  return link("timeline", { jvm, at: Math.round((from_ns + to_ns) / 2) }, {});
}

export function deadlockHeadline({ found }) {
  const cycle = found.find((each) => each.cycle)?.cycle;
  if (!cycle) return null;
  const names = cycle.links.map(({ thread }) => thread);
  const who =
    names.length > 3 ? `${names.length} threads` : new Intl.ListFormat("en").format(names);
  const verb = names.length > 1 ? " are" : " is";
  return h("p.headline", h("a", { href: cycleLink(cycle) }, who), verb, " deadlocked.");
}

export async function findingsCard({ found }) {
  if (!found.length) return null;
  await loadStacks();
  return card("Findings", wholeRunMark(), growingList(found, finding, SHOWN_AT_FIRST));
}

export function noFindingsCard({ found, why_empty }) {
  return (
    !found.length && card("Findings", wholeRunMark(), h("ul.plain", h("li", prose(why_empty))))
  );
}

function finding({ kind, evidence, cure, stacks, cycle, holders }) {
  const summaryOf = distinctSummaries();
  const draw = (stack) => stackDisclosure(h("span.label", summaryOf(stack)), stack);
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
function holdersLine({ names, more, jvm, moment_ns }) {
  const holder = (name, at) => {
    const href = link("flame", { metric: "wall", thread: `thread:${name}` }, {});
    return [at > 0 && ", ", h("a.link", { href, title: "Its flame graph" }, name)];
  };
  return h(
    "p.holders",
    names.length
      ? ["Held most by ", names.map(holder), more && ` and ${more} more`, ". "]
      : "No wait named the holder. ",
    h("a.more", { href: link("timeline", { jvm, at: moment_ns }, {}) }, "Show on the timeline"),
  );
}
