// The study's design: its groups, covariates, subjects and time, and the table of samples.
import * as d3 from "../../io/report/page/d3.js";
import { roleOf } from "./columns.js";
import { addChip, addFileControl, addSelect } from "./controls.js";

/** A longer menu is slow and of no use. Any column can be given its role in the table. */
const MOST_OFFERED = 300;

const PARTS = [
  ["group", "Groups", "Compare their networks"],
  ["covariate", "Covariates", "Remove their effects"],
  ["subject", "Subjects", "If measured more than once"],
  ["time", "Time", "If the rows are a series"],
];

export function drawDesign(session) {
  const { choices, change, description } = session;
  const columns = description?.columns ?? [];
  const design = d3.select("#design").text("");
  function addPart(title, hint) {
    const part = design.append("div");
    part.append("b").text(title);
    part.append("small").text(hint);
    return part;
  }
  // A role that was only guessed would be guessed again, so the column is made a label.
  const release = (name) => choices.setRole(name, choices.columns.get(name)?.role ? null : "label");

  for (const [role, label, hint] of PARTS) {
    const part = addPart(label, hint);
    const namesOf = (some) => some.map((column) => column.name);
    const held = namesOf(columns.filter((column) => roleOf(column, choices) === role));
    const offered = namesOf(columns.slice(0, MOST_OFFERED));
    const menu = { key: label, label };
    if (role === "covariate") {
      const rest = d3.difference(offered, held);
      addSelect(part, { ...menu, choices: rest, empty: held.length ? "Add…" : "None" }, (name) =>
        change(() => choices.setRole(name, role)),
      );
      for (const name of held) addChip(part, name, () => change(() => release(name)));
    } else {
      const all = d3.union(offered, held);
      addSelect(part, { ...menu, choices: all, value: held[0], empty: "None" }, (name) =>
        change(() => (name ? choices.setRole(name, role) : release(held[0]))),
      );
    }
  }
  const samples = addPart("Table of samples", "If labels are in another file");
  addFileControl(samples, "samples", "Choose a table of samples", session);
}
