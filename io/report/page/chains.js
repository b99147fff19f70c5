// Traces and convergence diagnostics.
import { CHART_MARGINS, addChart, addLine, padded } from "./chart.js";
import { seriesColor } from "./colors.js";
import * as d3 from "./d3.js";
import { addFigure, panelGrid } from "./figure.js";
import { FONT_SIZE } from "./font.js";
import { fixed, percent, sentences, whole } from "./format.js";
import { lineKey } from "./legend.js";
import { groupsIn, ofGroup } from "./model.js";
import { addTable, numberColumn } from "./table.js";
import { add, addRemark, addSection } from "./widgets.js";

const TRACE_HEIGHT = 220;
const MOST_CHAINS = 6;
const LEAST_TRACE_WIDTH = 300;

function drawTraces(figure, { traces, shortGroup }, shown) {
  const groups = groupsIn(traces);
  const { width, rows: tiers, corner } = panelGrid(figure.width, groups.length, LEAST_TRACE_WIDTH);
  groups.forEach((group, index) => {
    const title = group && shortGroup(group, width - CHART_MARGINS, FONT_SIZE, "bold");
    const rows = ofGroup(traces, group).filter((row) => row.fit != null);
    const x = d3.scaleLinear().domain(d3.extent(rows, (row) => row.draw));
    const y = d3.scaleLinear().domain(padded(rows.map((row) => row.fit)));
    const [left, top] = corner(index, TRACE_HEIGHT);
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
    tiers * TRACE_HEIGHT,
    shown.map((_, rank) => lineKey(`chain ${rank + 1}`, seriesColor(rank))),
  );
}

function showTraces(section, model) {
  const figure = addFigure(section, "traces", "Traces of the fit");
  const chains = [...new Set(model.traces.map((row) => row.chain))];
  figure.show(() => drawTraces(figure, model, chains.slice(0, MOST_CHAINS)));
  const more = chains.length > MOST_CHAINS ? ` These are the first ${MOST_CHAINS} chains.` : "";
  figure.caption.text(
    `Draws after warm-up, thinned. Chains that agree overlap, with no trend.${more}`,
  );
}

/** A result of an earlier release has its verdict only among the findings. */
const verdict = ({ converged, convergence }) =>
  convergence ?? (converged ? "The chains converged." : "The run did not converge: see Findings.");

export function showChains(model) {
  const { converged, diagnostics } = model.summary;
  if (!diagnostics) return;
  const section = addSection("chains", "Chains");
  add(section, "p", { class: converged ? "verdict" : "verdict warning" }).text(
    verdict(model.summary),
  );
  addTable(
    section,
    "diagnostics",
    "Diagnostics",
    [diagnostics],
    [
      numberColumn("Chains", "chains", whole),
      numberColumn("Warm-up", "warmup", whole),
      numberColumn("Draws a chain", "draws", whole),
      numberColumn("Error of probabilities", "probability_error", fixed),
      numberColumn("Error of means", "mean_error", fixed),
      numberColumn("Largest R-hat", "rhat", fixed),
      numberColumn("Smallest effective sample size", "ess", whole),
      numberColumn("Agreement on edges", "agreement", percent),
    ],
  );
  addRemark(
    section,
    sentences(
      diagnostics.probability_error != null &&
        "The errors are Monte Carlo errors of the likely edges, in root mean square; that of the means is in posterior standard deviations.",
      "R-hat is near 1 when the chains agree with each other.",
      model.atFdr &&
        diagnostics.chains > 1 &&
        "It is shown for the worst edge, and does not decide convergence: an edge near the threshold may never settle.",
    ),
  );
  if (model.traces.length > 0) showTraces(section, model);
}
