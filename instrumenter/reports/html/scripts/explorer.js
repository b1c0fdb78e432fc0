// A tab of tables: choose one, search it, sort it, and open a row's details beside it.

import { matching, risesAtFirst, sorted } from "./cells.js";
import { onKeys, searchBox, segmented } from "./controls.js";
import { loadTable } from "./data.js";
import { notNarrowed, rowDetails } from "./details.js";
import { empty, fill, h, prose } from "./dom.js";
import { counted, format } from "./format.js";
import { Grid } from "./grid.js";
import { fullName } from "./names.js";
import { remember } from "./route.js";
import { loadStacks } from "./stacks.js";

/**
 * A choice has the `id` of its section and a `label`. It may have `more(table, row)` for further
 * details, `lead()` for what stands above it, `opensFirst`, and `inWindow`: what to say if a window
 * does not narrow it as it does the others. Its `keys` are the fields that find a row again in any
 * window; `name` is the row's name. The state is `of`, `q`, `sort`, `order`, and the keys of the open
 * row, or else its `row` number.
 */
export function explorer(choices) {
  return (tab) => new Explorer(tab, choices);
}

class Explorer {
  constructor(tab, choices) {
    Object.assign(this, { tab, choices, state: {}, turn: 0 });
    this.switcher = segmented(
      "Table",
      choices.map(({ id, label }) => [id, label]),
      (of) => this.show({ of, q: this.state.q }),
    );
    this.grid = new Grid({
      onSort: (column) => {
        const rising = column === this.order.column ? !this.order.rising : risesAtFirst(column);
        this.show({ ...this.state, sort: column.field, order: rising ? "rising" : "falling" });
      },
      onChoose: (row) => this.choose(row),
    });
    this.search = searchBox(
      "Search by text or regex",
      (q) => this.show({ ...this.state, q }),
      () => {
        this.grid.element.focus();
        this.grid.moveTo(0);
      },
    );
    this.count = h("span.count", { role: "status" });
    this.caveat = h("div.caveat");
    this.nothing = h("div.nothing");
    this.notes = h("footer.notes");
    const onkeydown = onKeys({ Escape: () => this.close() });
    this.details = h("aside.details", {
      "aria-label": "Details",
      hidden: "",
      tabindex: -1,
      onkeydown,
    });
    this.element = h(
      "div.workspace",
      h("div.toolbar", this.switcher.element, this.search.element, this.count),
      this.caveat,
      h("div.split", h("div.panel", this.grid.element, this.nothing, this.notes), this.details),
    );
  }

  async show(state) {
    this.state = state;
    const choice = this.choices.find(({ id }) => id === state.of) ?? this.choices[0];
    const [table, lead] = await Promise.all([loadTable(choice.id), choice.lead?.(), loadStacks()]);
    if (state !== this.state) return;
    const column = table.column(state.sort ?? table.sorted_by);
    const rising = state.order ? state.order === "rising" : column && risesAtFirst(column);
    Object.assign(this, { choice, table, order: { column, rising } });
    const found = matching(table, state.q);
    this.switcher.press(choice.id);
    this.search.set(state.q ?? "");
    this.grid.element.hidden = !found.length;
    this.grid.element.setAttribute("aria-label", choice.label);
    this.grid.show(table, state.sort && column ? sorted(found, column, rising) : found, this.order);
    const all = counted(table.rows.length, "row");
    fill(this.count, state.q ? `${format("count", found.length)} of ${all}` : all);
    fill(this.nothing, !found.length && empty(table.why_empty || "No row matches the search."));
    fill(this.notes, notesOf(table));
    fill(this.caveat, lead, choice.inWindow && notNarrowed(choice.inWindow));
    const given = (choice.keys ?? ["row"]).filter((key) => state[key] != null);
    const isOpen = (row) => given.every((key) => keyOf(table, row, key) === state[key]);
    await this.choose(given.length ? table.rows.find(isOpen) : choice.opensFirst && table.rows[0]);
  }

  async choose(row) {
    const { table, choice } = this;
    const mine = ++this.turn;
    const keys = (choice.keys ?? ["row"]).map((key) => [key, row ? keyOf(table, row, key) : null]);
    this.state = { ...this.state, ...Object.fromEntries(keys) };
    remember(this.tab, this.state);
    this.details.hidden = !row;
    this.grid.choose(row);
    if (!row) return;
    const more = await choice.more?.(table, row);
    if (mine !== this.turn) return;
    const close = h("button.close", { "aria-label": "Close", onclick: () => this.close() }, "×");
    const hadFocus = this.details.contains(document.activeElement);
    fill(this.details, close, rowDetails(table, row, more)).scrollTop = 0;
    if (hadFocus) this.details.focus();
  }

  close() {
    this.choose(null);
    this.grid.element.focus();
  }
}

function keyOf(table, row, key) {
  if (key === "row") return String(row.index);
  if (key !== "name") return row[key] == null ? null : String(row[key]);
  const name = row[table.name_field];
  return typeof name === "number" ? fullName(name) : name;
}

/** Many notes are folded into one line, which opens. */
function notesOf({ notes, mark_sets }) {
  const marked = mark_sets.some(({ estimated }) => estimated.length);
  const all = [...notes, ...(marked ? ["~ estimated, not measured on every call."] : [])];
  const spans = all.map((note) => h("span", prose(note)));
  return all.length > 2 ? h("details", h("summary", spans)) : spans;
}
