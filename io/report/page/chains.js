// Traces and convergence diagnostics.
import { addChart, addLine, padded } from "./chart.js";
import { seriesColor } from "./colors.js";
import * as d3 from "./d3.js";
import { addFigure, lineKey } from "./figure.js";
import { fixed, percent, whole } from "./format.js";
import { groupsIn, ofGroup } from "./model.js";
import { addTable, numberColumn } from "./table.js";
import { addRemark, addSection } from "./widgets.js";

const TRACE_HEIGHT = 220;
const MOST_CHAINS = 6;

function showTraces(section, traces) {
  const figure = addFigure(section, "traces", "Traces of the fit");
  const groups = groupsIn(traces);
  const chains = [...new Set(traces.map((row) => row.chain))];
  const shown = chains.slice(0, MOST_CHAINS);
  const columns = groups.length === 4 ? 2 : Math.min(groups.length, 3);
  const width = figure.width / columns;
  groups.forEach((title, index) => {
    const rows = ofGroup(traces, title).filter((row) => row.fit != null);
    const x = d3.scaleLinear().domain(d3.extent(rows, (row) => row.draw));
    const y = d3.scaleLinear().domain(padded(rows.map((row) => row.fit)));
    const [left, top] = [(index % columns) * width, Math.floor(index / columns) * TRACE_HEIGHT];
    const chart = addChart(
      figure.svg,
      { left, top, width, height: TRACE_HEIGHT, title },
      { scale: x, title: "Draw", integers: true },
      { scale: y, title: "Fit" },
    );
    shown.forEach((chain, rank) => {
      const points = rows
        .filter((row) => row.chain === chain)
        .map((row) => [x(row.draw), y(row.fit)]);
      const style = { "stroke-width": 0.8, "stroke-opacity": 0.8 };
      if (points.length > 0) addLine(chart, points, seriesColor(rank), style);
    });
  });
  figure.finish(
    Math.ceil(groups.length / columns) * TRACE_HEIGHT,
    shown.map((_, rank) => lineKey(`chain ${rank + 1}`, seriesColor(rank))),
  );
  const more = chains.length > MOST_CHAINS ? ` These are the first ${MOST_CHAINS} chains.` : "";
  figure.caption.text(
    `Draws after warm-up, thinned. Chains that agree overlap, with no trend.${more}`,
  );
}

export function showChains({ summary: { diagnostics }, traces }) {
  if (!diagnostics) return;
  const section = addSection("chains", "Chains");
  addTable(
    section,
    "diagnostics",
    "Diagnostics",
    [diagnostics],
    [
      numberColumn("Chains", "chains", whole),
      numberColumn("Warm-up", "warmup", whole),
      numberColumn("Draws a chain", "draws", whole),
      numberColumn("Largest R-hat", "rhat", fixed),
      numberColumn("Smallest effective sample size", "ess", whole),
      numberColumn("Agreement on edges", "agreement", percent),
    ],
  );
  addRemark(section, "R-hat is near 1 when the chains agree with each other.");
  if (traces.length > 0) showTraces(section, traces);
}
