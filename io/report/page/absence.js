// The pairs with no edge: which are absent, and which only undecided.
import { INK, MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { pairName } from "./describe.js";
import { addFigure } from "./figure.js";
import { chance, counted, fixed, general, sentences, whole } from "./format.js";
import { showHeatmap } from "./heatmap.js";
import { areaKey } from "./legend.js";
import { pairIndex } from "./model.js";
import { addLookUp, intervalColumn, numberColumn, wordColumn } from "./table.js";
import { add, addMenu, addRemark, addSection } from "./widgets.js";

// By the letter that the page has for each pair.
const EVIDENCE = {
  p: { word: "present", value: 1, color: MUTED },
  u: { word: "undecided", value: -1, color: "#e6c36a" },
  a: { word: "absent", value: 0, color: "#fff" },
};

function showEvidence(parent, model) {
  const { evidence, order, groups } = model;
  const figure = addFigure(parent, "evidence", "Evidence for each pair");
  function draw(group) {
    const start = (group * order.length * (order.length - 1)) / 2;
    const ends = (row, column) => ({ a: order[row].index, b: order[column].index });
    const verdict = ({ a, b }) => EVIDENCE[a === b ? "a" : evidence[start + pairIndex(a, b)]];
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

export function showAbsence(model) {
  const { summary, undecided, evidence, groups } = model;
  if (!(summary.absent + summary.undecided > 0)) return;
  const section = addSection("absence", "Absence");
  addRemark(
    section,
    sentences(
      "A pair with no edge is absent only where the data speak against an edge, and there are rows enough to rule out a partial correlation of 0.1. Any other is undecided.",
      `Of ${counted(summary.absent + summary.undecided, "such pair")} in pairs.csv${groups.length > 1 ? ", counted in each group" : ""}, ${summary.absent > 0 ? whole(summary.absent) : "none"} ${summary.absent > 1 ? "are" : "is"} absent.`,
    ),
  );
  if (evidence && summary.absent > 0) showEvidence(add(section, "div", { class: "pair" }), model);
  const likeliest = d3.sort(undecided, (row) => -row.probability);
  addLookUp(section, Object.assign(likeliest, { total: summary.undecided }), {
    name: "undecided",
    file: "pairs",
    title: "The undecided pairs that are likeliest to be edges",
    columns: [
      wordColumn("Variable", "source"),
      wordColumn("With", "target"),
      wordColumn("Group", "group"),
      numberColumn("Posterior mean", "pcor", fixed),
      intervalColumn("95% interval", undecided, () => INK),
      numberColumn("Probability of sign", "probability", chance),
      numberColumn("Bayes factor", "bayes_factor", general),
    ],
    meaning:
      undecided.some((row) => row.bayes_factor != null) &&
      "A Bayes factor over 1 speaks for an edge, and one under 1 against it.",
  });
}
