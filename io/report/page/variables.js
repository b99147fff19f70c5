// The variables: their kinds and centralities, and which of two is the more central.
import * as d3 from "./d3.js";
import { figuresOf, showDots } from "./dots.js";
import { addFigure } from "./figure.js";
import { chance, fixed, sentences, span, whole } from "./format.js";
import { addLookUp, addTable, numberColumn, wordColumn } from "./table.js";
import { addDisclosure, addSection } from "./widgets.js";

const centralities = ({ atFdr, settings }) => [
  {
    column: "strength",
    title: "Strength",
    meaning: `A variable's strength is the sum of the sizes of its partial correlations${atFdr ? ", selected or not" : " over its selected edges"}.`,
  },
  {
    column: "expected_influence",
    title: "Expected influence",
    meaning:
      "Expected influence is the sum of a variable's partial correlations, with their signs.",
  },
  {
    column: "bridge_strength",
    title: "Bridge strength",
    meaning: `Bridge strength is the strength of a variable's ties to other ${settings.communities ? "communities" : "modules"}.`,
  },
  {
    column: "predictability",
    title: "Predictability",
    meaning: "Predictability is the share of a variable's variance that the others explain.",
  },
];

const isOutside = (value, lower, upper) => lower != null && (value < lower || value > upper);

function caption({ alike, central }, { nodes, column, meaning }, series) {
  const figures = series.flatMap(({ suffix }) =>
    nodes.map((one) => figuresOf(one, column, suffix)),
  );
  return sentences(
    meaning,
    alike && "These are the means over the groups.",
    figures.some(([, lower]) => lower != null) &&
      "Lines are 95% intervals from the whole posterior.",
    figures.some((one) => isOutside(...one)) &&
      "A point can lie off its line, since it counts only the selected edges.",
    central.length > 0 &&
      column !== "strength" &&
      `The page has this for the ${whole(central.length)} strongest variables.`,
  );
}

function addNodeTable(section, { nodes }, others, grouped) {
  const sorted = d3.sort(nodes, (node) => -node.strength);
  addTable(addDisclosure(section, "All variables"), "nodes", "Variables", sorted, [
    wordColumn("Variable", "name"),
    ...(nodes.some(({ kind }) => kind !== "continuous") ? [wordColumn("Kind", "kind")] : []),
    wordColumn("Layer", "layer"),
    numberColumn("Block", "block", whole),
    numberColumn("Module", "module", whole),
    numberColumn("Its probability", "module_probability", chance),
    wordColumn("Community", "community"),
    numberColumn(grouped ? "Edges in any group" : "Edges", "degree", whole),
    numberColumn(grouped ? "Mean strength" : "Strength", "strength", fixed),
    {
      title: "95% interval",
      value: (node) => node.strength_lower,
      text: (node) => span(node.strength_lower, node.strength_upper),
    },
    ...others.map(({ title, column }) => numberColumn(title, column, fixed)),
  ]);
}

export function showVariables(model) {
  const { nodes } = model;
  const measures = centralities(model)
    .filter(({ column }) => nodes.some((node) => node[column]))
    .map((measure) => ({ ...measure, nodes }));
  if (measures.length === 0) return;
  const section = addSection("variables", "Variables");
  const grouped = nodes.some((node) => node.strength_1 != null);
  const figure = addFigure(section, "strength", "Centrality");
  showDots(figure, model, {
    name: "Measure",
    measures,
    grouped: grouped && !model.alike,
    chosen: (measure, series) => figure.caption.text(caption(model, measure, series)),
  });
  const others = measures.filter(({ column }) => column !== "strength");
  addNodeTable(section, model, others, grouped);
  addLookUp(section, model.more_central, {
    name: "more-central",
    title: "Which variable is more central",
    columns: [
      wordColumn("Variable", "variable"),
      wordColumn("Against", "other"),
      wordColumn("Group", "group"),
      ...measures.map(({ title, column }) => numberColumn(title, column, chance)),
    ],
    meaning:
      "Each figure is the probability that the first variable has more of that centrality than the second.",
  });
}
