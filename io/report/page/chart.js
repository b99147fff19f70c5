// Axes and lines, which all of the plots share.
import { MUTED, RULE } from "./colors.js";
import * as d3 from "./d3.js";
import { FONT_SIZE, textHeight } from "./font.js";
import { add, addGroup, addText } from "./widgets.js";

/** What the axes take of a chart's width. */
export const CHART_MARGINS = 86;

/** The extent of the values with a margin, and never of zero width. */
export function padded(values, margin = 0.05) {
  const [low = 0, high = 1] = d3.extent(values);
  const pad = (high - low) * margin || Math.abs(high) * margin || 1;
  return [low - pad, high + pad];
}

export function drawAxis(parent, axis) {
  parent
    .call(axis.tickSizeOuter(0))
    .attr("font-size", FONT_SIZE - 1)
    .attr("font-family", null);
  parent.selectAll("path, line").attr("stroke", MUTED);
  parent.selectAll("text").attr("fill", MUTED);
}

/** Round ticks that keep their distance on any scale. */
function ticksOf({ scale, integers }, gap) {
  const [low, high] = scale.domain();
  const count = Math.abs(scale(high) - scale(low)) / (1.4 * gap);
  const even = Math.abs(scale((low + high) / 2) - (scale(low) + scale(high)) / 2) < 1;
  const steps = d3.range(-3, 13).flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
  const candidates = even ? scale.ticks(Math.max(count, 3)) : [0, ...steps];
  const ticks = [];
  for (const tick of candidates) {
    const crowded = !even && Math.abs(scale(tick) - scale(ticks.at(-1))) < gap;
    if (tick < low || tick > high || crowded || (integers && !Number.isInteger(tick))) continue;
    ticks.push(tick);
  }
  return ticks;
}

/** Puts ticks on an axis, all with as many decimals as the finest needs. */
function withTicks(axis, ticks) {
  const exact = (digits) => ticks.every((tick) => Math.abs(tick.toFixed(digits) - tick) < 1e-10);
  const minimumFractionDigits = d3.range(10).find(exact);
  const { format } = new Intl.NumberFormat("en-US", { minimumFractionDigits });
  return axis.tickValues(ticks).tickFormat((tick) => format(tick).replace("-", "−"));
}

/**
 * Draws a pair of axes in a box, sets the ranges of their scales, and returns the group to draw in.
 * @param {{left?: number, top?: number, width: number, height: number, title?: string}} box
 * @param {{scale: Function, title: string, integers?: boolean}} x
 * @param {{scale: Function, title: string, integers?: boolean}} y
 */
export function addChart(svg, { left = 0, top = 0, width, height, title }, x, y) {
  const chart = addGroup(svg, left, top);
  const [west, east, north, south] = [CHART_MARGINS - 20, width - 20, title ? 26 : 10, height - 42];
  x.scale.range([west, east]);
  y.scale.range([south, north]);
  const [xTicks, yTicks] = [ticksOf(x, 52), ticksOf(y, 36)];
  add(chart, "rect", { width, height, fill: "#fff" });
  for (const at of yTicks.map(y.scale)) {
    add(chart, "line", { x1: west, x2: east, y1: at, y2: at, stroke: RULE, "stroke-width": 0.5 });
  }
  drawAxis(addGroup(chart, 0, south), withTicks(d3.axisBottom(x.scale), xTicks));
  drawAxis(addGroup(chart, west, 0), withTicks(d3.axisLeft(y.scale), yTicks));
  const middle = { "text-anchor": "middle" };
  addText(chart, x.title, (west + east) / 2, height - 8, middle);
  addText(chart, y.title, -(north + south) / 2, textHeight(FONT_SIZE) / 2 + 1, {
    ...middle,
    transform: "rotate(-90)",
  });
  if (title) addText(chart, title, west, 10, { "font-weight": "bold" });
  return chart;
}

export function addLine(chart, points, stroke, attributes = {}) {
  const d = `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;
  return add(chart, "path", { d, fill: "none", stroke, "stroke-width": 1.6, ...attributes });
}

export const addDot = (chart, [cx, cy], fill, r = 2.5) => add(chart, "circle", { cx, cy, r, fill });

/** The item whose position is nearest to a point, if any is within reach. */
export function nearest(items, distance, reach) {
  let found;
  for (const item of items) {
    const away = distance(item);
    if (away < reach) [found, reach] = [item, away];
  }
  return found;
}

export const apart = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** The layout calls this millions of times, so it makes no arrays. */
export function distanceToSegment(at, a, b) {
  const x = at[0] - a[0];
  const y = at[1] - a[1];
  const dx = b[0] - a[0];
  const dy = b[1] - a[1];
  const along = Math.min(1, Math.max(0, (x * dx + y * dy) / (dx * dx + dy * dy)));
  return Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2);
}
