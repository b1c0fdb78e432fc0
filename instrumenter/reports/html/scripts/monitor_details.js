// Where a thread, a lock, a wait or a collection leads.

import { loadTable, section, shownWindow } from "./data.js";
import { actions, part, stacksPart } from "./details.js";
import { facts } from "./dom.js";
import { amount } from "./figures.js";
import { format } from "./format.js";
import { link } from "./route.js";

export async function moreOfThread(_, row) {
  const [{ threads }, stacks] = await Promise.all([section("flames"), section("flame-folded")]);
  const isOwn = (thread) => threads[thread].name === row.name;
  const metric = Object.keys(stacks).find((each) => stacks[each].thread.some(isOwn));
  return (
    metric && actions(["Its flame graph", link("flame", { metric, thread: `thread:${row.name}` })])
  );
}

export async function moreOfLock(table, row) {
  const who = (wait) => `${wait.thread} at ${format("moment", wait.time_ns)}`;
  const title = `Longest waits for this class${shownWindow() ? " in the window" : ""}`;
  const total = table.totals[row.lock];
  return [
    total?.methods > 1 &&
      part(
        `This class in all ${total.methods} methods`,
        facts([["wait", amount("time", total.wait_ns, total)]]),
      ),
    stacksPart(title, await loadTable("blocks"), row.lock, ["wait_ns"], who),
  ];
}

/** For a row that begins at its `time_ns` and lasts for its field `length`. */
export function moreOfMoment(length) {
  return async (_, row) => {
    const { jvms } = await section("timelines");
    const state = { jvm: row.jvm, at: Math.round(row.time_ns + row[length] / 2) };
    const isDrawn = row.jvm == null || jvms.includes(row.jvm);
    return isDrawn && actions(["Show on the timeline", link("timeline", state)]);
  };
}
