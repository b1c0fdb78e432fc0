// Unpacks the sections that Python put in the page, each when it is first needed.

const unpacked = new Map();

function once(key, make) {
  if (!unpacked.has(key)) unpacked.set(key, make());
  return unpacked.get(key);
}

export function section(name) {
  return once(name, () => {
    const text = atob(document.getElementById(`data-${name}`).textContent);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  });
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
  return once(`rows of ${name}`, async () => withRows(await section(name)));
}
