// Node strength: the sum of the sizes of a variable's partial correlations.
import { drawAxis } from "./chart.js";
import { INK, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { addFigure } from "./figure.js";
import { chance, fixed, sentences, span, whole } from "./format.js";
import { partKeys, titleKey } from "./legend.js";
import { BOLD, FONT_SIZE, textWidth } from "./names.js";
import { addTable, numberColumn, wordColumn } from "./table.js";
import { onPoint } from "./tip.js";
import { add, addDisclosure, addGroup, addMenu, addSection, addText } from "./widgets.js";

const MOST_STRENGTHS = 25;
const ROW_HEIGHT = 19;
const GROUPS_AT_ONCE = 4;
const LEAST_PANEL_WIDTH = 160;

const strengthOf = (node, suffix) =>
  ["strength", "strength_lower", "strength_upper"].map((column) => node[column + suffix]);

const isOutside = (value, lower, upper) => lower != null && (value < lower || value > upper);

function drawStrengthPanel(panel, model, nodes, x, { title, suffix }) {
  const [width, height] = [x.range()[1], nodes.length * ROW_HEIGHT];
  add(panel, "rect", { width, height, fill: "#fff" });
  if (title) {
    addText(panel, model.shortGroup(title, width + 20, BOLD * FONT_SIZE), 0, -12, {
      "font-weight": "bold",
    });
  }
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
  drawAxis(addGroup(panel, 0, height), d3.axisBottom(x).ticks(Math.max(2, width / 80)));
  addText(panel, "Strength", width / 2, height + 32, { "text-anchor": "middle" });
  onPoint(panel, ([, y]) => {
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

/** The panels stand side by side, in as many tiers as the width needs. */
function drawStrengths(figure, model, nodes, series) {
  const room = Math.max(0.42 * figure.width, figure.width - 14 - series.length * LEAST_PANEL_WIDTH);
  const names = nodes.map((node) => model.shortName(node.name, room));
  const left = d3.max(names, (name) => textWidth(name)) + 14;
  const fitting = Math.max(1, Math.floor((figure.width - left) / LEAST_PANEL_WIDTH));
  const columns = Math.min(series.length, fitting);
  const [top, pitch] = [series[0].title ? 24 : 4, (figure.width - left) / columns];
  const height = top + nodes.length * ROW_HEIGHT + 44;
  const values = series.flatMap(({ suffix }) => nodes.flatMap((node) => strengthOf(node, suffix)));
  const x = d3.scaleLinear([0, d3.max(values) || 1], [0, pitch - 30]).nice();
  series.forEach((one, index) => {
    const [column, tier] = [index % columns, Math.floor(index / columns)];
    const panel = addGroup(figure.svg, left + column * pitch, top + tier * height);
    drawStrengthPanel(panel, model, nodes, x, one);
    for (const [rank, name] of column === 0 ? names.entries() : []) {
      addText(panel, name, -12, (rank + 0.5) * ROW_HEIGHT, { "text-anchor": "end" });
    }
  });
  const all = model.nodes.length;
  const notice =
    nodes.length < all && titleKey(`The strongest ${nodes.length} of ${whole(all)} variables`);
  figure.finish(Math.ceil(series.length / columns) * height - 4, partKeys(model), [notice]);
}

export function showStrength(model) {
  if (model.edges.length === 0) return;
  const section = addSection("variables", "Variables");
  const sorted = d3.sort(model.nodes, (node) => -node.strength);
  const grouped = sorted[0].strength_1 != null;
  const series =
    grouped && !model.alike
      ? model.groups.map((title, index) => ({ title, suffix: `_${index + 1}` }))
      : [{ suffix: "" }];
  const pages = d3
    .range(0, series.length, GROUPS_AT_ONCE)
    .map((start) => series.slice(start, start + GROUPS_AT_ONCE));
  const figure = addFigure(section, "strength", "Node strength");
  const draw = (page) =>
    figure.show(() => drawStrengths(figure, model, sorted.slice(0, MOST_STRENGTHS), pages[page]), {
      subject: pages.length > 1 ? titles[page] : null,
    });
  const titles = pages.map((page) => page.map((one) => one.title).join(", "));
  addMenu(figure.controls, "Groups", titles, draw);
  draw(0);
  figure.caption.text(
    sentences(
      "A variable's strength is the sum of the sizes of its partial correlations over its selected edges.",
      model.alike && "These are the means over the groups.",
      strengthOf(sorted[0], series[0].suffix)[1] != null &&
        "Lines are 95% intervals from the whole posterior.",
      series.some(({ suffix }) => sorted.some((node) => isOutside(...strengthOf(node, suffix)))) &&
        "A point can lie off its line, since it counts only the selected edges.",
    ),
  );
  addTable(addDisclosure(section, "All variables"), "nodes", "Variables", sorted, [
    wordColumn("Variable", "name"),
    numberColumn("Block", "block", whole),
    numberColumn("Module", "module", whole),
    numberColumn("Its probability", "module_probability", chance),
    numberColumn(grouped ? "Edges in any group" : "Edges", "degree", whole),
    numberColumn(grouped ? "Mean strength" : "Strength", "strength", fixed),
    {
      title: "95% interval",
      value: (node) => node.strength_lower,
      text: (node) => span(node.strength_lower, node.strength_upper),
    },
  ]);
}
