// The blocks: partial correlations and co-membership in their order, the Laplacian's spectrum, and
// the partitions that were weighed.
import { addChart, addDot, addLine, apart, nearest, padded } from "./chart.js";
import { HIGHLIGHT, INK, seriesColor, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { showDeltaPath } from "./delta.js";
import { describeEdge, pairName } from "./describe.js";
import { addFigure } from "./figure.js";
import { counted, fixed, general, percent, sentences, whole } from "./format.js";
import { showHeatmap } from "./heatmap.js";
import { dotKey } from "./legend.js";
import { groupsIn, isSurelyOneBlock, joinsBlocks, ofGroup, sharedBlock } from "./model.js";
import { strongestOf } from "./modules.js";
import { PAGE_ROWS, addTable, numberColumn, wordColumn } from "./table.js";
import { onPoint } from "./tip.js";
import { add, addDisclosure, addMenu, addRemark, addSection } from "./widgets.js";

const CHART_HEIGHT = 300;
// The variables that are named of each part, where there are thousands.
const NAMES_OF_MANY = 12;

const cellName = (model, row, column) =>
  pairName(model, { a: model.order[row].index, b: model.order[column].index });

function showPartialCorrelations(parent, model) {
  const { edges, links, noun, order } = model;
  const figure = addFigure(parent, "pcor", "Partial correlations");
  const key = (a, b) => Math.min(a, b) * order.length + Math.max(a, b);
  const limit =
    Math.max(1, Math.ceil(10 * (d3.max(edges, (edge) => Math.abs(edge.pcor)) ?? 0))) / 10;
  const groups = groupsIn(links);
  const absent =
    edges.total > edges.length ? `none of the ${whole(edges.length)} strongest edges` : "no edge";
  const draw = (index) => {
    const byPair = new Map(
      ofGroup(links, groups[index]).map((edge) => [key(edge.a, edge.b), edge]),
    );
    const edgeAt = (row, column) => byPair.get(key(order[row].index, order[column].index));
    showHeatmap(figure, model, {
      value: (row, column) => edgeAt(row, column)?.pcor ?? 0,
      describe: (row, column) =>
        edgeAt(row, column)
          ? describeEdge(model, edgeAt(row, column))
          : [cellName(model, row, column), absent],
      limit,
      signed: true,
      colorOf: signColor,
      title: model.alike ? "Mean partial correlation" : "Partial correlation",
      group: groups[index],
    });
  };
  addMenu(figure.controls, "Group", groups, draw);
  draw(0);
  figure.caption.text(
    sentences(
      order.some((node) => node.block > 1) && "Blocks have a heavy outline.",
      noun === "module" && "Modules have a light outline.",
      `A white cell has ${absent}.`,
    ),
  );
}

function showComembership(parent, model) {
  const figure = addFigure(parent, "comembership", "Co-membership");
  const value = (row, column) =>
    sharedBlock(model, model.order[row].index, model.order[column].index);
  showHeatmap(figure, model, {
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

const isZero = (row) => row.eigenvalue === 0;

function drawSpectrum(figure, rows) {
  const x = d3.scaleLinear().domain([rows[0].index - 0.5, rows.at(-1).index + 0.5]);
  const y = d3.scaleLinear().domain(padded([0, ...rows.map((row) => row.eigenvalue)]));

  const chart = addChart(
    figure.svg,
    { width: figure.width, height: CHART_HEIGHT },
    { scale: x, title: "Rank, smallest first", integers: true },
    { scale: y, title: "Eigenvalue" },
  );
  const position = (row) => [x(row.index), y(row.eigenvalue)];
  const colors = [seriesColor(0), seriesColor(2)];
  for (const row of rows)
    addDot(chart, position(row), colors[Number(isZero(row))], rows.length > 80 ? 1.8 : 3.5);
  onPoint(chart, (point) => {
    const row = nearest(rows, (one) => apart(point, position(one)), 20);
    return row && [`Eigenvalue ${row.index}`, general(row.eigenvalue)];
  });
  figure.finish(CHART_HEIGHT, [
    dotKey(counted(rows.filter(isZero).length, "zero"), colors[1], "none"),
    dotKey("positive", colors[0], "none"),
  ]);
}

function showSpectrum(parent, { spectrum }) {
  const figure = addFigure(parent, "spectrum", "Spectrum of the Laplacian");
  // The gap after the last zero is what there is to see, so the far end may be left off.
  const rows = spectrum.slice(0, Math.max(40, 2 * spectrum.filter(isZero).length));
  figure.show(() => drawSpectrum(figure, rows));
  figure.caption.text(
    sentences(
      "The Laplacian of the block-wise estimate has one zero for each block. A small eigenvalue marks a weak link within one.",
      rows.length < spectrum.length &&
        `These are the first ${rows.length} of ${whole(spectrum.length)}.`,
    ),
  );
}

function drawPartitions(figure, rows, { settings }) {
  const x = d3.scaleLinear().domain(padded(rows.map((row) => row.k)));
  const y = d3.scaleLinear().domain(padded(rows.map((row) => row.evidence)));
  const chart = addChart(
    figure.svg,
    { width: figure.width, height: CHART_HEIGHT },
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
  onPoint(chart, (point) => {
    const row = nearest(rows, (one) => apart(point, position(one)), 20);
    return (
      row && [
        counted(row.k, "block"),
        `log evidence ${fixed(row.evidence, 1)}`,
        `${percent(row.coupling_share)} of the dependence is cut`,
      ]
    );
  });
  figure.finish(CHART_HEIGHT, [dotKey(settings.blocks ? "asked for" : "chosen", HIGHLIGHT)]);
}

function showPartitions(parent, model) {
  const rows = d3.sort(
    model.partitions.filter((row) => row.evidence != null),
    (row) => row.k,
  );
  if (rows.length < 2) return;
  const figure = addFigure(parent, "partitions", "Evidence for each number of blocks");
  figure.show(() => drawPartitions(figure, rows, model));
  figure.caption.text(
    "Each point is the best partition found with that many blocks. Higher is better, though the choice also weighs a prior on partitions.",
  );
}

/** The blocks or modules of several variables, with their members. */
function addMembers(parent, { nodes, large }, noun) {
  const all = d3.sort(
    d3.groups(nodes, (node) => node[noun]),
    ([number]) => number,
  );
  const rows = all
    .filter(([, members]) => members.length > 1)
    .map(([number, members]) => ({
      number,
      block: noun === "module" && nodes.some((node) => node.block > 1) ? members[0].block : null,
      size: members.length,
      names: (large ? strongestOf(members, NAMES_OF_MANY) : members)
        .map((node) => node.name)
        .join("; "),
    }));
  const title = noun === "module" ? "Module" : "Block";
  if (all.length < 2 || rows.length === 0) return;
  const columns = [
    numberColumn(title, "number", whole),
    numberColumn("In block", "block", whole),
    numberColumn("Size", "size", whole),
    wordColumn(large ? "Strongest variables" : "Variables", "names"),
  ];
  addTable(
    parent,
    `${noun}s`,
    `The variables in each ${noun}`,
    rows,
    columns,
    large ? { printedRows: PAGE_ROWS } : {},
  );
  const alone = all.length - rows.length;
  if (alone > 0) addRemark(parent, `Not listed: ${counted(alone, "single variable")}.`);
}

function showBlockTables(section, model) {
  const { noun, partitions, sensitivity } = model;
  addMembers(section, model, "block");
  if (noun === "module") addMembers(section, model, "module");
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

/** What can be said of blocks that were not forced. Findings has the figures. */
function blockMeaning({ wide, blocks_independent: independent, blocks_given_hidden: given }) {
  if (wide) return "A block is a connected part of the network: weak edges may join it to others.";
  const proviso = given ? ", given the hidden factors" : "";
  return independent === false
    ? `There are too few rows to call the blocks independent${proviso}.`
    : `A block is a set of variables that is independent of all variables outside it${proviso}.`;
}

function partMeaning({ noun, forced, summary }) {
  if (forced) {
    return "These blocks are forced, and not independent: the options divide variables that the data would keep together.";
  }
  return sentences(
    summary.blocks != null && blockMeaning(summary),
    noun === "module" &&
      (summary.blocks == null
        ? "A module is a set of variables that go together. It may depend on other modules."
        : "A module is a part of a block whose variables go together; it depends on the block's other modules."),
  );
}

export function showBlocks(model) {
  if (!model.noun) return;
  const section = addSection("blocks", model.summary.blocks == null ? "Modules" : "Blocks");
  const certain = isSurelyOneBlock(model);
  addRemark(
    section,
    sentences(
      partMeaning(model),
      certain && "By the data, every pair of variables shares a block with a probability over 0.9.",
    ),
  );
  if (!model.forced && model.edges.some((edge) => joinsBlocks(model, edge))) {
    addRemark(
      section,
      "Edges and blocks are chosen separately. An edge between two blocks casts doubt on one or the other.",
    );
  }
  const pair = add(section, "div", { class: "pair" });
  if (model.edges.length > 0 && !model.large) showPartialCorrelations(pair, model);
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
