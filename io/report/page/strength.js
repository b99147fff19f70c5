// Node strength: the sum of the sizes of a variable's partial correlations.
import { drawAxis } from "./chart.js";
import { INK, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { addFigure, addGroup, addText, shorten, textWidth } from "./figure.js";
import { fixed, sentences, span, whole } from "./format.js";
import { partKeys } from "./graph.js";
import { addTable, numberColumn, wordColumn } from "./table.js";
import { add, addDisclosure, addMenu, addSection, onHover } from "./widgets.js";

const MOST_STRENGTHS = 25;
const ROW_HEIGHT = 19;
const GROUPS_AT_ONCE = 4;

const strengthOf = (node, suffix) =>
  ["strength", "strength_lower", "strength_upper"].map((column) => node[column + suffix]);

const isOutside = (value, lower, upper) => lower != null && (value < lower || value > upper);

function drawStrengthPanel(panel, nodes, x, { title, suffix }) {
  const [width, height] = [x.range()[1], nodes.length * ROW_HEIGHT];
  add(panel, "rect", { width, height, fill: "#fff" });
  if (title) addText(panel, shorten(title, width - 20), 0, -12, { "font-weight": "bold" });
  nodes.forEach((node, rank) => {
    const [value, lower, upper] = strengthOf(node, suffix);
    const y = (rank + 0.5) * ROW_HEIGHT;
    add(panel, "line", { x2: width, y1: y, y2: y, stroke: RULE, "stroke-width": 0.5 });
    if (lower != null) {
      add(panel, "line", {
        x1: x(lower),
        x2: x(upper),
        y1: y,
        y2: y,
        stroke: INK,
        "stroke-width": 1.3,
      });
    }
    add(panel, "circle", {
      cx: x(value),
      cy: y,
      r: 4.5,
      fill: node.part.color,
      stroke: INK,
      "stroke-width": 0.8,
    });
  });
  drawAxis(addGroup(panel, 0, height), d3.axisBottom(x).ticks(width / 80));
  addText(panel, "Strength", width / 2, height + 32, { "text-anchor": "middle" });
  onHover(panel, ([, y]) => {
    const node = nodes[Math.floor(y / ROW_HEIGHT)];
    if (!node) return null;
    const [value, lower, upper] = strengthOf(node, suffix);
    return [
      node.name,
      `strength ${fixed(value)}`,
      lower != null && `95% interval ${span(lower, upper)}`,
    ];
  });
}

function drawStrengths(figure, model, nodes, series) {
  const names = nodes.map((node) => shorten(node.name, 220));
  const left = d3.max(names, (name) => textWidth(name)) + 14;
  const top = series[0].title ? 24 : 4;
  const pitch = (figure.width - left) / series.length;
  const values = series.flatMap(({ suffix }) => nodes.flatMap((node) => strengthOf(node, suffix)));
  const x = d3.scaleLinear([0, d3.max(values) || 1], [0, pitch - 30]).nice();
  figure.clear();
  names.forEach((name, rank) =>
    addText(figure.svg, name, left - 12, top + (rank + 0.5) * ROW_HEIGHT, { "text-anchor": "end" }),
  );
  series.forEach((one, index) =>
    drawStrengthPanel(addGroup(figure.svg, left + index * pitch, top), nodes, x, one),
  );
  figure.finish(top + nodes.length * ROW_HEIGHT + 40, partKeys(model));
}

export function showStrength(model) {
  if (model.edges.length === 0) return;
  const section = addSection("variables", "Variables");
  const sorted = d3.sort(model.nodes, (node) => -node.strength);
  const grouped = sorted[0].strength_1 != null;
  const series = grouped
    ? model.groups.map((title, index) => ({ title, suffix: `_${index + 1}` }))
    : [{ suffix: "" }];
  const pages = d3
    .range(0, series.length, GROUPS_AT_ONCE)
    .map((start) => series.slice(start, start + GROUPS_AT_ONCE));
  const figure = addFigure(section, "strength", "Node strength");
  const draw = (page) => drawStrengths(figure, model, sorted.slice(0, MOST_STRENGTHS), pages[page]);
  const titles = pages.map((page) => page.map((one) => one.title).join(", "));
  addMenu(figure.controls, "Groups", titles, draw);
  draw(0);
  figure.caption.text(
    sentences(
      "A variable's strength is the sum of the sizes of its partial correlations over its selected edges.",
      strengthOf(sorted[0], series[0].suffix)[1] != null &&
        "Points are from the sparse graph, and lines are 95% intervals from the whole posterior.",
      series.some(({ suffix }) => sorted.some((node) => isOutside(...strengthOf(node, suffix)))) &&
        "A point can lie off its line, where the selected edges also stand in for others that were left out.",
      sorted.length > MOST_STRENGTHS &&
        `These are the strongest ${MOST_STRENGTHS} of ${whole(sorted.length)}.`,
    ),
  );
  addTable(addDisclosure(section, "All variables"), "nodes", "Variables", sorted, [
    wordColumn("Variable", "name"),
    numberColumn("Block", "block", whole),
    numberColumn("Module", "module", whole),
    numberColumn(grouped ? "Edges in any group" : "Edges", "degree", whole),
    numberColumn(grouped ? "Mean strength" : "Strength", "strength", fixed),
    {
      title: "95% interval",
      value: (node) => node.strength_lower,
      text: (node) => span(node.strength_lower, node.strength_upper),
    },
  ]);
}
