// Who held and who waited for each lock at one moment.

import { cycleDrawing } from "./cycle.js";
import { growingList, part, stackDisclosure } from "./details.js";
import { h } from "./dom.js";
import { figure } from "./figures.js";
import { counted, format } from "./format.js";
import { lockName } from "./names.js";
import { stackSummary } from "./stacks.js";
import { covers } from "./timeline_lanes.js";

export function momentDetails(moment, waits, cycles) {
  if (moment == null) {
    return [
      h("h2", "Choose a moment"),
      h("p.quiet", "Click to see who held and who waited for each lock."),
    ];
  }
  const waiting = waits.rows.filter((wait) => covers(wait, moment));
  const byLock = new Map();
  for (const wait of waiting) {
    const key = `${wait.lock} ${wait.lock_id} ${wait.owner_id}`;
    byLock.set(key, [...(byLock.get(key) ?? []), wait]);
  }
  const closed = cycles.filter(({ from_ns, to_ns }) => from_ns <= moment && moment <= to_ns);
  const summary = waiting.length
    ? `${counted(waiting.length, "thread")} waiting`
    : "No wait for a lock was seen";
  return [
    h("p.pack", summary),
    h("h2", `At ${format("moment", moment)}`),
    closed.map((cycle) => part(h("span.badge.failed", "deadlock"), cycleDrawing(cycle))),
    growingList([...byLock.values()], (group) => lockPart(group, waits), 20),
  ];
}

function lockPart(group, table) {
  const [{ lock, lock_id, owner }] = group;
  const waiter = (wait) => {
    const who = h("span.label", h("b", wait.thread), " ", h("span.pack", stackSummary(wait.stack)));
    return stackDisclosure([who, figure(wait, table.column("wait_ns"))], wait.stack);
  };
  return part(
    [h("span.label", lockName(lock, lock_id)), h("span.figure", "whole wait")],
    h("p.holder", owner == null ? "No holder is known" : ["Held by ", h("b", owner)]),
    growingList(group, waiter),
  );
}
