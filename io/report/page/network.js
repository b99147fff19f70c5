// The network: one panel for each group and one for the differences, all on one layout.
import { HIGHER, LOWER } from "./colors.js";
import * as d3 from "./d3.js";
import { FULL_WIDTH, addFigure, lineKey, titleKey } from "./figure.js";
import { chance, counted, fixed, level, sentences, span, whole } from "./format.js";
import { TITLE_HEIGHT, addGraph, graphFrame, linkKeys, partKeys } from "./graph.js";
import { isUnsure, ofGroup } from "./model.js";
import { add, addButton, addMenu, addSearch, addSection } from "./widgets.js";

const PANEL_GAP = 16;
// Past this many nodes in all, the groups are shown one at a time.
const MOST_NODES_AT_ONCE = 6000;

export const pairName = ({ nodes }, { a, b }) => `${nodes[a].name} — ${nodes[b].name}`;

export const describeEdge = (model, edge) => [
  pairName(model, edge),
  `partial correlation ${fixed(edge.pcor)}`,
  edge.lower != null && `95% interval ${span(edge.lower, edge.upper)}`,
  edge.posterior_pcor != null && `posterior mean ${fixed(edge.posterior_pcor)}`,
  edge.probability != null && `probability of this sign ${chance(edge.probability)}`,
  edge.status && `between groups: ${edge.status}`,
];

export function describeNode(model, node, links) {
  const degree = links.filter(({ a, b }) => a === node.index || b === node.index).length;
  return [
    node.name,
    `${counted(degree, "edge")} drawn`,
    model.noun && `${model.noun} ${node.part.number}`,
  ];
}

function groupContent(model, group, index, onlySure) {
  const all = ofGroup(model.edges, group);
  const links = onlySure ? all.filter((edge) => !isUnsure(edge)) : all;
  const cut = model.edges.total > model.edges.length;
  const count =
    (onlySure ? `${whole(links.length)} sure of ` : "") +
    counted(all.length, "edge") +
    (cut ? " drawn" : "");
  const rows = `n = ${whole(model.summary.group_sizes?.[index])}`;
  return {
    name: group,
    title: group == null ? count : `${group}: ${count}, ${rows}`,
    links,
    describeLink: (edge) => describeEdge(model, edge),
    describeNode: (node) => describeNode(model, node, links),
  };
}

/** One link for each pair of variables, as large as its largest difference between two groups. */
function differenceContent(model) {
  const links = d3
    .groups(model.differences, ({ a, b }) => `${a} ${b}`)
    .map(([, rows]) => {
      const { a, b, value } = d3.greatest(rows, (row) => Math.abs(row.value));
      return { a, b, value, rows };
    });
  const signed = model.groups.length === 2;
  const [first, second] = [model.differences[0].group_a, model.differences[0].group_b];
  const describeRow = (row) =>
    `${fixed(row.pcor_a)} in ${row.group_a}, ${fixed(row.pcor_b)} in ${row.group_b}; ` +
    `difference ${span(row.lower, row.upper)}` +
    (row.q_value == null ? "" : `, q ${level(row.q_value)}`);
  const keys = signed
    ? [lineKey(`higher in ${first}`, HIGHER, 3), lineKey(`higher in ${second}`, LOWER, 3)]
    : [lineKey("largest between two groups", HIGHER, 3)];
  return {
    name: "Differences",
    title: `Differences: ${counted(links.length, "edge")}`,
    links,
    keys: [titleKey("Difference:"), ...keys],
    color: (value) => (signed && value < 0 ? LOWER : HIGHER),
    onlyLinked: true,

    describeLink: (link) => [pairName(model, link), ...link.rows.slice(0, 8).map(describeRow)],
    describeNode: (node) => describeNode(model, node, links),
  };
}

function panelGrid(panels, { nodes, layout }) {
  const p = nodes.length;
  const columns = panels > 4 ? 3 : Math.min(panels, 2);
  const width = (FULL_WIDTH - PANEL_GAP * (columns - 1)) / columns;
  const alone = Math.min(820, 300 + 55 * Math.sqrt(p));
  const beside = p > 20 ? width * (p > 40 ? 1.25 : 1) : Math.min(340, 0.9 * width);
  // Without links the panel is a list of names.
  const listing = layout.points?.length === 0 ? 40 + (3400 * p) / width : Infinity;
  const height = Math.round(Math.min(columns === 1 ? alone : beside, listing));
  const corner = (index) => {
    const row = Math.floor(index / columns);
    const missing = Math.max(0, (row + 1) * columns - panels);
    return [
      ((index % columns) + missing / 2) * (width + PANEL_GAP),
      row * (height + TITLE_HEIGHT + PANEL_GAP),
    ];
  };
  return { width, height, corner, bottom: corner(panels - 1)[1] + TITLE_HEIGHT + height };
}

/** Draws panels that zoom together. Returns `zoomBy(factor)`, `reset()` and `find(nodes)`. */
function drawPanels(figure, model, contents, sought) {
  const { width, height, corner, bottom } = panelGrid(contents.length, model);
  const frame = graphFrame(model, width, height);
  figure.clear();
  const graphs = contents.map((_, index) => addGraph(figure.svg, frame, ...corner(index)));
  figure.finish(
    bottom + 4,
    model.edges.length > 0 ? linkKeys(frame, model.edges) : [],
    partKeys(model),
    contents.flatMap((content) => content.keys ?? []),
  );

  let [transform, found, pending] = [d3.zoomIdentity, sought, 0];
  const redraw = () => graphs.forEach((graph, i) => graph.draw(contents[i], transform, found));
  const bounds = [
    [0, 0],
    [width, height],
  ];
  const zoom = d3
    .zoom()
    .extent(bounds)
    .translateExtent(bounds)
    .scaleExtent([1, 40])
    // A plain wheel and a single finger scroll the page, until the reader has zoomed in.
    .filter((event) => {
      if (event.type === "wheel") return event.ctrlKey || event.metaKey;
      return !event.button && (event.touches?.length !== 1 || transform.k > 1);
    })
    .on("zoom", (event) => {
      if (event.transform === transform) return;
      transform = event.transform;
      for (const { surface } of graphs) surface.call(zoom.transform, transform);
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(redraw);
    });
  for (const { surface } of graphs) surface.call(zoom);
  redraw();
  return {
    zoomBy: (factor) => graphs[0].surface.call(zoom.scaleBy, factor),
    reset: () => graphs[0].surface.call(zoom.transform, d3.zoomIdentity),
    find(nodes) {
      found = nodes;
      if (nodes?.size === 1) {
        graphs[0].surface.call(zoom.translateTo, ...frame.points[[...nodes][0]]);
      }
      redraw();
    },
  };
}

function networkCaption({ edges, nodes, layout, groups, summary }) {
  if (edges.length === 0) {
    return "No edge was selected: the data do not show that any two variables depend on each other directly.";
  }
  return sentences(
    summary.command === "blocks"
      ? "An edge is a partial correlation that the estimate does not set to zero; within a block it need not be supported by the data."
      : "An edge joins two variables that depend on each other given all the others.",
    summary.differences === 0
      ? "No difference between the groups was declared."
      : groups.length > 0 &&
          "An edge drawn in only one group is not by itself evidence of a difference.",
    layout.points?.length < nodes.length && "Variables with no edge stand below the dashed line.",
    edges.total > edges.length &&
      `Only the ${whole(edges.length)} strongest of ${whole(edges.total)} edges are drawn.`,
    "Point at an edge for its interval. Zoom with the buttons or Ctrl and the wheel, and drag to move.",
    nodes.length > 20 && "Names that do not fit appear as you zoom.",
  );
}

/** What the reader can choose to see: all panels side by side, or any one of them large. */
function listViews(model, onlySure) {
  const grouped = model.groups.length > 0 && model.edges.every((edge) => edge.group != null);
  const contents = (grouped ? model.groups : [null]).map((group, index) =>
    groupContent(model, group, index, onlySure),
  );
  if (model.differences.length > 0) contents.push(differenceContent(model));
  const views = contents.map((content) => ({ name: content.name, contents: [content] }));
  const together =
    contents.length > 1 && contents.length * model.nodes.length <= MOST_NODES_AT_ONCE;
  return together ? [{ name: "Side by side", contents }, ...views] : views;
}

export function showNetwork(model) {
  const figure = addFigure(addSection("network", "Network"), "network", "Direct dependences");
  let [views, view, found, panels] = [listViews(model, false), 0, null, null];
  const draw = () => (panels = drawPanels(figure, model, views[view].contents, found));
  draw();
  const tally = add(figure.controls, "output");
  addSearch(figure.controls, "Find a variable", (matches) => {
    found =
      matches && new Set(d3.range(model.nodes.length).filter((i) => matches(model.nodes[i].name)));
    tally.text(found ? `${whole(found.size)} found` : "");
    panels.find(found);
  });
  const names = views.map(({ name }) => name);
  addMenu(figure.controls, "Show", names, (index) => {
    view = index;
    draw();
  });
  addMenu(figure.controls, "Edges", model.edges.some(isUnsure) ? ["All", "Sure"] : [], (index) => {
    views = listViews(model, index === 1);
    draw();
  });
  addButton(figure.controls, "+", () => panels.zoomBy(1.6)).attr("aria-label", "Zoom in");
  addButton(figure.controls, "−", () => panels.zoomBy(1 / 1.6)).attr("aria-label", "Zoom out");
  addButton(figure.controls, "Reset", () => panels.reset());
  figure.caption.text(networkCaption(model));
}
