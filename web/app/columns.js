// The table of columns: each one's first cells, and its role, kind and transform as menus.
import * as d3 from "../../io/report/page/d3.js";
import { whole } from "../../io/report/page/format.js";
import { add, addButton } from "../../io/report/page/widgets.js";
import { addSelect } from "./controls.js";
import { addRefusal } from "./refusals.js";

const PAGE_ROWS = 25;
const ROLES = ["variable", "covariate", "ignored", "label", "group", "subject", "time", "weight"];
/** What can be said of a column in each role. */
const FIELDS = {
  variable: {
    kind: [
      "continuous",
      "censored",
      "binary",
      "ordinal",
      "nominal",
      "count",
      "relative",
      "log-ratio",
    ],
    transform: ["none", "log", "rank"],
  },
  covariate: { kind: ["continuous", "categorical"] },
};

export const roleOf = ({ name, role }, choices) => choices.columns.get(name)?.role ?? role;

function addRow(body, column, cellCount, { choices, change }) {
  const { name } = column;
  const [said, role] = [choices.columns.get(name) ?? {}, roleOf(column, choices)];
  const row = body
    .append("tr")
    .classed("unused", role === "ignored" || role === "label")
    .classed("doubted", column.doubt != null);
  add(row, "th", { scope: "row" }).text(name);
  for (const at of d3.range(cellCount)) {
    add(row, "td", { class: "cell", title: column.cells[at] }).text(column.cells[at] ?? "–");
  }
  for (const [field, known] of Object.entries({ role: ROLES, kind: null, transform: null })) {
    const [cell, value] = [row.append("td"), said[field] ?? column[field]];
    const offered = known ?? FIELDS[role]?.[field];
    if (!offered) continue;
    const label = `${field} of ${name}`;
    const set = (chosen) =>
      known ? choices.setRole(name, chosen) : choices.setField(name, field, chosen);
    addSelect(
      cell,
      { key: label, label, value, choices: d3.union(offered, value ? [value] : []) },
      (chosen) => change(() => set(chosen)),
    ).classed("chosen", field in said);
  }
  add(row, "td", { class: "reason" }).text(column.reason);
}

function drawPager(count, { view, draw }) {
  const pager = d3.select("#pages").text("");
  const last = Math.min(count, view.first + PAGE_ROWS);
  const extent = count ? `${whole(view.first + 1)}–${whole(last)} of ${whole(count)}` : "No match";
  pager.append("output").text(extent);
  if (count <= PAGE_ROWS) return;
  for (const [text, step] of Object.entries({ Previous: -PAGE_ROWS, Next: PAGE_ROWS })) {
    const first = view.first + step;
    addButton(pager, text, () => draw({ first }))
      .attr("data-key", text)
      .property("disabled", first < 0 || first >= count);
  }
}

/** Columns with a refusal come first, whatever the search. */
export function drawColumns(refusals, session) {
  const { description, view } = session;
  const refused = d3.group(refusals, (refusal) => refusal.column);
  const sought = view.sought.toLowerCase();
  const found = description.columns.filter(
    (column) => !refused.has(column) && column.name.toLowerCase().includes(sought),
  );
  const listed = [...refused.keys(), ...found];
  if (view.first >= listed.length) view.first = 0;
  drawPager(listed.length, session);

  const table = d3.select("#columns").text("");
  const cellCount = description.columns[0]?.cells.length ?? 0;
  const head = table.append("thead").append("tr");
  head.append("th").text("Column");
  if (cellCount) add(head, "th", { class: "cell", colspan: cellCount }).text("First rows");
  for (const title of ["Role", "Kind", "Transform", "Why"]) head.append("th").text(title);
  const body = table.append("tbody");
  for (const column of listed.slice(view.first, view.first + PAGE_ROWS)) {
    addRow(body, column, cellCount, session);
    for (const refusal of refused.get(column) ?? []) {
      addRefusal(add(body.append("tr"), "td", { colspan: cellCount + 5 }), refusal, session);
    }
  }
}
