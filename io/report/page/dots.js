// A figure for each of some variables, as a dot with its interval. A measure has a `title`, and a
// `column` of the nodes, to which a series adds its `suffix`.
import { drawAxis } from "./chart.js";
import { INK, MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { FONT_SIZE, textWidth } from "./font.js";
import { fixed, span, whole } from "./format.js";
import { partKeys, titleKey } from "./legend.js";
import { onPoint } from "./tip.js";
import { add, addGroup, addMenu, addText } from "./widgets.js";

const MOST_DOTS = 25;
const ROW_HEIGHT = 19;
const GROUPS_AT_ONCE = 4;
const LEAST_PANEL_WIDTH = 160;

export const figuresOf = (node, column, suffix) =>
  ["", "_lower", "_upper"].map((part) => node[column + part + suffix]);

function drawPanel(panel, model, { nodes, column, title }, x, series) {
  const [width, height] = [x.range()[1], nodes.length * ROW_HEIGHT];
  add(panel, "rect", { width, height, fill: "#fff" });
  if (series.title) {
    addText(panel, model.shortGroup(series.title, width + 20, FONT_SIZE, "bold"), 0, -12, {
      "font-weight": "bold",
    });
  }
  if (x.domain()[0] < 0) add(panel, "line", { x1: x(0), x2: x(0), y2: height, stroke: MUTED });
  nodes.forEach((node, rank) => {
    const [value, lower, upper] = figuresOf(node, column, series.suffix);
    const y = (rank + 0.5) * ROW_HEIGHT;
    const line = (x1, x2, stroke, thickness) =>
      add(panel, "line", { x1, x2, y1: y, y2: y, stroke, "stroke-width": thickness });
    line(0, width, RULE, 0.5);
    if (lower != null) line(x(lower), x(upper), INK, 1.3);
    if (value == null) return;
    const look = { r: 4.5, fill: node.part.color, stroke: INK, "stroke-width": 0.8 };
    add(panel, "circle", { cx: x(value), cy: y, ...look });
  });
  drawAxis(addGroup(panel, 0, height), d3.axisBottom(x).ticks(Math.max(2, width / 80)));
  addText(panel, title, width / 2, height + 32, { "text-anchor": "middle" });
  onPoint(panel, ([, y]) => {
    const node = nodes[Math.floor(y / ROW_HEIGHT)];
    if (!node) return null;
    const [value, lower, upper] = figuresOf(node, column, series.suffix);
    return [
      node.name,
      `${title.toLowerCase()} ${fixed(value)}`,
      lower != null && `95% interval ${span(lower, upper)}`,
    ];
  });
}

/** The panels stand side by side, in as many tiers as the width needs. */
function drawDots(figure, model, measure, series) {
  const { nodes, column: key } = measure;
  const room = Math.max(0.42 * figure.width, figure.width - 14 - series.length * LEAST_PANEL_WIDTH);
  const names = nodes.map((node) => model.shortName(node.name, room));
  const left = d3.max(names, (name) => textWidth(name)) + 14;
  const fitting = Math.max(1, Math.floor((figure.width - left) / LEAST_PANEL_WIDTH));
  const columns = Math.min(series.length, fitting);
  const [top, pitch] = [series[0].title ? 24 : 4, (figure.width - left) / columns];
  const height = top + nodes.length * ROW_HEIGHT + 44;
  const values = series.flatMap(({ suffix }) =>
    nodes.flatMap((one) => figuresOf(one, key, suffix)),
  );
  const [low, high] = d3.extent([0, ...values]);
  const x = d3.scaleLinear([low, low < high ? high : 1], [0, pitch - 30]).nice();
  series.forEach((one, index) => {
    const [column, tier] = [index % columns, Math.floor(index / columns)];
    const panel = addGroup(figure.svg, left + column * pitch, top + tier * height);
    drawPanel(panel, model, measure, x, one);
    for (const [rank, name] of column === 0 ? names.entries() : []) {
      addText(panel, name, -12, (rank + 0.5) * ROW_HEIGHT, { "text-anchor": "end" });
    }
  });
  const all = model.nodes.length;
  const notice =
    nodes.length < all && titleKey(`The ${nodes.length} largest of ${whole(all)} variables`);
  figure.finish(Math.ceil(series.length / columns) * height - 4, partKeys(model), [notice]);
}

/**
 * Shows the largest of a measure's `nodes`, in one panel or, if `grouped`, in one for each group.
 * `chosen(measure, series)` is called whenever another is chosen from the menu of that `name`.
 */
export function showDots(figure, model, { name, measures, grouped, chosen }) {
  const series = grouped
    ? model.groups.map((title, index) => ({ title, suffix: `_${index + 1}` }))
    : [{ suffix: "" }];
  const pages = d3
    .range(0, series.length, GROUPS_AT_ONCE)
    .map((start) => series.slice(start, start + GROUPS_AT_ONCE));
  const titles = pages.map((page) => page.map((one) => one.title).join(", "));
  const place = { measure: 0, page: 0 };
  function draw(change) {
    const { measure: index, page } = Object.assign(place, change);
    const measure = measures[index];
    const known = measure.nodes.filter((node) => node[measure.column] != null);
    const nodes = d3.sort(known, (node) => -Math.abs(node[measure.column])).slice(0, MOST_DOTS);
    const subject = [index > 0 && measure.title, pages.length > 1 && titles[page]].filter(Boolean);
    figure.show(() => drawDots(figure, model, { ...measure, nodes }, pages[page]), {
      subject: subject.join("-") || null,
    });
    chosen?.(measure, series);
  }
  const choices = measures.map((measure) => measure.title);
  addMenu(figure.controls, name, choices, (measure) => draw({ measure }));
  addMenu(figure.controls, "Groups", titles, (page) => draw({ page }));
  draw({});
}
