// The hidden factors that the network is given, and the variables that each moves most.
import * as d3 from "./d3.js";
import { givenFactors } from "./describe.js";
import { showDots } from "./dots.js";
import { addFigure } from "./figure.js";
import { fixed, whole } from "./format.js";
import { showScores } from "./scores.js";
import { addTable, numberColumn, wordColumn } from "./table.js";
import { addRemark, addSection } from "./widgets.js";

/** The variables that the page has ties for, each with its mean `tie` and every group's. */
function tiedNodes({ groups, named }, rows) {
  return d3
    .groups(rows, (row) => row.variable)
    .filter(([name]) => named.has(name))
    .map(([name, ties]) => ({
      ...named.get(name),
      ...Object.fromEntries(ties.map((row) => [`tie_${groups.indexOf(row.group) + 1}`, row.tie])),
      tie: d3.mean(ties, (row) => row.tie),
    }));
}

export function showHidden(model) {
  const { hidden, summary, groups } = model;
  if (hidden.length === 0) return;
  const section = addSection("hidden", "Hidden factors");
  addRemark(
    section,
    `A hidden factor is something unmeasured that moves many variables at once. The table alone does not say whether it comes from the measuring or from what is studied. The network is ${givenFactors(summary)}.`,
  );
  const factors = summary.factors.map((factor, index) => ({
    label: factor.follows,
    ...factor,
    number: index + 1,
  }));
  const percent = (share) => `${fixed(100 * share, 1)}%`;
  addTable(section, "factors", "Factors", factors, [
    numberColumn("Factor", "number", whole),
    numberColumn("Share of the variance", "share", percent),
    wordColumn("Closest label", "label"),
    numberColumn("Share that the label explains", "label_share", percent),
    numberColumn("Variables it raises", "raises", whole),
    numberColumn("Variables it lowers", "lowers", whole),
  ]);
  if (factors[0].raises != null) {
    addRemark(
      section,
      "The variables counted have a tie of 0.3 or more in size. A dilution moves nearly all of them one way, and a factor that follows a batch or a run order is probably a nuisance.",
    );
  }
  const measures = d3
    .sort(
      d3.groups(hidden, (row) => row.factor),
      ([factor]) => factor,
    )
    .map(([factor, rows]) => ({
      factor,
      title: `Tie to factor ${factor}`,
      column: "tie",
      nodes: tiedNodes(model, rows),
    }));
  const figure = addFigure(section, "hidden", "The closest variables");
  const scores =
    model.hidden_labels.length > 0 &&
    addFigure(section, "scores", "Scores against the closest label");
  const chosen = ({ factor }) =>
    scores &&
    showScores(
      scores,
      factor,
      model.hidden_labels.filter((row) => row.factor === factor),
    );
  showDots(figure, model, { name: "Factor", measures, grouped: groups.length > 1, chosen });
  figure.caption.text(
    "A tie is a variable's correlation with the factor, whose sign is arbitrary.",
  );
}
