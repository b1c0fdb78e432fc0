// Unpacks the sections that Python put in the page, each when it is first needed.

const unpacked = new Map();
let shown = null;

// The tables that a window only filters, as `--from` and `--to` do.
const IN_WINDOW = {
  calls: (row, from, to) =>
    row.entry_ns != null &&
    row.entry_ns <= to &&
    (row.exit_ns ?? row.entry_ns + row.wall_ns) >= from,
  blocks: (row, from, to) => row.time_ns <= to && row.time_ns + row.wait_ns >= from,
  gc: (row, from, to) => row.time_ns < to && row.time_ns + row.interval_ns > from,
};

function once(key, make) {
  if (!unpacked.has(key)) unpacked.set(key, make());
  return unpacked.get(key);
}

function unpack(name) {
  return once(name, () => {
    const text = atob(document.getElementById(`data-${name}`).textContent);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  });
}

/** The window of time that is on show: its `from_ns`, `to_ns`, `ends` and `number`. Else null. */
export function shownWindow() {
  return shown;
}

export function showWindow(chosen) {
  shown = chosen;
}

export function hasSection(name) {
  return document.getElementById(`data-${name}`) !== null;
}

/** The section of the window on show, if windows have one of this name. */
export async function section(name) {
  const own = shown?.number != null && (await unpack(`window-${shown.number}`))[name];
  return own || unpack(name);
}

/** Gives a table of columns its `rows`, and a way to find a column by its field. */
export function withRows(table) {
  const columns = Object.entries(table.values);
  const rows = table.values.marks.map((marks, index) => {
    const row = { index };
    for (const [field, values] of columns) row[field] = values[index];
    row.marks = table.mark_sets[marks];
    return row;
  });
  const column = (field) => table.columns.find((each) => each.field === field);
  return { ...table, rows, column };
}

export function loadTable(name) {
  const span = shown;
  return once(`rows of ${name} in ${span?.number}`, async () => {
    const table = withRows(await section(name));
    if (!span || !IN_WINDOW[name]) return table;
    const rows = table.rows.filter((row) => IN_WINDOW[name](row, span.from_ns, span.to_ns));
    const none = rows.length ? "" : "This window has none. Choose a wider one.";
    return { ...table, rows, why_empty: table.why_empty || none };
  });
}
