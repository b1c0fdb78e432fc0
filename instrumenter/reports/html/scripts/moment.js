// Who held and who waited for each lock at one moment.

import { cycleDrawing } from "./cycle.js";
import { growingList, part, stackDisclosure } from "./details.js";
import { h } from "./dom.js";
import { figure } from "./figures.js";
import { counted, format } from "./format.js";
import { locksAt } from "./holders.js";
import { lockName } from "./names.js";
import { stackSummary } from "./stacks.js";

export function momentDetails(moment, waits, cycles) {
  if (moment == null) {
    return [
      h("h2", "Choose a moment"),
      h("p.quiet", "Click to see who held and who waited for each lock."),
    ];
  }
  const locks = locksAt(waits.rows, moment);
  const waiting = locks.flatMap((lock) => lock.waits);
  const closed = cycles.filter(({ from_ns, to_ns }) => from_ns <= moment && moment <= to_ns);
  const summary = waiting.length
    ? `${counted(waiting.length, "thread")} waiting`
    : "No wait for a lock was seen";
  return [
    h("p.pack", summary),
    h("h2", `At ${format("moment", moment)}`),
    closed.map((cycle) => part(h("span.badge.failed", "deadlock"), cycleDrawing(cycle))),
    growingList(locks, (lock) => lockPart(lock, waits), 20),
  ];
}

function lockPart({ lock, id, waits, holder }, table) {
  const waiter = (wait) => {
    const who = h("span.label", h("b", wait.thread), " ", h("span.pack", stackSummary(wait.stack)));
    return stackDisclosure([who, figure(wait, table.column("wait_ns"))], wait.stack);
  };
  return part(
    [h("span.label", lockName(lock, id)), h("span.figure", "whole wait")],
    h(
      "p.holder",
      holder == null ? "The holder at this moment is not known" : ["Held by ", h("b", holder)],
    ),
    growingList(waits, waiter),
  );
}
