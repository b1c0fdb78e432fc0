// A table that makes elements only for the rows in view, so that its length costs nothing.

import { cell } from "./cells.js";
import { onKeys } from "./controls.js";
import { clamp, fill, h } from "./dom.js";
import { bar, isEstimate } from "./figures.js";
import { isFigure } from "./format.js";

const ROW_HEIGHT = 34;
const SPARE_ROWS = 6;
// The least width in pixels of each kind of column, and its share of the space that is left.
const WIDTHS = {
  name: [250, 4],
  stack: [200, 4],
  prose: [200, 3],
  text: [104, 1],
  threads: [104, 0.5],
  count: [122, 0],
  id: [68, 0],
  flag: [92, 0],
  percent: [88, 0],
};
const WIDTHS_BY_FIELD = { source: WIDTHS.prose, statement: WIDTHS.name, route: [240, 2] };
const widthOf = ({ field, kind, title, signed }) => {
  const ofKind = WIDTHS[kind] ?? [signed ? 112 : 96, 0];
  const [least, share] = WIDTHS_BY_FIELD[field] ?? ofKind;
  return [Math.max(least, 7 * title.length + 30), share];
};
const leastWidth = (columns) => columns.reduce((sum, column) => sum + widthOf(column)[0], 16);

export class Grid {
  constructor({ onSort, onChoose }) {
    Object.assign(this, { onSort, onChoose, rows: [], columns: [] });
    this.head = h("div.row.head", { role: "row", "aria-rowindex": 1 });
    this.body = h("div.body", { role: "rowgroup" });
    const move = (by) => () => this.moveTo(this.rows.indexOf(this.chosen) + by());
    const page = () => Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    const onkeydown = onKeys({
      ArrowDown: move(() => 1),
      ArrowUp: move(() => -1),
      PageDown: move(page),
      PageUp: move(() => -page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Escape: () => onChoose(null),
    });
    const attributes = { role: "grid", tabindex: 0, onkeydown, onscroll: () => this.drawRows() };
    this.element = h("div.grid", attributes, this.head, this.body);
    new ResizeObserver(() => this.table && this.draw()).observe(this.element);
  }

  show(table, rows, order) {
    Object.assign(this, { table, rows, order });
    const { field, kind, signed } = order.column ?? {};
    const hasBar = ["count", "time", "bytes", "percent"].includes(kind) && !signed;
    this.largest = hasBar ? rows.reduce((most, row) => Math.max(most, row[field]), 0) : 0;
    this.element.setAttribute("aria-rowcount", rows.length + 1);
    this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.element.scrollTop = 0;
    this.draw();
  }

  choose(row) {
    this.chosen = row;
    const top = this.rows.indexOf(row) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.element;
    if (top >= 0) {
      this.element.scrollTop = clamp(scrollTop, top + 2 * ROW_HEIGHT + 4 - clientHeight, top);
    }
    this.drawRows();
  }

  moveTo(position) {
    if (this.rows.length) this.onChoose(this.rows[clamp(position, 0, this.rows.length - 1)]);
  }

  draw() {
    this.columns = this.columnsThatFit();
    const isCramped = leastWidth(this.columns) > this.element.clientWidth;
    const tracks = this.columns.map((column) => {
      const [least, share] = widthOf(column);
      return share ? `minmax(${isCramped ? 0 : least}px, ${share}fr)` : `${least}px`;
    });
    this.element.style.setProperty("--columns", tracks.join(" "));
    const focused = this.head.contains(document.activeElement) && document.activeElement.name;
    fill(
      this.head,
      this.columns.map((column) => this.heading(column)),
    );
    if (focused) (this.head.querySelector(`[name=${focused}]`) ?? this.element).focus();
    this.drawRows();
  }

  /** A narrow table keeps its name and its main figure; a row's details still have the rest. */
  columnsThatFit() {
    const { table, order } = this;
    const columns = table.columns.filter(({ title }) => title);
    const main = [
      order.column,
      table.column(table.sorted_by),
      table.column("change") && columns.find(({ signed }) => signed),
      ...["time", "count"].map((kind) => columns.find((each) => each.kind === kind)),
    ].find((column) => column && isFigure(column.kind));
    const needed = [table.name_field, main?.field, order.column?.field, "line"];
    const others = columns.filter(({ field }) => !needed.includes(field));
    // The last go first: those that the terminal spares, then ids, then from the right.
    const rank = ({ spare, kind }) => spare || (kind === "id" ? 0.5 : 0);
    const spare = others.toSorted((left, right) => rank(left) - rank(right));
    while (spare.length && leastWidth(columns) > this.element.clientWidth) {
      columns.splice(columns.indexOf(spare.pop()), 1);
    }
    return columns;
  }

  heading(column) {
    const direction = this.order.rising ? "ascending" : "descending";
    return h(
      `div.${isFigure(column.kind) ? "right" : ""}`,
      { role: "columnheader", "aria-sort": column === this.order.column ? direction : null },
      h("button", { name: column.field, onclick: () => this.onSort(column) }, column.title),
    );
  }

  drawRows() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    const lines = this.rows.slice(first, last).map((row, at) => this.line(row, first + at));
    fill(this.body, lines);
    if (this.chosen) this.element.setAttribute("aria-activedescendant", `row-${this.chosen.index}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  line(row, position) {
    const attributes = {
      id: `row-${row.index}`,
      role: "row",
      "aria-rowindex": position + 2,
      "aria-selected": row === this.chosen,
      style: { top: `${position * ROW_HEIGHT}px` },
      onclick: () => this.onChoose(row),
    };
    const cells = this.columns.map((column) => {
      const hasBar = this.largest && column === this.order.column;
      return h(
        `div.${isFigure(column.kind) ? "right" : `of-${column.kind}`}`,
        { role: "gridcell" },
        cell(this.table, row, column),
        hasBar && bar(row[column.field] / this.largest, isEstimate(row, column.field)),
      );
    });
    return h("div.row", attributes, cells);
  }
}
