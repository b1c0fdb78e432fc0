// Finds the window of the page that answers a drag. A window is a range of the strip's intervals.

const GRAZE = 20; // as in analysis/intervals.py

/** The whole intervals that a stretch of time touches, or null if it is outside them all. */
export function widened(edges, from, to) {
  const intervals = edges.slice(1).map((end, at) => ({ at, start: edges[at], end }));
  const touched = intervals.filter(({ start, end }) => from < end && start <= to);
  const meant = touched.filter(
    ({ start, end }) =>
      GRAZE * (Math.min(to, end) - Math.max(from, start)) > Math.min(end - start, to - from),
  );
  const kept = meant.length ? meant : touched;
  return kept.length ? { first: kept[0].at, end: kept.at(-1).at + 1 } : null;
}

/** The one of `windows` that shares the largest part of their joint time with `wanted`. */
export function nearest(edges, windows, wanted) {
  const likeness = ({ first, end }) =>
    (edges[Math.min(end, wanted.end)] - edges[Math.max(first, wanted.first)]) /
    (edges[Math.max(end, wanted.end)] - edges[Math.min(first, wanted.first)]);
  return windows.reduce((best, each) => (likeness(each) > likeness(best) ? each : best));
}

/** The windows that hold no other, in order of time. */
export function shortest(windows) {
  const holds = (outer, inner) =>
    outer !== inner && outer.first <= inner.first && inner.end <= outer.end;
  return windows.filter((each) => !windows.some((other) => holds(each, other)));
}
