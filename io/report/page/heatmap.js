// A symmetric matrix with its variables ordered by block.
import { drawAxis } from "./chart.js";
import { INK, MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { textWidth } from "./font.js";
import { whole } from "./format.js";
import { partKeys, titleKey } from "./legend.js";
import { onPoint } from "./tip.js";
import { add, addGroup, addText } from "./widgets.js";

// A larger matrix is binned, since its cells would be too small to see and too many to draw.
const MOST_BINS = 200;
// The sizes of names: the usual one, and the least that can be read.
const NAME_SIZES = [11, 9];
const LEAST_SAVED_WIDTH = 528;
const BAR_WIDTH = 220;
const SHADES = 20;

/** The entry of largest size in each bin, as a shade from -SHADES to SHADES. */
function binShades(p, bins, { value, limit }) {
  const cells = new Float64Array(bins * bins);
  const bin = (index) => Math.floor((index * bins) / p);
  for (let row = 0; row < p; row++) {
    for (let column = 0; column <= row; column++) {
      const entry = value(row, column);
      const [i, j] = [bin(row), bin(column)];
      if (Math.abs(entry) > Math.abs(cells[i * bins + j])) {
        cells[i * bins + j] = cells[j * bins + i] = entry;
      }
    }
  }
  // Rounding away from zero keeps every entry that is not zero visible.
  return cells.map(
    (entry) => Math.sign(entry) * Math.ceil((SHADES * Math.abs(entry)) / limit - 1e-9),
  );
}

function shadeColor(shade, colorOf) {
  return d3.interpolateRgb("#fff", colorOf(shade))(0.05 + (0.95 * Math.abs(shade)) / SHADES);
}

/** One path for each shade, with neighbours in a row joined into one rectangle. */
function drawCells(parent, shades, bins, side, colorOf) {
  const paths = new Map();
  for (let start = 0, end = 1; start < shades.length; start = end++) {
    while (end % bins > 0 && shades[end] === shades[start]) end++;
    if (shades[start] === 0) continue;
    const run = `M${start % bins},${Math.floor(start / bins)}h${end - start}v1h${start - end}z`;
    paths.set(shades[start], (paths.get(shades[start]) ?? "") + run);
  }
  const cells = add(parent, "g", {
    class: "cells",
    transform: `scale(${side / bins})`,
    "shape-rendering": "crispEdges",
  });
  for (const [shade, d] of paths) add(cells, "path", { d, fill: shadeColor(shade, colorOf) });
}

/** The runs of several variables that share a key, each with its `first` one and its place. */
function runsOf(order, key, step) {
  const runs = [];
  order.forEach((node, rank) => {
    if (rank === 0 || key(node) !== key(order[rank - 1]))
      runs.push({ first: node, at: rank * step, size: 0 });
    runs.at(-1).size += step;
  });
  return runs.length > 1 ? runs.filter(({ size }) => size > step) : [];
}

/** Blocks have a heavy outline, and the modules within them a light one. */
function drawParts(plot, { noun, order }, step) {
  const outline = ({ at, size }, name, thickness) =>
    add(plot, "rect", {
      class: name,
      x: at,
      y: at,
      width: size,
      height: size,
      fill: "none",
      stroke: INK,
      "stroke-width": thickness,
    });
  for (const run of runsOf(order, (node) => node.part, step)) {
    if (noun === "module") outline(run, "module", 0.5);
    add(plot, "rect", {
      x: run.at,
      y: -8,
      width: Math.max(run.size - 1, 0.5),
      height: 6,
      fill: run.first.part.color,
    });
  }
  for (const run of runsOf(order, (node) => node.block, step)) outline(run, "block", 1.6);
}

function drawColorBar(parent, { limit, signed, colorOf }, title) {
  const shades = d3.range(signed ? -SHADES : 1, SHADES + 1).filter((shade) => shade !== 0);
  const step = BAR_WIDTH / shades.length;
  shades.forEach((shade, index) => {
    const fill = shadeColor(shade, colorOf);
    add(parent, "rect", { x: index * step, width: step + 0.3, height: 10, fill });
  });
  const scale = d3.scaleLinear([signed ? -limit : 0, limit], [0, BAR_WIDTH]);
  drawAxis(addGroup(parent, 0, 10), d3.axisBottom(scale).ticks(5).tickSize(3));
  addText(parent, title, BAR_WIDTH / 2, -10, { "text-anchor": "middle" });
}

/** The width that a figure needs besides its names, for rows that are well apart. */
const widthOfRows = (count, size) => 22 + (size + 3) * Math.max(count, 20);

/** The names and their size, or none if the rows would be too thin for them. */
function fitNames({ order, shortName }, width) {
  for (const size of NAME_SIZES.filter((one) => one * order.length < width)) {
    const room = Math.max(0.3 * width, width - widthOfRows(order.length, size));
    const names = order.map((node) => shortName(node.name, room, size));
    const margin = d3.max(names, (name) => textWidth(name, size)) + 8;
    if (size * order.length <= width - margin - 14) return { names, size, margin };
  }
  return { names: [], margin: 14 };
}

function drawHeatmap(figure, model, matrix) {
  const p = model.order.length;
  const { names, size, margin } = fitNames(model, figure.width);
  const side = Math.min(figure.width - margin - 14, 70 * p);
  const [left, step] = [(figure.width - side + margin - 14) / 2, side / p];
  const plot = addGroup(figure.svg, left, 10);
  add(plot, "rect", { width: side, height: side, fill: "#fff" });
  const bins = Math.min(p, MOST_BINS);
  drawCells(plot, binShades(p, bins, matrix), bins, side, matrix.colorOf);
  add(plot, "path", {
    d: `M0,0h${side}v${side}H0z${matrix.signed ? `l${side},${side}` : ""}`,
    fill: "none",
    stroke: RULE,
  });
  drawParts(plot, model, step);
  const style = { "text-anchor": "end", "font-size": size };
  names.forEach((name, index) => {
    const middle = (index + 0.5) * step;
    addText(plot, name, -5, middle, style);
    addText(plot, name, -side - 5, middle, { ...style, transform: "rotate(-90)" });
  });
  if (names.length === 0) {
    const note = bins < p ? "; cells show their largest entry" : "";
    addText(plot, `${whole(p)} variables, not named${note}`, side / 2, side + 11, {
      class: "notice",
      "text-anchor": "middle",
      fill: MUTED,
    });
  }
  onPoint(plot, (point) => {
    const [column, row] = point.map((at) => Math.floor(at / step));
    const inside = Math.min(row, column) >= 0 && Math.max(row, column) < p;
    return inside && row !== column ? matrix.describe(row, column) : null;
  });
  const bottom = side + Math.max(margin, 22) + 38;
  const group = matrix.group && model.shortGroup(matrix.group, figure.width - 130);
  const title = group ? `${matrix.title} in ${group}` : matrix.title;
  if (matrix.keys) {
    figure.finish(bottom - 28, [titleKey(`${title}:`), ...matrix.keys], partKeys(model));
    return;
  }
  drawColorBar(addGroup(figure.svg, (figure.width - BAR_WIDTH) / 2, bottom), matrix, title);
  figure.finish(bottom + 28, partKeys(model));
}

/**
 * Shows a matrix in a figure. It has `value(row, column)` and `describe(row, column)` for positions
 * in the model's order, the colour scale's `limit`, `signed`, `colorOf(shade)` and `title`, and
 * perhaps a `group`, and `keys` in place of that scale. Unless it is binned, it is saved large
 * enough to have every name whole.
 */
export function showHeatmap(figure, model, matrix) {
  const { order } = model;
  const [size] = NAME_SIZES;
  const widest = d3.max(order, (node) => textWidth(node.name, size));
  const needed = Math.ceil(widest + widthOfRows(order.length, size));
  figure.show(() => drawHeatmap(figure, model, matrix), {
    subject: matrix.group,
    savedWidth: order.length <= MOST_BINS ? Math.max(needed, LEAST_SAVED_WIDTH) : null,
  });
}
