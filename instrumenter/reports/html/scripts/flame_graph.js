// Folds weighted stacks into the frames of a flame graph, from the root down or from the leaves up.

const MOST_INVERTED_FRAMES = 200_000;

/**
 * `flames` has the tree of paths and the threads, `stacks` each metric's rows, and `members` a flag
 * for each thread that counts. The graph has columns, with a value for each frame, depth first.
 */
export function flameGraph(flames, stacks, metric, members, isInverted) {
  const byPath = (of, side, onlyEstimates = false) => {
    const sums = new Float64Array(flames.parents.length);
    const { thread = [], path, value, estimated } = stacks[of] ?? {};
    for (let row = 0; row < thread.length; row++) {
      const counts =
        members[thread[row]] && (side == null || flames.threads[thread[row]].side === side);
      if (counts && (!onlyEstimates || estimated[row])) sums[path[row]] += value[row];
    }
    return sums;
  };
  // Totals add up towards the root, and `value` is the width. The others belong to one frame.
  const totals = { estimated: byPath(metric, null, true) };
  const own = { calls_estimated: byPath("calls", null, true) };
  if (flames.noise) {
    const [before, after] = [0, 1].map((side) => byPath(metric, side));
    // The larger side of each stack is its width, so what vanished is seen beside what appeared.
    const value = before.map((each, path) => Math.max(each, after[path]));
    Object.assign(totals, { value, before, after });
    Object.assign(own, { calls_before: byPath("calls", 0), calls: byPath("calls", 1) });
  } else {
    totals.value = byPath(metric);
    Object.assign(own, { self: totals.value.slice(), calls: byPath("calls") });
  }
  const graph = (isInverted ? bottomUp : topDown)(flames, totals, own);
  return flames.noise
    ? withChanges(graph, ["cpu", "wall"].includes(metric) && flames.noise)
    : graph;
}

function topDown({ parents, names }, totals, own) {
  for (const sums of Object.values(totals)) {
    for (let path = sums.length - 1; path > 0; path--) sums[parents[path]] += sums[path];
  }
  const { value } = totals;
  const children = [];
  for (let path = 1; path < value.length; path++) {
    if (value[path]) (children[parents[path]] ??= []).push(path);
  }
  const [paths, depth] = [[], []];
  for (const pending = [[0, 0]]; pending.length;) {
    const [path, level] = pending.pop();
    paths.push(path);
    depth.push(level);
    const below = children[path]?.toSorted((a, b) => value[a] - value[b] || b - a) ?? [];
    for (const child of below) pending.push([child, level + 1]);
  }
  const graph = { depth, floor: 0 };
  for (const [column, values] of Object.entries({ name: names, ...totals, ...own })) {
    graph[column] = paths.map((path) => values[path]);
  }
  return graph;
}

/** Each leaf above its callers. A frame's own figures are those of its leaf, through it. */
function bottomUp(flames, totals, own) {
  const columns = Object.entries({ ...totals, ...own });
  const leaves = [...flames.names.keys()].filter((path) =>
    columns.some(([, values]) => values[path]),
  );
  const whole = totals.value.reduce((sum, value) => sum + value, 0);
  for (let least = 0; ; least = 4 * least || whole / MOST_INVERTED_FRAMES) {
    const graph = climb(flames, columns, totals.value, leaves, least);
    if (!graph) continue;
    for (const column of Object.keys(own)) graph[column][0] = 0;
    return graph;
  }
}

/** The frames wider than `least`, or null if there are too many. `floor` is the widest other. */
function climb({ parents, names }, columns, widths, leaves, least) {
  const sum = (values, paths) => paths.reduce((total, path) => total + values[path], 0);
  const graph = { depth: [], name: [], floor: 0 };
  for (const [column] of columns) graph[column] = [];
  const reached = Int32Array.from(names.keys());
  for (const pending = [{ name: -1, depth: 0, paths: leaves }]; pending.length;) {
    const { name, depth, paths } = pending.pop();
    if (graph.depth.push(depth) > MOST_INVERTED_FRAMES) return null;
    graph.name.push(name);
    for (const [column, values] of columns) graph[column].push(sum(values, paths));
    const callers = new Map();
    for (const path of paths) {
      const at = reached[path];
      if (!at) continue;
      reached[path] = parents[at];
      if (!callers.has(names[at]))
        callers.set(names[at], { name: names[at], depth: depth + 1, paths: [], width: 0 });
      const caller = callers.get(names[at]);
      caller.paths.push(path);
      caller.width += widths[path];
    }
    for (const caller of [...callers.values()].toSorted(
      (a, b) => a.width - b.width || b.name - a.name,
    )) {
      if (caller.width > least) pending.push(caller);
      else graph.floor = Math.max(graph.floor, caller.width);
    }
  }
  return graph;
}

/** `heat` runs from -100, vanished, to 100, appeared, and is 0 within noise, as in compare/noise.py. */
function withChanges(graph, noise) {
  const { before, after } = graph;
  const delta = after.map((each, frame) => each - before[frame]);
  const heat = delta.map((change, frame) => {
    const sampled = graph.estimated[frame];
    const byChance = noise && noise.errors * Math.sqrt(noise.sample_ns * sampled);
    const least = noise ? Math.max(noise.ns, (before[frame] * noise.percent) / 100, byChance) : 0;
    if (Math.abs(change) <= least) return 0;
    const part = Math.floor((100 * Math.abs(change)) / Math.max(before[frame], after[frame]));
    return Math.sign(change) * Math.max(1, part);
  });
  return { ...graph, delta, heat };
}
