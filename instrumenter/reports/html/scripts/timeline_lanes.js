// The rows of a timeline. A lane has a `label`, a `figure`, a `height`, `paint(pen)` and
// `describe(moment)`; a heading has only a label and the title of the figures below it.

import { facts, h } from "./dom.js";
import { amount, figure } from "./figures.js";
import { format } from "./format.js";
import { covers } from "./holders.js";
import { nameParts } from "./names.js";

const STATES = [
  ["running", "busy"],
  ["blocked", "bad"],
  ["waiting", "idle"],
];

export function lanesOf({ threads, locks, collectors }, waits, gc) {
  const group = (label, title, lanes) =>
    lanes.length ? [{ label, figure: title, height: 34, isHeading: true }, ...lanes] : [];
  const heap = gc.rows.filter(
    (row) => row.collector === gc.rows[0].collector && row.heap_used_bytes,
  );
  return [
    ...group("Memory", "", [
      ...(heap.length ? [heapLane(heap)] : []),
      ...collectors.map((collector) => collectorLane(collector, gc)),
    ]),
    ...group(
      "Waits for locks",
      "waited",
      locks.map((lock) => lockLane(lock, waits)),
    ),
    ...group("Threads", "CPU", threads.map(threadLane)),
  ];
}

const largest = (rows, value) => rows.reduce((most, row) => Math.max(most, value(row)), 0);
const endOf = (row) => row.time_ns + row.interval_ns;
const during = (rows, moment) => rows.find((row) => row.time_ns <= moment && moment <= endOf(row));

function heapLane(rows) {
  const peak = largest(rows, (row) => row.heap_used_bytes);
  return {
    label: "Heap in use",
    figure: ["peak ", amount("bytes", peak, { estimated: true })],
    height: 62,
    paint({ context, x, height, colours }) {
      const y = (row) => height - (height - 2) * (row.heap_used_bytes / peak);
      context.beginPath();
      // The heap is read at the end of an interval, so the first one starts level.
      context.moveTo(x(rows[0].time_ns), y(rows[0]));
      for (const row of rows) context.lineTo(x(endOf(row)), y(row));
      context.strokeStyle = context.fillStyle = colours.cool;
      context.lineWidth = 1.5;
      context.stroke();
      context.lineTo(x(endOf(rows.at(-1))), height);
      context.lineTo(x(rows[0].time_ns), height);
      context.globalAlpha = 0.14;
      context.fill();
    },
    describe(moment) {
      const row = during(rows, moment);
      const when = row && `at ${format("moment", endOf(row))}`;
      return row && facts([[when, amount("bytes", row.heap_used_bytes)]]);
    },
  };
}

/** A bar is as high as its interval's share of collecting time, and shows how many there were. */
function collectorLane({ name, concurrent, gc_ns }, gc) {
  const rows = gc.rows.filter((row) => row.collector === name);
  const share = (row) => row.gc_ns / (row.interval_ns || 1);
  const peak = largest(rows, share) || 1;
  return {
    label: name,
    figure: amount("time", gc_ns),
    height: 46,
    paint({ context, x, height, colours }) {
      context.textAlign = "center";
      for (const row of rows.filter(({ collections }) => collections)) {
        const [left, width] = [x(row.time_ns), x(endOf(row)) - x(row.time_ns)];
        const tall = Math.max(2, ((height - 14) * share(row)) / peak);
        context.globalAlpha = concurrent ? 0.4 : 1;
        context.fillStyle = colours.violet;
        context.fillRect(left, height - tall, Math.max(1, width - 1), tall);
        context.globalAlpha = 1;
        context.fillStyle = colours.faint;
        const count = `${format("count", row.collections)}×`;
        if (width > 7 * count.length) context.fillText(count, left + width / 2, height - tall - 7);
      }
    },
    describe(moment) {
      const row = during(rows, moment);
      const fields = ["interval_ns", "collections", "gc_ns", "pause_percent", "max_pause_ns"];
      const known = fields.map(gc.column).filter((column) => column && row?.[column.field] != null);
      return row && facts(known.map((column) => [column.title, figure(row, column)]));
    },
  };
}

/** Waits that overlap make a darker bar. */
function lockLane({ lock, contended, wait_ns, estimated, rows }, table) {
  const waits = rows.map((index) => table.rows[index]);
  return {
    label: nameParts(lock).short,
    figure: amount("time", wait_ns, { estimated }),
    height: 24,
    waits,
    paint({ context, x, height, colours }) {
      context.fillStyle = contended ? colours.bad : colours.faint;
      context.globalAlpha = contended ? 0.5 : 0.3;
      for (const wait of waits) {
        const left = x(wait.time_ns);
        context.fillRect(left, 0, Math.max(1.5, x(wait.time_ns + wait.wait_ns) - left), height);
      }
    },
    describe(moment) {
      const names = waits.filter((wait) => covers(wait, moment)).map(({ thread }) => thread);
      const more = names.length > 6 ? ` and ${names.length - 6} more` : "";
      return names.length && h("p", `Waiting: ${names.slice(0, 6).join(", ")}${more}`);
    },
  };
}

/** A span that held several states is divided among them from the bottom up. */
function threadLane({ name, cpu_ns, estimated, spans }) {
  return {
    label: name,
    figure: amount("time", cpu_ns, { estimated }),
    height: 24,
    paint({ context, x, height, colours }) {
      const paths = STATES.map(() => new Path2D());
      for (const [from, to, ...times] of spans) {
        const whole = times[0] + times[1] + times[2];
        let top = height;
        times.forEach((time, state) => {
          if (!time) return;
          top -= (height * time) / whole;
          paths[state].rect(x(from), top, x(to) - x(from), (height * time) / whole);
        });
      }
      paths.forEach((path, state) => {
        context.fillStyle = colours[STATES[state][1]];
        context.fill(path);
      });
    },
    describe(moment) {
      const span = spans.find(([from, to]) => from <= moment && moment <= to);
      const times = STATES.map(([state], at) => [state, span?.[2 + at]]).filter(([, time]) => time);
      return (
        span &&
        facts(times.map(([state, time]) => [state, amount("time", time, { estimated: true })]))
      );
    },
  };
}
