// Where a thread, a lock, a wait or a collection leads.

import { loadTable, section } from "./data.js";
import { actions, stacksPart } from "./details.js";
import { format } from "./format.js";
import { link } from "./route.js";

export async function moreOfThread(_, row) {
  const hasGraph = ({ scopes }) => scopes.some((s) => s.kind === "thread" && s.label === row.name);
  const metric = (await section("flames")).metrics.find(hasGraph)?.id;
  return (
    metric && actions(["Its flame graph", link("flame", { metric, thread: `thread:${row.name}` })])
  );
}

export async function moreOfLock(_, row) {
  const who = (wait) => `${wait.thread} at ${format("moment", wait.time_ns)}`;
  const title = "Longest waits for this class";
  return stacksPart(title, await loadTable("blocks"), row.lock, ["wait_ns"], who);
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
