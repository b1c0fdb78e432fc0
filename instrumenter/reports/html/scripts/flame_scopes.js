// The choices of a flame graph's thread filter: all, a JVM, a pool or one thread.

const MOST_SCOPES = 40;

/**
 * The heaviest scopes by a metric, that of all threads first, and how many were left out. Threads
 * of one name are one scope, in whichever JVM or side they ran. The scope `wanted` is always kept.
 */
export function scopesOf({ threads, noise }, stacks, metric, wanted) {
  const [totals, cpu] = [metric, "cpu"].map((of) => byThread(threads, stacks[of]));
  const groups = new Map([["", { key: "", kind: "all", label: "All threads", threads: [] }]]);
  threads.forEach(({ name, jvm }, thread) => {
    groups.get("").threads.push(thread);
    const labels = { thread: name, pool: /\d$/.test(name) && name.replace(/\d+$/, "*"), jvm };
    for (const [kind, label] of Object.entries(labels).filter(([, each]) => each)) {
      const key = `${kind}:${label}`;
      if (!groups.has(key)) groups.set(key, { key, kind, label, threads: [] });
      groups.get(key).threads.push(thread);
    }
  });
  const [all, ...others] = [...groups.values()].map((group) => {
    const sum = (values, members = group.threads) =>
      members.reduce((total, t) => total + values[t], 0);
    const onSide = (side) => group.threads.filter((thread) => threads[thread].side === side);
    const [before, after] = [0, 1].map((side) => sum(totals.value, onSide(side)));
    const figures = {
      value: Math.max(before, after),
      cpu: sum(cpu.value),
      estimated: sum(totals.estimated) > 0,
    };
    return Object.assign(group, figures, noise && { change: after - before });
  });
  const isOneThread = (pool) =>
    new Set(pool.threads.filter((t) => totals.value[t]).map((t) => threads[t].name)).size < 2;
  const scopes = others
    .filter(
      (each) => each.key === wanted || (each.value && !(each.kind === "pool" && isOneThread(each))),
    )
    .toSorted((a, b) => b.value - a.value || (a.label < b.label ? -1 : 1));
  // Threads that idle have the most wall time, so those with the most CPU time keep a place too.
  const busiest = scopes.toSorted((a, b) => b.cpu - a.cpu).slice(0, MOST_SCOPES / 2);
  const chosen = new Set([...new Set([...busiest, ...scopes])].slice(0, MOST_SCOPES));
  const kept = scopes.filter((each) => chosen.has(each) || each.key === wanted);
  return { scopes: [all, ...kept], leftOut: scopes.length - kept.length };
}

/** A flag for each thread. */
export function membersOf(scope) {
  const members = [];
  for (const thread of scope.threads) members[thread] = true;
  return members;
}

function byThread(threads, { thread = [], value, estimated } = {}) {
  const sums = { value: threads.map(() => 0), estimated: threads.map(() => 0) };
  thread.forEach((each, row) => {
    sums.value[each] += value[row];
    sums.estimated[each] += estimated[row];
  });
  return sums;
}
