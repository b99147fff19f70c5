// The blocks: partial correlations and co-membership in their order, the Laplacian's spectrum, the
// partitions that were weighed, and the path over δ.
import { addChart, addDot, addLine, apart, nearest, padded } from "./chart.js";
import { HIGHLIGHT, INK, MUTED, seriesColor, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { HALF_WIDTH, addFigure, dotKey, lineKey } from "./figure.js";
import { counted, fixed, general, percent, sentences, whole } from "./format.js";
import { drawHeatmap } from "./heatmap.js";
import { groupsIn, isSurelyOneBlock, ofGroup, sharedBlock } from "./model.js";
import { describeEdge, pairName } from "./network.js";
import { addTable, numberColumn, wordColumn } from "./table.js";
import { add, addDisclosure, addMenu, addRemark, addSection, onHover } from "./widgets.js";

const SMALL_CHART = { width: HALF_WIDTH, height: 300 };

const joinsBlocks = ({ nodes }, { a, b }) => nodes[a].block !== nodes[b].block;

const cellName = (model, row, column) =>
  pairName(model, { a: model.order[row].index, b: model.order[column].index });

function showPartialCorrelations(parent, model) {
  const { edges, noun, order } = model;
  const figure = addFigure(parent, "pcor", "Partial correlations", HALF_WIDTH);
  const key = (a, b) => Math.min(a, b) * order.length + Math.max(a, b);
  const limit =
    Math.max(1, Math.ceil(10 * (d3.max(edges, (edge) => Math.abs(edge.pcor)) ?? 0))) / 10;
  const groups = groupsIn(edges);
  const absent =
    edges.total > edges.length ? `none of the ${whole(edges.length)} strongest edges` : "no edge";
  const draw = (index) => {
    const byPair = new Map(
      ofGroup(edges, groups[index]).map((edge) => [key(edge.a, edge.b), edge]),
    );
    const edgeAt = (row, column) => byPair.get(key(order[row].index, order[column].index));
    drawHeatmap(figure, model, {
      value: (row, column) => edgeAt(row, column)?.pcor ?? 0,
      describe: (row, column) =>
        edgeAt(row, column)
          ? describeEdge(model, edgeAt(row, column))
          : [cellName(model, row, column), absent],
      limit,
      signed: true,
      colorOf: signColor,
      title:
        groups[index] == null ? "Partial correlation" : `Partial correlation in ${groups[index]}`,
    });
  };
  addMenu(figure.controls, "Group", groups, draw);
  draw(0);
  figure.caption.text(
    sentences(
      model.parts.length > 1 && `Variables are ordered by ${noun}.`,
      `A white cell has ${absent}.`,
    ),
  );
}

function showComembership(parent, model) {
  const figure = addFigure(parent, "comembership", "Co-membership", HALF_WIDTH);
  const value = (row, column) =>
    sharedBlock(model, model.order[row].index, model.order[column].index);
  drawHeatmap(figure, model, {
    value,
    describe: (row, column) => [
      cellName(model, row, column),
      `about ${fixed(value(row, column), 2)}`,
    ],
    limit: 1,
    signed: false,
    colorOf: () => seriesColor(0),
    title: "Probability of one block",
  });
  figure.caption.text("The probability that two variables belong to the same block.");
}

function showSpectrum(parent, { spectrum }) {
  const figure = addFigure(parent, "spectrum", "Spectrum of the Laplacian", HALF_WIDTH);
  const isZero = (row) => row.eigenvalue === 0;
  const zeros = spectrum.filter(isZero).length;
  // The gap after the last zero is what there is to see, so the far end may be left off.
  const rows = spectrum.slice(0, Math.max(40, 2 * zeros));
  const x = d3.scaleLinear().domain([rows[0].index - 0.5, rows.at(-1).index + 0.5]);
  const y = d3.scaleLinear().domain(padded([0, ...rows.map((row) => row.eigenvalue)]));

  const chart = addChart(
    figure.svg,
    SMALL_CHART,
    { scale: x, title: "Rank, smallest first", integers: true },
    { scale: y, title: "Eigenvalue" },
  );
  const position = (row) => [x(row.index), y(row.eigenvalue)];
  const colors = [seriesColor(0), seriesColor(2)];
  for (const row of rows)
    addDot(chart, position(row), colors[Number(isZero(row))], rows.length > 80 ? 1.8 : 3.5);
  onHover(chart, (point) => {
    const row = nearest(rows, (one) => apart(point, position(one)), 20);
    return row && [`Eigenvalue ${row.index}`, general(row.eigenvalue)];
  });
  figure.finish(SMALL_CHART.height, [
    dotKey(counted(zeros, "zero"), colors[1], "none"),
    dotKey("positive", colors[0], "none"),
  ]);
  figure.caption.text(
    sentences(
      "The Laplacian of the block-wise estimate has one zero for each block. A small eigenvalue marks a weak link within one.",
      rows.length < spectrum.length &&
        `These are the first ${rows.length} of ${whole(spectrum.length)}.`,
    ),
  );
}

function showPartitions(parent, { partitions }) {
  const rows = d3.sort(
    partitions.filter((row) => row.evidence != null),
    (row) => row.k,
  );
  if (rows.length < 2) return;
  const figure = addFigure(parent, "partitions", "Evidence for each number of blocks", HALF_WIDTH);
  const x = d3.scaleLinear().domain(padded(rows.map((row) => row.k)));
  const y = d3.scaleLinear().domain(padded(rows.map((row) => row.evidence)));
  const chart = addChart(
    figure.svg,
    SMALL_CHART,
    { scale: x, title: "Number of blocks", integers: true },
    { scale: y, title: "Log evidence" },
  );
  const position = (row) => [x(row.k), y(row.evidence)];
  for (const step of d3.pairs(rows).filter(([a, b]) => b.k === a.k + 1))
    addLine(chart, step.map(position), seriesColor(0));
  for (const row of rows) addDot(chart, position(row), seriesColor(0));
  for (const row of rows.filter((one) => one.selected)) {
    addDot(chart, position(row), HIGHLIGHT, 5.5).attr("stroke", INK);
  }
  onHover(chart, (point) => {
    const row = nearest(rows, (one) => apart(point, position(one)), 20);
    return (
      row && [
        counted(row.k, "block"),
        `log evidence ${fixed(row.evidence, 1)}`,
        `${percent(row.coupling_share)} of the dependence is cut`,
      ]
    );
  });
  figure.finish(SMALL_CHART.height, [dotKey("chosen", HIGHLIGHT)]);
  figure.caption.text(
    "Each point is the best partition found with that many blocks. Higher is better, though the choice also weighs a prior on partitions.",
  );
}

/** A curve for each pair, over all values of δ. A pair that a δ has no row for is zero there. */
function deltaCurves(model) {
  const { deltaPath, settings } = model;
  const deltas = d3.sort(new Set(deltaPath.map((row) => row.delta)));
  const curves = d3
    .groups(deltaPath, ({ a, b }) => `${a} ${b}`)
    .map(([, rows]) => {
      const at = new Map(rows.map((row) => [row.delta, row.pcor]));
      const { a, b } = rows[0];
      const values = deltas.map((delta) => at.get(delta) ?? 0);
      // Under a δ that was given, the reported blocks need not be those that the path ends in.
      const between =
        joinsBlocks(model, rows[0]) || (settings.delta != null && values.at(-1) === 0);
      return { a, b, values, between };
    });
  return { deltas, curves: d3.sort(curves, (curve) => curve.between) };
}

function showDeltaPath(section, model) {
  const figure = addFigure(section, "delta", "The estimate against δ");
  const { deltas, curves } = deltaCurves(model);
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
  const marked = star > 0 && star <= deltas.at(-1);
  if (marked)
    addLine(
      chart,
      y.range().map((at) => [x(star), at]),
      MUTED,
      { "stroke-dasharray": "5 4" },
    );
  onHover(chart, (point) => {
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
  figure.caption.text(
    sentences(
      "Each line is a pair of variables.",
      marked && "From δ* on, the partial correlations between blocks are exactly zero.",
      model.deltaPath.total > model.deltaPath.length &&
        `These are the ${curves.length} pairs that are largest or that δ changes most.`,
    ),
  );
}

function showBlockTables(section, { noun, parts, partitions, sensitivity }) {
  const members = parts.map(({ number, members: nodes }) => ({
    number,
    size: nodes.length,
    names: nodes.map((node) => node.name).join("; "),
  }));
  const title = noun === "module" ? "Module" : "Block";
  addTable(
    addDisclosure(section, `The variables in each ${noun}`),
    "members",
    `${title}s`,
    members,
    [
      numberColumn(title, "number", whole),
      numberColumn("Size", "size", whole),
      wordColumn("Variables", "names"),
    ],
  );
  if (partitions.length > 0) {
    const details = addDisclosure(section, "Sensitivity to the number of blocks");
    addTable(details, "partitions", "Partitions", partitions, [
      numberColumn("Blocks", "k", whole),
      numberColumn("Log evidence", "evidence", (value) => fixed(value, 1)),
      numberColumn("δ*", "delta_star", general),
      numberColumn("Coupling, bits", "coupling_bits", fixed),
      numberColumn("Share of all dependence", "coupling_share", percent),
      numberColumn("Modularity", "modularity", fixed),
    ]);
    addRemark(
      details,
      "Coupling is the dependence between the parts. δ* is the penalty that cuts them apart.",
    );
  }
  if (sensitivity.length > 0) {
    const details = addDisclosure(section, "Sensitivity to δ");
    addTable(details, "sensitivity", "What a smaller δ would do", sensitivity, [
      numberColumn("Blocks asked for", "k", whole),
      numberColumn("δ", "delta", general),
      numberColumn("Share of δ*", "fraction", percent),
      numberColumn("Edges between blocks", "crossing", whole),
      numberColumn("Blocks that remain", "blocks", whole),
    ]);
  }
}

export function showBlocks(model) {
  if (!model.noun) return;
  const section = addSection("blocks", "Blocks");
  const certain = isSurelyOneBlock(model);
  addRemark(
    section,
    sentences(
      model.noun === "module"
        ? "The variables that depend on any other form one block. Modules are its most nearly independent parts."
        : "A block is a set of variables that is independent of all the others.",
      certain && "Every pair of variables shares a block with a probability over 0.9.",
    ),
  );
  if (model.edges.some((edge) => joinsBlocks(model, edge))) {
    addRemark(
      section,
      "Edges and blocks are chosen separately. An edge between two blocks casts doubt on one or the other.",
    );
  }
  const pair = add(section, "div", { class: "pair" });
  if (model.edges.length > 0) showPartialCorrelations(pair, model);
  if (model.comembership && !certain) showComembership(pair, model);
  if (model.spectrum.some((row) => row.eigenvalue > 0)) showSpectrum(pair, model);
  showPartitions(pair, model);
  if (model.deltaPath.some((row) => row.delta > 0)) {
    showDeltaPath(section, model);
  } else if (model.deltaPath.length > 0) {
    addRemark(section, "With one block δ has no effect, so there is no path to draw.");
  }
  showBlockTables(section, model);
}
