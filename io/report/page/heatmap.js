// A symmetric matrix with its variables ordered by block.
import { drawAxis } from "./chart.js";
import { INK, MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { addGroup, addText, shorten, textWidth } from "./figure.js";
import { whole } from "./format.js";
import { add, onHover } from "./widgets.js";

// A larger matrix is binned, since its cells would be too small to see and too many to draw.
const MOST_BINS = 200;
const MOST_NAMED = 45;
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

function drawParts(plot, { noun, parts }, step) {
  if (!noun || parts.length === 1) return;
  let start = 0;
  for (const { members, color } of parts) {
    const [at, size] = [start * step, members.length * step];
    start += members.length;
    if (members.length === 1) continue;
    const outline = { fill: "none", stroke: INK, "stroke-width": 0.7 };
    add(plot, "rect", { x: at, y: at, width: size, height: size, ...outline });
    add(plot, "rect", { x: at, y: -8, width: Math.max(size - 1, 0.5), height: 6, fill: color });
  }
}

function drawColorBar(parent, { limit, signed, colorOf, title }) {
  const width = 220;
  const shades = d3.range(signed ? -SHADES : 1, SHADES + 1).filter((shade) => shade !== 0);
  const step = width / shades.length;
  shades.forEach((shade, index) => {
    const fill = shadeColor(shade, colorOf);
    add(parent, "rect", { x: index * step, width: step + 0.3, height: 10, fill });
  });
  const scale = d3.scaleLinear([signed ? -limit : 0, limit], [0, width]);
  drawAxis(addGroup(parent, 0, 10), d3.axisBottom(scale).ticks(5).tickSize(3));
  addText(parent, title, -12, 5, { "text-anchor": "end" });
}

/**
 * Fills a figure. `matrix` has `value(row, column)` and `describe(row, column)` for positions in
 * the model's order, and the colour scale's `limit`, `signed`, `colorOf(shade)` and `title`.
 */
export function drawHeatmap(figure, model, matrix) {
  const p = model.order.length;
  const size = p > 30 ? 9 : 11;
  const names = p > MOST_NAMED ? [] : model.order.map((node) => shorten(node.name, 120, size));
  const margin = d3.max(names, (name) => textWidth(name, size) + 8) ?? 14;
  const side = Math.min(figure.width - margin - 14, 70 * p);
  const [left, step] = [(figure.width - side + margin - 14) / 2, side / p];
  figure.clear();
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
    const note = bins < p ? "; a cell shows the largest of the entries that it covers" : "";
    addText(plot, `${whole(p)} variables${note}`, side / 2, side + 11, {
      "text-anchor": "middle",
      fill: MUTED,
    });
  }
  onHover(plot, (point) => {
    const [column, row] = point.map((at) => Math.floor(at / step));
    const inside = Math.min(row, column) >= 0 && Math.max(row, column) < p;
    return inside && row !== column ? matrix.describe(row, column) : null;
  });
  const bottom = side + Math.max(margin, 22) + 20;
  drawColorBar(addGroup(figure.svg, figure.width / 2 - 40, bottom), matrix);
  figure.finish(bottom + 28);
}
