// The tables of differences and of edges.
import { HIGHER, LOWER, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { explainZero } from "./describe.js";
import { showSearch } from "./fit.js";
import { chance, fixed, level, sentences, whole } from "./format.js";
import { addTable, intervalColumn, numberColumn, wordColumn } from "./table.js";
import { addHint, addRemark, addSection } from "./widgets.js";

const PAIR_COLUMNS = [wordColumn("Variable", "source"), wordColumn("With", "target")];

const largestFirst = (rows) => d3.sort(rows, (row) => -Math.abs(row.value));

const leftOut = (rows, file) =>
  rows.total > rows.length &&
  `These are the ${whole(rows.length)} largest of ${whole(rows.total)} rows; ${file} has them all.`;

export function showDifferences(model) {
  if (!model.compared) return;
  const section = addSection("differences", "Differences");
  const rows = model.differences;
  if (rows.length === 0) {
    addRemark(
      section,
      "No difference between the groups was declared. That does not show that their networks are the same: small differences take many rows to find.",
    );
  } else {
    const two = model.groups.length === 2;
    const [a, b] = two ? [rows[0].group_a, rows[0].group_b] : ["A", "B"];
    addTable(section, "differences", "Partial correlations that differ", largestFirst(rows), [
      ...PAIR_COLUMNS,
      ...(two ? [] : [wordColumn("Group A", "group_a"), wordColumn("Group B", "group_b")]),
      numberColumn(`In ${a}`, "pcor_a", fixed),
      numberColumn(`In ${b}`, "pcor_b", fixed),
      intervalColumn("95% interval of the difference", rows, (value) =>
        two && value < 0 ? LOWER : HIGHER,
      ),
      numberColumn("Probability", "probability", chance),
      numberColumn("q-value", "q_value", level),
    ]);
    addRemark(
      section,
      sentences(
        `The difference is the partial correlation in ${a} minus that in ${b}.`,
        model.joint
          ? "The probability is that the two groups differ."
          : "The probability is that of the difference's sign.",
        rows[0].q_value != null &&
          "The q-value is the false discovery rate at which it is declared, estimated by shuffling the group labels.",
        explainZero(rows, "the groups to be exactly equal"),
        leftOut(rows, "differences.csv"),
      ),
    );
  }
  showSearch(section, model);
}

export function showEdges({ edges, summary, atFdr }) {
  if (edges.length === 0) return;
  const section = addSection("edges", "Edges");
  addTable(section, "edges", "Selected edges", largestFirst(edges), [
    ...PAIR_COLUMNS,
    wordColumn("Group", "group"),
    numberColumn("Partial correlation", "pcor", fixed),
    ...(atFdr ? [] : [numberColumn("Posterior mean", "posterior_pcor", fixed)]),
    intervalColumn("95% interval", edges, signColor),
    numberColumn("Probability of sign", "probability", chance),
    numberColumn("q-value", "q_value", level),
    wordColumn("Between groups", "status"),
  ]);
  const remark = addRemark(
    section,
    sentences(
      summary.command !== "blocks" &&
        (atFdr
          ? "The partial correlation is the posterior mean. The q-value is the lowest false discovery rate at which the edge is listed."
          : "The partial correlation is that of the sparse graph. The mean and the interval are those of the whole posterior."),
      !atFdr &&
        edges.some(
          (edge) => edge.lower != null && (edge.pcor < edge.lower || edge.pcor > edge.upper),
        ) &&
        "An estimate can lie outside its interval, where the edge also stands in for others that were left out.",
      explainZero(edges, "the edge to be exactly absent"),
      leftOut(edges, "edges.csv"),
    ),
  );
  addHint(remark, "Click a heading to sort.");
}
