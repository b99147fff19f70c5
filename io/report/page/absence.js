// The pairs with no edge: which are absent, and which only undecided.
import { INK, MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { pairName } from "./describe.js";
import { addFigure } from "./figure.js";
import { chance, fixed, general, sentences } from "./format.js";
import { showHeatmap } from "./heatmap.js";
import { areaKey } from "./legend.js";
import { pairIndex } from "./model.js";
import { PAGE_ROWS, addTable, intervalColumn, numberColumn, wordColumn } from "./table.js";
import { add, addMenu, addRemark, addSection } from "./widgets.js";

// The matrix is never binned.
const MOST_IN_MATRIX = 200;

// By the letter that the page has for each pair.
const EVIDENCE = {
  p: { word: "present", value: 1, color: MUTED },
  u: { word: "undecided", value: -1, color: "#e6c36a" },
  a: { word: "absent", value: 0, color: "#fff" },
};

const evidenceOn = ({ evidence, nodes }, group, a, b) =>
  EVIDENCE[evidence[(group * nodes.length * (nodes.length - 1)) / 2 + pairIndex(a, b)]];

function showEvidence(parent, model) {
  const { order, groups } = model;
  const figure = addFigure(parent, "evidence", "Evidence for each pair");
  function draw(group) {
    const ends = (row, column) => ({ a: order[row].index, b: order[column].index });
    const verdict = ({ a, b }) => (a === b ? EVIDENCE.a : evidenceOn(model, group, a, b));
    showHeatmap(figure, model, {
      value: (...cell) => verdict(ends(...cell)).value,
      describe: (...cell) => [pairName(model, ends(...cell)), verdict(ends(...cell)).word],
      limit: 1,
      signed: true,
      colorOf: (shade) => EVIDENCE[shade > 0 ? "p" : "u"].color,
      keys: Object.values(EVIDENCE).map(({ word, color }) => areaKey(word, color, RULE)),
      title: "Evidence",
      group: groups[group],
    });
  }
  addMenu(figure.controls, "Group", groups, draw);
  draw(0);
}

/** A row for each group and each pair that a search names, or for all pairs of one variable. */
function lookUpPairs(model, search) {
  const { nodes, edges, undecided, groups, summary } = model;
  const [one, ...others] = search(nodes, (node) => [node.name]).named;
  if (!one) return null;
  const known = d3.group(
    [...edges, ...undecided].filter(({ a, b }) => a === one.index || b === one.index),
    ({ a, b }) => a + b - one.index,
  );
  const certain = summary.absent === 0 && edges.total === edges.length;
  const partners = others.length > 0 ? others : nodes.filter((node) => node !== one);
  return d3
    .sort(partners, (other) => !known.has(other.index))
    .flatMap((other) =>
      (groups.length > 0 ? groups : [undefined]).map((group, index) => {
        const row = known.get(other.index)?.find((found) => found.group === group);
        const evidence = row
          ? (row.evidence ?? "present")
          : model.evidence
            ? evidenceOn(model, index, one.index, other.index).word
            : certain
              ? "undecided"
              : "see pairs.csv";
        return { ...row, source: one.name, target: other.name, group, evidence };
      }),
    );
}

export function showAbsence(model) {
  const { summary, undecided, evidence, groups, nodes } = model;
  if (!(summary.absent + summary.undecided > 0)) return;
  const section = addSection("absence", "Absence");
  addRemark(
    section,
    "A pair with no edge is absent only where the data speak against an edge, and there are rows enough to rule out a partial correlation of 0.1. Any other is undecided.",
  );
  if (evidence && summary.absent > 0 && nodes.length <= MOST_IN_MATRIX)
    showEvidence(add(section, "div", { class: "pair" }), model);
  const likeliest = d3.sort(undecided, (row) => -row.probability);
  const always = (column) => ({ ...column, always: true });
  const columns = [
    always(wordColumn("Variable", "source")),
    always(wordColumn("With", "target")),
    { ...wordColumn("Group", "group"), always: groups.length > 0 },
    always(wordColumn("Verdict", "evidence")),
    numberColumn("Posterior mean", "pcor", fixed),
    intervalColumn("95% interval", [...undecided, ...model.edges], () => INK),
    numberColumn("Probability of sign", "probability", chance),
    numberColumn("Bayes factor", "bayes_factor", general),
  ];
  addTable(section, "undecided", "Look up a pair", likeliest, columns, {
    printedRows: PAGE_ROWS,
    lookUp: (search) => lookUpPairs(model, search),
  });
  addRemark(
    section,
    sentences(
      "The table starts with the undecided pairs that are likeliest to be edges, and gives the verdict on any that you name. pairs.csv has the figures.",
      undecided.some((row) => row.bayes_factor != null) &&
        "A Bayes factor over 1 speaks for an edge, and one under 1 against it.",
    ),
  );
}
