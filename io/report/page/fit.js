// Fit against sparsity, with the envelope: for the edges of a network, and for the differences.
import { addChart, addDot, addLine, apart, nearest, padded } from "./chart.js";
import { ENVELOPE, HIGHLIGHT, INK, POSITIVE, seriesColor } from "./colors.js";
import * as d3 from "./d3.js";
import { HALF_WIDTH, addFigure, areaKey, dotKey, lineKey } from "./figure.js";
import { counted, fixed, percent, sentences, whole } from "./format.js";
import { TITLE_HEIGHT, addGraph, graphFrame, linkKeys } from "./graph.js";
import { groupsIn, ofGroup } from "./model.js";
import { describeEdge, describeNode, pairName } from "./network.js";
import { add, addButton, addMenu, addSection, onHover } from "./widgets.js";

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
  onHover(chart, (point) => {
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

/**
 * The graph at a point of the path. The page has refits and intervals only for the final network,
 * which is the chosen graph unless the groups were then fitted together.
 */
function graphAt(model, group, row) {
  const ranked = ofGroup(model.ranking, group).filter((link) => link.rule === row.rule);
  const final = row.selected && !model.compared;
  const links = final ? ofGroup(model.edges, group) : ranked.slice(0, row.edges);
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

/** Draws one group's path beside its network, with the controls that move along it. */
function drawPath(figure, controls, model, frame, group) {
  const rows = ofGroup(model.path, group);
  const byRule = d3.group(
    d3.sort(rows, (row) => row.edges),
    (row) => row.rule,
  );
  const rules = d3.sort(byRule.keys(), (rule) => RULES.indexOf(rule));
  figure.clear();
  const box = { width: HALF_WIDTH, height: PLOT_HEIGHT, title: group ?? "All graphs tried" };
  const { chart, position, rowAt } = addEnvelopeChart(figure.svg, box, rows, "edges");
  for (const rule of rules) {
    const [color, width, dashes] = ruleStyle(rule);
    const points = byRule.get(rule).map(position);
    addLine(chart, points, color, { "stroke-width": width, "stroke-dasharray": dashes });
    for (const point of points) addDot(chart, point, color, width + 0.5);
  }
  markChosen(chart, rows, position);
  const cursor = add(chart, "circle", { r: 9, fill: "none", stroke: INK, "stroke-width": 1.5 });
  const graph = addGraph(figure.svg, frame, figure.width - HALF_WIDTH, 0);
  const ruleKeys = rules.map((rule) => lineKey(`rule ${rule}`, ...ruleStyle(rule)));
  figure.finish(
    PLOT_HEIGHT + 4,
    [...ruleKeys, ...envelopeKeys(model)],
    linkKeys(frame, model.compared ? [] : model.edges),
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
    graph.draw(graphAt(model, group, row));
  }
  moveTo(chosen);
}

export function showFit(model) {
  if (model.path.length === 0) return;
  const figure = addFigure(addSection("fit", "Fit"), "fit", "Fit against the number of edges");
  const height = PLOT_HEIGHT - TITLE_HEIGHT;
  const frame = graphFrame(model, HALF_WIDTH, height);
  const groups = groupsIn(model.path);
  const draw = (index) => drawPath(figure, controls, model, frame, groups[index]);
  addMenu(figure.controls, "Group", groups, draw);
  const controls = add(figure.controls, "div", { class: "controls" });
  draw(0);
  figure.caption.text(
    sentences(
      "Each point is a graph, refitted under its zeros. A graph inside the envelope is expected to fit new data as well as the full estimate plausibly does.",
      model.settings.select === "sparsest"
        ? "The sparsest of them was chosen."
        : "The chosen graph is the sparsest of them that keeps every edge that the data support.",
      model.compared &&
        "These are each group's own graphs; the networks above were fitted together.",
      "Move the slider, or click a point, to see another.",
    ),
  );
}

/** The search over penalties or ties of `compare --method fused` and `tied`. */
export function showSearch(section, model) {
  const rows = model.search.filter((row) => row.fit != null && row.zeros_held !== false);
  if (rows.length === 0) return;
  const figure = addFigure(section, "search", "Fit against the number of differences");
  const box = { width: figure.width, height: 320 };
  const { chart, position } = addEnvelopeChart(figure.svg, box, rows, "differences");
  for (const row of rows) addDot(chart, position(row), seriesColor(0), 3);
  markChosen(chart, rows, position);
  figure.finish(box.height, envelopeKeys(model));
  figure.caption.text(
    "Each point is an estimate that the search tried, and that keeps the groups' common zeros. The one with the fewest differences inside the envelope was chosen. The envelope does not control the rate of false differences.",
  );
}
