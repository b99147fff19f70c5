// The tables of differences and of edges.
import { STRONGER_A, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { explainZero } from "./describe.js";
import { showSearch } from "./fit.js";
import { chance, fixed, level, sentences, whole } from "./format.js";
import { SIDE_COLORS, strongerName, strongerSide } from "./sides.js";
import { addLookUp, addTable, intervalColumn, numberColumn, wordColumn } from "./table.js";
import { addHint, addRemark, addSection } from "./widgets.js";

const PAIR_COLUMNS = [wordColumn("Variable", "source"), wordColumn("With", "target")];

const largestFirst = (rows) => d3.sort(rows, (row) => -Math.abs(row.value));

const leftOut = (rows, file) =>
  rows.total > rows.length &&
  `These are the ${whole(rows.length)} largest of ${whole(rows.total)} rows; ${file} has them all.`;

/** The names of two groups or of a moderator's ends, or letters where there are more. */
const sidesOf = ({ groups }, [row]) => (groups.length <= 2 ? [row.group_a, row.group_b] : null);

function contrastColumns(model, rows) {
  const sides = sidesOf(model, rows);
  const [a, b] = sides ?? ["A", "B"];
  const at = model.settings.moderator ? "At" : "In";
  return [
    ...PAIR_COLUMNS,
    ...(sides ? [] : [wordColumn("Group A", "group_a"), wordColumn("Group B", "group_b")]),
    numberColumn(`${at} ${a}`, "pcor_a", fixed),
    numberColumn(`${at} ${b}`, "pcor_b", fixed),
    { title: `Stronger ${at.toLowerCase()}`, words: true, value: strongerName, text: strongerName },
    intervalColumn("95% interval of the difference", rows, (_, row) =>
      sides ? SIDE_COLORS[strongerSide(row)] : STRONGER_A,
    ),
    numberColumn("Probability", "probability", chance),
    numberColumn("q-value", "q_value", level),
  ];
}

function contrastMeaning(model, rows) {
  const [a, b] = sidesOf(model, rows) ?? ["A", "B"];
  return sentences(
    model.settings.moderator
      ? `The difference is the partial correlation at ${a} minus that at ${b}, on a fitted trend.`
      : `The difference is the partial correlation in ${a} minus that in ${b}.`,
    model.joint && model.early
      ? "The probability is that the two groups differ."
      : "The probability is that of the difference's sign.",
    rows[0].q_value != null &&
      `The q-value is the lowest false discovery rate at which it is declared${model.summary.shuffles > 0 ? ", calibrated by shuffling" : ""}.`,
    explainZero(rows, "the difference to be exactly zero"),
  );
}

const testName = ({ level: scope, name, statistic }) =>
  scope === "network"
    ? `${statistic} of the network`
    : scope === "module"
      ? `module ${name}`
      : name;

function showTests(section, { tests, settings, nodes }) {
  if (tests.length === 0) return;
  const columns = [
    { title: "Test of", words: true, value: testName, text: testName },
    numberColumn("p-value", "p_value", level),
    numberColumn("q-value", "q_value", level),
  ];
  const ofLevel = (scope) => tests.filter((row) => row.level === scope);
  const wholes = [...ofLevel("network"), ...ofLevel("module")];
  const all = tests.total - nodes.length;
  addTable(section, "tests", "Tests of no difference", wholes, columns);
  addRemark(
    section,
    sentences(
      `Structure asks whether any partial correlation differs, and strength whether ${settings.moderator ? "they are larger at one end" : "one group's are larger"} on the whole.`,
      settings.alpha == null
        ? "A module or a variable is tested on its own pairs, and its q-value is never below the p-value of the network's structure."
        : `A module or a variable has the q-value of its clearest edge. Unless the structure's p-value is within ${settings.alpha}, the other q-values are 1.`,
      all > wholes.length &&
        `These are the ${whole(wholes.length)} clearest of ${whole(all)} tests; tests.csv has them all.`,
    ),
  );
  const variables = d3.sort(
    ofLevel("variable"),
    (row) => row.p_value,
    (row) => -row.value,
  );
  variables.total = nodes.length;
  const title = "The test of each variable";
  addLookUp(section, variables, { name: "variable-tests", file: "tests", title, columns });
}

export function showDifferences(model) {
  const { moderator } = model.settings;
  if (!model.compared && !moderator) return;
  const section = addSection("differences", "Differences");
  const { differences: rows, contrasts } = model;
  if (rows.length === 0) {
    addRemark(
      section,
      moderator
        ? `No single edge was declared to change along ${moderator}. That does not show that none does: small changes take many rows to find.`
        : "No single difference between the groups was declared. That does not show that their networks are the same: small differences take many rows to find.",
    );
  } else {
    const title = "Partial correlations that differ";
    addTable(section, "differences", title, largestFirst(rows), contrastColumns(model, rows));
    addRemark(section, sentences(contrastMeaning(model, rows), leftOut(rows, "differences.csv")));
  }
  if (contrasts.total > rows.total && contrasts.length > 0) {
    addLookUp(section, contrasts, {
      name: "contrasts",
      title: "Every edge's contrast, declared or not, the clearest first",
      columns: contrastColumns(model, contrasts),
      meaning: contrastMeaning(model, contrasts),
    });
  }
  showTests(section, model);
  showSearch(section, model);
}

function showLargerEdges(section, rows) {
  const edgeColumn = (title, prefix) => {
    const text = (row) => `${row[`${prefix}source`]} — ${row[`${prefix}target`]}`;
    return { title, words: true, value: text, text };
  };
  addLookUp(section, rows, {
    name: "larger-edges",
    title: "Which edge is larger",
    columns: [
      edgeColumn("Edge", ""),
      edgeColumn("Against", "other_"),
      wordColumn("Group", "group"),
      numberColumn("Probability", "probability", chance),
    ],
    meaning: "The probability is that the first partial correlation is the larger in size.",
  });
}

export function showEdges({ edges, larger_edges: larger, summary, settings, atFdr }) {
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
    numberColumn("Observed partial", "observed_pcor", fixed),
    numberColumn("Correlation", "correlation", fixed),
    wordColumn("Known from", "maps"),
    wordColumn(settings.moderator ? `Along ${settings.moderator}` : "Between groups", "status"),
  ]);
  const remark = addRemark(
    section,
    sentences(
      (atFdr || summary.command !== "blocks") &&
        (atFdr
          ? "The partial correlation is the posterior mean. The q-value is the lowest false discovery rate at which the edge is listed."
          : "The partial correlation is that of the sparse graph. The mean and the interval are those of the whole posterior."),
      !atFdr &&
        edges.some(
          (edge) => edge.lower != null && (edge.pcor < edge.lower || edge.pcor > edge.upper),
        ) &&
        "An estimate can lie outside its interval, where the edge also stands in for others that were left out.",
      edges[0].observed_pcor != null &&
        "The observed partial correlation is given the other variables, but no hidden factor.",
      explainZero(edges, "the edge to be exactly absent"),
      leftOut(edges, "edges.csv"),
    ),
  );
  addHint(remark, "Click a heading to sort.");
  showLargerEdges(section, larger);
}
