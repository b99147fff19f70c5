// A table that sorts, filters and turns pages. Only one page is in the document at a time,
// and a few in print.
import { MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { sentences, span, whole } from "./format.js";
import { addSearch } from "./search.js";
import { add, addButton, addDisclosure, addRemark } from "./widgets.js";

export const PAGE_ROWS = 15;
// About two sheets of paper.
const PRINTED_ROWS = 100;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: object) => ?(string|number)} value What it sorts by.
 * @property {(row: object) => string} text
 * @property {boolean} [words] It holds texts, which the filter searches.
 * @property {boolean} [always] It is shown even if it is empty.
 * @property {(cell: object, row: object) => void} [draw] Adds a picture to the cell.
 */

/** @type {(title: string, key: string) => Column} */
export const wordColumn = (title, key) => ({
  title,
  words: true,
  value: (row) => row[key],
  text: (row) => row[key] ?? "",
});

/** @type {(title: string, key: string, format: Function) => Column} */
export const numberColumn = (title, key, format) => ({
  title,
  value: (row) => row[key],
  text: (row) => format(row[key]),
});

/** The rows' intervals, in figures and as bars on one scale around zero. */
export function intervalColumn(title, rows, color) {
  const limit = d3.max(rows, (row) => Math.max(-row.lower, row.upper, Math.abs(row.value))) || 1;
  const x = d3.scaleLinear([-limit, limit], [4, 126]);
  return {
    title,
    value: (row) => row.lower,
    text: (row) => span(row.lower, row.upper),
    draw(cell, row) {
      const { lower, upper, value } = row;
      if (lower == null) return;
      const svg = add(cell, "svg", { viewBox: "0 0 130 16", "aria-hidden": true });
      add(svg, "line", { x1: 4, x2: 126, y1: 8, y2: 8, stroke: RULE });
      add(svg, "line", { x1: x(0), x2: x(0), y2: 16, stroke: MUTED });
      const stroke = color(value, row);
      add(svg, "line", { x1: x(lower), x2: x(upper), y1: 8, y2: 8, stroke, "stroke-width": 2 });
      add(svg, "circle", { cx: x(value), cy: 8, r: 3, fill: stroke });
    },
  };
}

/** Sorted by a column, with missing values last in either direction. */
function sortedBy(rows, column, descending) {
  const compare = column.words ? new Intl.Collator("en", { numeric: true }).compare : d3.ascending;
  return rows.toSorted((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    if (a == null || b == null) return (a == null) - (b == null);
    return descending ? compare(b, a) : compare(a, b);
  });
}

function fillRows(body, columns, rows) {
  body.selectChildren().remove();
  for (const row of rows) {
    const line = body.append("tr").classed("selected", Boolean(row.selected));
    for (const column of columns) {
      const cell = line.append("td").classed("words", column.words).text(column.text(row));
      column.draw?.(cell, row);
    }
  }
}

/** A table that is wider than the screen says so, since its first columns look complete. */
function addScroller(holder) {
  const cue = add(holder, "p", { class: "cue hint" }).text("Scroll sideways for more columns →");
  const scroller = add(holder, "div", { class: "scroll" });
  const table = scroller.append("table");
  const element = scroller.node();
  const check = () => cue.property("hidden", element.scrollWidth <= element.clientWidth);
  const observer = new ResizeObserver(() => requestAnimationFrame(check));
  for (const one of [element, table.node()]) observer.observe(one);
  cue.property("hidden", true);
  return table;
}

/**
 * Columns that have no value in any row are left out. `lookUp(search)` may answer a filter in place
 * of the rows.
 */
export function addTable(
  parent,
  name,
  title,
  rows,
  offered,
  { printedRows = PRINTED_ROWS, lookUp } = {},
) {
  const columns = offered.filter(
    (column) => column.always || rows.some((row) => column.value(row) != null),
  );
  const holder = add(parent, "div", { id: `table-${name}`, class: "table" });
  const bar = add(holder, "div", { class: "bar" });
  if (title) bar.append("h3").text(title);
  const controls = add(bar, "div", { class: "controls" }).property(
    "hidden",
    rows.length <= PAGE_ROWS && !lookUp,
  );
  const table = addScroller(holder);
  const head = table.append("thead").append("tr");
  const body = table.append("tbody");
  let [order, search, query, page] = [(all) => all, null, "", 0];
  let kept = rows;

  const words = columns.filter((column) => column.words);
  const range = add(controls, "output");
  if (words.length > 0) {
    addSearch(controls, "Filter", (...given) => {
      [search, query] = given;
      select();
    });
  }
  const previous = addButton(controls, "Previous", () => turnTo(page - 1));
  const next = addButton(controls, "Next", () => turnTo(page + 1));
  for (const column of columns) {
    const heading = add(head, "th", { scope: "col" }).classed("words", column.words);
    addButton(heading, column.title, () => {
      const before = heading.attr("aria-sort");
      const descending = before ? before === "ascending" : !column.words;
      head.selectAll("th").attr("aria-sort", null);
      heading.attr("aria-sort", descending ? "descending" : "ascending");
      order = (all) => sortedBy(all, column, descending);
      select();
    });
  }

  function select() {
    const answer = search && lookUp?.(search);
    kept = order(answer ?? rows);
    if (search && !answer) kept = search(kept, (row) => words.map(({ text }) => text(row))).matches;
    turnTo(0);
  }

  function fill(start, count) {
    const end = Math.min(kept.length, start + count);
    fillRows(body, columns, kept.slice(start, end));
    const shown =
      end > 0 ? `${whole(start + 1)}–${whole(end)} of ${whole(kept.length)}` : "No rows";
    const among = lookUp ? "" : `, among ${whole(rows.length)} rows`;
    range.text(search ? `${shown} for “${query}”${among}` : shown);
    previous.property("disabled", start === 0);
    next.property("disabled", end === kept.length);
  }

  function turnTo(number) {
    page = number;
    fill(page * PAGE_ROWS, PAGE_ROWS);
  }
  turnTo(0);
  addEventListener("beforeprint", () => fill(0, printedRows));
  addEventListener("afterprint", () => turnTo(page));
  return holder;
}

/** A long table to look things up in: it starts folded, and only its first page is printed. */
export function addLookUp(section, rows, { name, file = name, title, columns, meaning }) {
  if (rows.length === 0) return;
  const details = addDisclosure(section, title);
  addTable(details, name, "", rows, columns, { printedRows: PAGE_ROWS });
  const rest =
    rows.total > rows.length &&
    `These are ${whole(rows.length)} of ${whole(rows.total)} rows; ${file}.csv has them all.`;
  if (meaning || rest) addRemark(details, sentences(meaning, rest));
}
