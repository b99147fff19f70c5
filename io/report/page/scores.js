// A hidden factor's scores at each level of its closest label.
import { drawAxis, padded } from "./chart.js";
import { ENVELOPE, INK, MUTED } from "./colors.js";
import * as d3 from "./d3.js";
import { textWidth } from "./font.js";
import { counted, fixed, sentences, span, whole } from "./format.js";
import { shortener } from "./names.js";
import { onPoint } from "./tip.js";
import { add, addGroup, addText } from "./widgets.js";

const MOST_LEVELS = 25;
const ROW_HEIGHT = 24;

function drawBoxes(figure, factor, levels) {
  const shorten = shortener(levels.map((row) => row.level));
  const names = levels.map(
    (row) => `${shorten(row.level, 0.3 * figure.width)} (n = ${whole(row.rows)})`,
  );
  const left = (d3.max(names, (name) => textWidth(name)) ?? 0) + 14;
  const [width, height] = [figure.width - left - 20, levels.length * ROW_HEIGHT];
  const x = d3
    .scaleLinear(padded(levels.flatMap((row) => [row.lower, row.upper])), [0, width])
    .nice();
  const panel = addGroup(figure.svg, left, 4);
  add(panel, "rect", { width, height, fill: "#fff" });
  levels.forEach(({ lower, median, upper }, rank) => {
    const y = (rank + 0.5) * ROW_HEIGHT;
    const box = { x: x(lower), y: y - 7, width: x(upper) - x(lower), height: 14 };
    add(panel, "rect", { class: "box", ...box, fill: ENVELOPE, stroke: MUTED });
    add(panel, "line", {
      x1: x(median),
      x2: x(median),
      y1: y - 7,
      y2: y + 7,
      stroke: INK,
      "stroke-width": 2,
    });
    addText(panel, names[rank], -12, y, { "text-anchor": "end" });
  });
  drawAxis(addGroup(panel, 0, height), d3.axisBottom(x).ticks(Math.max(2, width / 80)));
  addText(panel, `Score on factor ${factor}`, width / 2, height + 32, { "text-anchor": "middle" });
  onPoint(panel, ([, y]) => {
    const row = levels[Math.floor(y / ROW_HEIGHT)];
    return (
      row && [row.level, `median ${fixed(row.median)}`, `middle half ${span(row.lower, row.upper)}`]
    );
  });
  figure.finish(height + 44);
}

/** `all` are the factor's rows of hidden-labels.csv. */
export function showScores(figure, factor, all) {
  const largest = new Set(d3.sort(all, (row) => -row.rows).slice(0, MOST_LEVELS));
  const levels = all.filter((row) => largest.has(row));
  figure.element
    .select("h3")
    .text(`Factor ${factor} against ${all[0]?.label ?? "its closest label"}`);
  figure.show(() => drawBoxes(figure, factor, levels), { subject: factor });
  figure.caption.text(
    sentences(
      "A box holds the middle half of the rows' scores, and its line is their median.",
      levels.length < all.length &&
        `These are the ${levels.length} largest of ${counted(all.length, "level")}.`,
    ),
  );
}
