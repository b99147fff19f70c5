// Fit against sparsity, with the envelope: for the edges of a network, and for the differences.
import { CHART_MARGINS, addChart, addDot, addLine, apart, nearest, padded } from "./chart.js";
import { ENVELOPE, HIGHLIGHT, INK, POSITIVE, seriesColor } from "./colors.js";
import * as d3 from "./d3.js";
import { describeEdge, describeNode, pairName } from "./describe.js";
import { addFigure, panelGrid } from "./figure.js";
import { FONT_SIZE } from "./font.js";
import { counted, fixed, percent, sentences, whole } from "./format.js";
import { NOTICE_HEIGHT, TITLE_HEIGHT, addGraph, graphFrame, linkKeys } from "./graph.js";
import { areaKey, dotKey, lineKey, partKeys } from "./legend.js";
import { groupsIn, ofGroup } from "./model.js";
import { LEAST_PANEL_WIDTH } from "./panels.js";
import { onPoint } from "./tip.js";
import { add, addButton, addHint, addMenu, addSection } from "./widgets.js";

const PLOT_HEIGHT = 440;
const RULES = ["credible", "pcor", "ratio", "lasso"];

/** Colour, width and dashes. Rules often agree, and then one line must show through another. */
function ruleStyle(rule) {
  const index = Math.max(0, RULES.indexOf(rule));
  return [seriesColor(index), index === 0 ? 2.6 : 1.6, [null, "6 4", null, "2 3"][index]];
}

const verdict = (row) =>
  row.selected ? "the chosen graph" : `${row.inside ? "inside" : "outside"} the envelope`;

/** Axes and the envelope for rows with a fit and a count. Returns the chart and a row's position. */
function addEnvelopeChart(svg, box, rows, noun) {
  const most = d3.max(rows, (row) => row[noun]) || 1;
  const chosen = rows.find((row) => row.selected);
  // The choice is made among the sparse graphs, which a linear axis would squeeze into a corner.
  const squeezed = most > 100 && chosen?.[noun] < most / 5;
  const x = (squeezed ? d3.scaleSqrt() : d3.scaleLinear()).domain([0, most]);
  const { floor, best = d3.max(rows, (row) => row.fit) } = rows[0];
  const y = d3.scaleLinear().domain(padded([floor, best, ...rows.map((row) => row.fit)]));
  const chart = addChart(
    svg,
    box,
    {
      scale: x,
      title: `Number of ${noun}${squeezed ? " (square-root scale)" : ""}`,
      integers: true,
    },
    { scale: y, title: "Expected fit" },
  );
  const [left, right] = x.range();
  const band = {
    x: left + 1,
    y: y(best),
    width: right - left,
    height: Math.max(0, y(floor) - y(best)),
  };
  add(chart, "rect", { ...band, class: "envelope", fill: ENVELOPE, "fill-opacity": 0.85 });
  const edge = [left, right].map((at) => [at, y(floor)]);
  addLine(chart, edge, POSITIVE, { "stroke-width": 0.8, "stroke-dasharray": "4 3" });
  const position = (row) => [x(row[noun]), y(row.fit)];
  const rowAt = (point) => nearest(rows, (row) => apart(point, position(row)), 20);
  onPoint(chart, (point) => {
    const row = rowAt(point);
    const count = row && counted(row[noun], noun.slice(0, -1));
    return row && [count, row.rule && `rule ${row.rule}`, `fit ${fixed(row.fit)}`, verdict(row)];
  });
  return { chart, position, rowAt };
}

function markChosen(chart, rows, position) {
  for (const row of rows.filter((one) => one.selected)) {
    addDot(chart, position(row), HIGHLIGHT, 5.5).attr("stroke", INK).attr("class", "chosen");
  }
}

const envelopeKeys = ({ settings }) => [
  areaKey(`${percent(settings.envelope)} envelope`, ENVELOPE),
  dotKey("chosen", HIGHLIGHT),
];

/** A group's ranked pairs, each as sure as the network's edge is. Any other pair is in doubt. */
function rankedLinks(model, group) {
  const key = ({ a, b, value }) => `${Math.min(a, b)} ${Math.max(a, b)} ${value > 0}`;
  const sureness = new Map(
    ofGroup(model.edges, group).map((edge) => [key(edge), edge.probability]),
  );
  return ofGroup(model.ranking, group).map((link) => ({
    ...link,
    probability: sureness.get(key(link)) ?? 0,
  }));
}

/**
 * The graph at a point of the path. The page has refits and intervals only for the network, which
 * is the chosen graph unless it was selected by its q-values or fitted with other groups.
 */
function graphAt(model, group, ranked, row) {
  const final = row.selected && !model.compared && !model.atFdr;
  const links = final
    ? ofGroup(model.edges, group)
    : ranked.filter((link) => link.rule === row.rule).slice(0, row.edges);
  const cut = links.length < row.edges ? `, ${whole(links.length)} drawn` : "";
  return {
    title: `${counted(row.edges, "edge")}${cut}: ${verdict(row)}`,
    links,
    describeLink: (link) =>
      final
        ? describeEdge(model, link)
        : [pairName(model, link), `posterior partial correlation ${fixed(link.pcor)}`],
    describeNode: (node) => describeNode(model, node, links),
  };
}

function drawRules(chart, byRule, position) {
  for (const [rule, steps] of byRule) {
    const [color, width, dashes] = ruleStyle(rule);
    const points = steps.map(position);
    addLine(chart, points, color, { "stroke-width": width, "stroke-dasharray": dashes });
    for (const point of points) addDot(chart, point, color, width + 0.5);
  }
}

/** Draws one group's path beside its network, with the controls that move along it. */
function drawPath(figure, controls, model, group) {
  const [rows, ranked] = [ofGroup(model.path, group), rankedLinks(model, group)];
  const byRule = d3.group(
    d3.sort(
      rows,
      (row) => RULES.indexOf(row.rule),
      (row) => row.edges,
    ),
    (row) => row.rule,
  );
  const rules = [...byRule.keys()];
  const { width, rows: tiers, corner } = panelGrid(figure.width, 2, LEAST_PANEL_WIDTH);
  const height = Math.min(PLOT_HEIGHT, width);
  const title =
    group == null
      ? "All graphs tried"
      : model.shortGroup(group, width - CHART_MARGINS, FONT_SIZE, "bold");
  const { chart, position, rowAt } = addEnvelopeChart(
    figure.svg,
    { width, height, title },
    rows,
    "edges",
  );
  drawRules(chart, byRule, position);
  markChosen(chart, rows, position);
  const cursor = add(chart, "circle", { r: 9, fill: "none", stroke: INK, "stroke-width": 1.5 });
  const frame = graphFrame(model, width, height - TITLE_HEIGHT);
  const graph = addGraph(figure.svg, frame, ...corner(1, height + NOTICE_HEIGHT));
  figure.finish(
    tiers * (height + NOTICE_HEIGHT) - 8,
    [...rules.map((rule) => lineKey(`rule ${rule}`, ...ruleStyle(rule))), ...envelopeKeys(model)],
    linkKeys(frame, ranked, "not a sure edge of the network"),
    partKeys(model),
  );

  const chosen = rows.find((row) => row.selected) ?? rows[0];
  let current = chosen;
  controls.selectChildren().remove();
  const menu = addMenu(controls, "Rule", rules, (index) => {
    const steps = byRule.get(rules[index]);
    moveTo(nearest(steps, (step) => Math.abs(step.edges - current.edges), Infinity));
  });
  const slider = add(controls.append("label").text("Edges"), "input", { type: "range", min: 0 });
  slider.on("input", (event) => moveTo(byRule.get(current.rule)[event.target.value]));
  addButton(controls, "Back to chosen", () => moveTo(chosen));
  chart.on("click", (event) => moveTo(rowAt(d3.pointer(event)) ?? current));

  function moveTo(row) {
    current = row;
    const steps = byRule.get(row.rule);
    const [cx, cy] = position(row);
    cursor.attr("cx", cx).attr("cy", cy);
    menu.property("selectedIndex", rules.indexOf(row.rule));
    slider.attr("max", steps.length - 1).property("value", steps.indexOf(row));
    slider.attr("aria-valuetext", counted(row.edges, "edge"));
    graph.draw(graphAt(model, group, ranked, row));
  }
  moveTo(chosen);
}

export function showFit(model) {
  if (model.path.length === 0 || model.large) return;
  const figure = addFigure(addSection("fit", "Fit"), "fit", "Fit against the number of edges");
  const groups = groupsIn(model.path);
  const draw = (index) =>
    figure.show(() => drawPath(figure, controls, model, groups[index]), { subject: groups[index] });
  addMenu(figure.controls, "Group", groups, draw);
  const controls = add(figure.controls, "div", { class: "controls" });
  draw(0);
  figure.caption.text(
    sentences(
      "Each point is a graph, refitted under its zeros. A graph inside the envelope is expected to fit new data as well as the full estimate plausibly does.",
      model.settings.select === "sparsest"
        ? "The sparsest of them was chosen."
        : "The chosen graph is the sparsest of them that keeps every edge that the data support.",
      model.atFdr
        ? "It is the sparse estimate, which can need more edges than the network above."
        : model.compared &&
            "These are each group's own graphs; the networks above were fitted together.",
    ),
  );
  addHint(figure.caption, "Move the slider, or click a point, to see another.");
}

/** The search over penalties or ties of `compare --method fused` and `tied`. */
export function showSearch(section, model) {
  const rows = model.search.filter((row) => row.fit != null && row.zeros_held !== false);
  if (rows.length === 0) return;
  const figure = addFigure(section, "search", "Fit against the number of differences");
  figure.show(() => {
    const box = { width: figure.width, height: 320 };
    const { chart, position } = addEnvelopeChart(figure.svg, box, rows, "differences");
    for (const row of rows) addDot(chart, position(row), seriesColor(0), 3);
    markChosen(chart, rows, position);
    figure.finish(box.height, envelopeKeys(model));
  });
  figure.caption.text(
    "Each point is an estimate that the search tried, and that keeps the groups' common zeros. The one with the fewest differences inside the envelope was chosen. The envelope does not control the rate of false differences.",
  );
}
