// The estimate along the path over δ.
import { addChart, addLine, nearest, padded } from "./chart.js";
import { MUTED, seriesColor } from "./colors.js";
import * as d3 from "./d3.js";
import { pairName } from "./describe.js";
import { addFigure } from "./figure.js";
import { fixed, general, sentences } from "./format.js";
import { lineKey } from "./legend.js";
import { byPair, joinsBlocks } from "./model.js";
import { onPoint } from "./tip.js";

/** A curve for each pair, over all values of δ. A pair that a δ has no row for is zero there. */
function deltaCurves(model) {
  const { deltaPath, settings } = model;
  const deltas = d3.sort(new Set(deltaPath.map((row) => row.delta)));
  const curves = byPair(deltaPath).map((rows) => {
    const at = new Map(rows.map((row) => [row.delta, row.pcor]));
    const { a, b } = rows[0];
    const values = deltas.map((delta) => at.get(delta) ?? 0);
    // Under a δ that was given, the reported blocks need not be those that the path ends in.
    const between = joinsBlocks(model, rows[0]) || (settings.delta != null && values.at(-1) === 0);
    return { a, b, values, between };
  });
  return { deltas, curves: d3.sort(curves, (curve) => curve.between) };
}

function drawDeltaPath(figure, model, { deltas, curves }, marked) {
  const star = model.summary.delta_star;
  const x = d3.scaleLinear().domain([0, deltas.at(-1) || 1]);
  const y = d3.scaleLinear().domain(padded([0, ...model.deltaPath.map((row) => row.pcor)]));
  const box = { width: figure.width, height: 340 };
  const chart = addChart(
    figure.svg,
    box,
    { scale: x, title: "δ" },
    { scale: y, title: "Partial correlation" },
  );
  const colors = [seriesColor(1), seriesColor(0)];
  const pointsOf = (curve) => curve.values.map((value, step) => [x(deltas[step]), y(value)]);
  for (const curve of curves) {
    addLine(chart, pointsOf(curve), colors[Number(curve.between)], {
      "stroke-width": curves.length > 50 ? 0.8 : 1.6,
    });
  }
  if (marked)
    addLine(
      chart,
      y.range().map((at) => [x(star), at]),
      MUTED,
      { "stroke-dasharray": "5 4" },
    );
  onPoint(chart, (point) => {
    const step = nearest(deltas.keys(), (index) => Math.abs(point[0] - x(deltas[index])), Infinity);
    const curve = nearest(curves, ({ values }) => Math.abs(point[1] - y(values[step])), 8);
    return (
      curve && [
        pairName(model, curve),
        `${fixed(curve.values[step])} at δ = ${general(deltas[step])}`,
      ]
    );
  });
  figure.finish(box.height, [
    lineKey("within a block", colors[0]),
    lineKey("between blocks", colors[1]),
    marked && lineKey(`δ* = ${general(star)}`, MUTED, 1.6, "5 4"),
  ]);
}

export function showDeltaPath(section, model) {
  const figure = addFigure(section, "delta", "The estimate against δ");
  const path = deltaCurves(model);
  const marked = model.summary.delta_star > 0 && model.summary.delta_star <= path.deltas.at(-1);
  figure.show(() => drawDeltaPath(figure, model, path, marked));
  figure.caption.text(
    sentences(
      "Each line is a pair of variables.",
      marked && "From δ* on, the partial correlations between blocks are exactly zero.",
      model.deltaPath.total > model.deltaPath.length &&
        `These are the ${path.curves.length} pairs that are largest or that δ changes most.`,
    ),
  );
}
