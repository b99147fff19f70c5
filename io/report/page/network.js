// The network: one panel for each group and one for the differences, all on one layout. Groups with
// no difference have one panel together.
import { STRONGER_A } from "./colors.js";
import * as d3 from "./d3.js";
import {
  describeEdge,
  describeNode,
  firstLines,
  givenFactors,
  pairName,
  zeroLine,
} from "./describe.js";
import { addFigure } from "./figure.js";
import { counted, fixed, level, sentences, span, whole } from "./format.js";
import { lineKey, titleKey } from "./legend.js";
import { byPair, isUnsure, ofGroup } from "./model.js";
import { showModules, strongestOf } from "./modules.js";
import { MOST_NEIGHBOURS, aroundDifferences, neighbourhood } from "./neighbourhood.js";
import { drawPanels } from "./panels.js";
import { addSearch } from "./search.js";
import { SIDE_COLORS, strongerName, strongerSide } from "./sides.js";
import { add, addButton, addCheckbox, addHint, addMenu, addSection, addText } from "./widgets.js";

// Past this many nodes in all, the groups are shown one at a time.
const MOST_NODES_AT_ONCE = 6000;
const ZOOM_STEP = 1.6;
const PAN_STEP = 60;

/** A panel of edges: those of a `group`, or those that are not of any one. */
function edgeContent(model, all, onlySure, { group, name = group, rows }) {
  const links = onlySure ? all.filter((edge) => !isUnsure(edge)) : all;
  const cut = model.edges.total > model.edges.length;
  const count =
    (onlySure ? `${whole(links.length)} sure of ` : "") +
    counted(all.length, "edge") +
    (cut || model.whole ? " drawn" : "");
  const facts = name == null ? count : `${count}, n = ${whole(rows)}`;
  return {
    name,
    group,
    title: name === group ? facts : `${name}: ${facts}`,
    links,
    describeLink: (edge) => describeEdge(model, edge),
    describeNode: (node) => describeNode(model, node, links),
  };
}

/** One link for each pair of variables, as large as its largest difference between two groups. */
function differenceContent(model) {
  const links = byPair(model.differences).map((all) => {
    const rows = d3.sort(all, (row) => -Math.abs(row.value));
    return { a: rows[0].a, b: rows[0].b, value: rows[0].value, rows };
  });
  const { moderator } = model.settings;
  const [clearest] = (model.whole ?? model).differences;
  const signed = moderator != null || model.groups.length === 2;
  const [first, second] = moderator ? [clearest.group_a, clearest.group_b] : model.groups;
  const at = moderator ? "at" : "in";
  const describeRow = (row) =>
    `${fixed(row.pcor_a)} ${at} ${row.group_a}, ${fixed(row.pcor_b)} ${at} ${row.group_b}; ` +
    `difference ${span(row.lower, row.upper)}` +
    (row.q_value == null ? "" : `, q ${level(row.q_value)}`);
  const sideKey = (group, color, width) =>
    lineKey(`stronger ${at} ${moderator ? group : model.shortGroup(group, width - 125)}`, color, 3);
  const opposite = model.differences.some((row) => strongerSide(row) === "opposite");
  const { differing_edges: all } = model.summary;
  return {
    name: "Differences",
    title: `Differences: ${links.length < all ? `${whole(links.length)} of ` : ""}${counted(all, "edge")}`,
    links,
    keys: (width) => [
      titleKey("Difference:"),
      ...(signed
        ? [
            sideKey(first, SIDE_COLORS.a, width),
            sideKey(second, SIDE_COLORS.b, width),
            opposite && lineKey("opposite signs", SIDE_COLORS.opposite, 3),
          ]
        : [lineKey("largest between two groups", STRONGER_A, 3)]),
    ],
    color: ({ rows }) => (signed ? SIDE_COLORS[strongerSide(rows[0])] : STRONGER_A),
    printed: Math.abs,
    onlyLinked: true,
    describeLink: (link) => [
      pairName(model, link),
      signed &&
        (strongerSide(link.rows[0]) === "opposite"
          ? "opposite signs"
          : `stronger ${at} ${strongerName(link.rows[0])}`),
      ...firstLines(link.rows, describeRow, "Differences"),
      zeroLine(link.rows),
    ],
    describeNode: (node) => describeNode(model, node, links),
  };
}

/** What the reader can choose to see, the answer first: all panels, or any one of them large. */
function listViews(model, onlySure) {
  const { edges, groups, summary } = model;
  const alone = (content) => ({ name: content.name, subject: content.name, contents: [content] });
  if (groups.length === 0) {
    const changes = summary.differences > 0 ? [differenceContent(model)] : [];
    return [edgeContent(model, edges, onlySure, {}), ...changes].map(alone);
  }
  const contents = groups.map((group, index) =>
    edgeContent(model, ofGroup(edges, group), onlySure, {
      group,
      rows: summary.group_sizes[index],
    }),
  );
  if (model.alike) {
    const all = edgeContent(model, model.links, onlySure, { name: "All groups", rows: summary.n });
    return [all, ...contents].map(alone);
  }
  if (model.summary.differences > 0) contents.push(differenceContent(model));
  const together =
    contents.length > 1 && contents.length * model.nodes.length <= MOST_NODES_AT_ONCE;
  return [...(together ? [{ name: "Side by side", contents }] : []), ...contents.map(alone)];
}

function networkCaption({ edges, nodes, layout, groups, alike, atFdr, summary }) {
  if (edges.length === 0) {
    return "No edge was selected: the data do not show that any two variables depend on each other directly.";
  }
  return sentences(
    summary.command === "blocks" && !atFdr
      ? "An edge is a partial correlation that the estimate does not set to zero; within a block it need not be supported by the data."
      : `An edge joins two variables that depend on each other given all the others${summary.hidden > 0 ? `, and ${givenFactors(summary)}` : ""}.`,
    alike
      ? "No difference between the groups was declared, so they are drawn as one network, with each edge at its mean over the groups that have it."
      : groups.length > 0 &&
          "An edge drawn in only one group is not by itself evidence of a difference.",
    layout?.points?.length < nodes.length && "Variables with no edge stand below the dashed line.",
    !layout &&
      `The picture has up to ${MOST_NEIGHBOURS} variables: ${summary.differences > 0 ? "at first those of the largest differences, and then " : ""}one with its neighbours and theirs.`,
    edges.total > edges.length &&
      `Only the ${whole(edges.length)} strongest of ${whole(edges.total)} edges are ${layout ? "drawn" : "on the page"}.`,
  );
}

/**
 * Marks the variables that are named whole, or else all that match. Enter steps through them. Where
 * only one can be shown, a part of a name waits for Enter, lest the picture pass for that name's.
 */
function addFinder(controls, { nodes, large }, mark) {
  const tally = add(controls, "output");
  let [matches, place] = [[], 0];
  const box = addSearch(controls, "Find a variable", (search, query) => {
    const found = search?.(nodes, (node) => [node.name]);
    const named = found?.named ?? [];
    matches = [...new Set([...named, ...(found?.matches ?? [])])];
    const marked = named.length > 0 || large ? named : matches;
    place = named.length > 0 ? 0 : -1;
    const share = marked.length < matches.length ? `${marked.length} of ` : "";
    const others =
      matches.length > 0 && `Enter steps through ${counted(matches.length, "name")} with it.`;
    tally.text(
      !found ? "" : marked.length > 0 ? `${share}${whole(matches.length)} found` : "Not found",
    );
    mark(found && marked, [`“${query}” was not found.`, others]);
  });
  box.on("keydown", (event) => {
    if (event.key !== "Enter" || matches.length === 0) return;
    place = (place + 1) % matches.length;
    tally.text(`${whole(place + 1)} of ${whole(matches.length)} found`);
    mark([matches[place]]);
  });
}

/** Buttons, and keys that work while the picture or one of its buttons has the focus. */
function addNavigation({ element, controls, svg }, panels) {
  const actions = {
    "+": () => panels().zoomBy(ZOOM_STEP),
    "-": () => panels().zoomBy(1 / ZOOM_STEP),
    0: () => panels().reset(),
    ArrowLeft: () => panels().panBy(-PAN_STEP, 0),
    ArrowRight: () => panels().panBy(PAN_STEP, 0),
    ArrowUp: () => panels().panBy(0, -PAN_STEP),
    ArrowDown: () => panels().panBy(0, PAN_STEP),
  };
  addButton(controls, "+", actions["+"]).attr("aria-label", "Zoom in");
  addButton(controls, "−", actions["-"]).attr("aria-label", "Zoom out");
  addButton(controls, "Reset", actions[0]);
  // The zoom swallows the press that would give the focus.
  svg.attr("tabindex", 0).on("pointerup", () => svg.node().focus({ preventScroll: true }));
  element.on("keydown", (event) => {
    const elsewhere = event.ctrlKey || event.metaKey || event.altKey;
    if (elsewhere || event.target.matches("input, select") || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}

export function showNetwork(model) {
  const section = addSection("network", "Network");
  // Differences are the answer, so where there are any they come before the modules.
  const [top, bottom] = [section.append("div"), section.append("div")];
  const [ofModules, ofNetwork] = model.differences.length > 0 ? [bottom, top] : [top, bottom];
  if (model.large) showModules(ofModules, model, (node) => centreOn(node));
  const figure = addFigure(ofNetwork, "network", "Direct dependences");
  const marks = { found: null, follow: null, values: false };
  const choice = { scope: model, view: 0, onlySure: false };
  let panels;
  function draw(change) {
    const { scope, view, onlySure } = Object.assign(choice, change);
    const { contents, subject } = listViews(scope, onlySure)[view];
    figure.show(() => (panels = drawPanels(figure, scope, contents, marks)), { subject });
  }
  function moveTo(title, centre, scope) {
    figure.element.select("h3").text(title);
    Object.assign(marks, { centre, choose: (node) => centreOn(model.named.get(node.name)) });
    draw({ scope });
  }
  const centreOn = (node) => moveTo(`Around ${node.name}`, 0, neighbourhood(model, node));
  function showStart() {
    if (!model.large) draw({});
    else if (model.differences.length === 0) centreOn(strongestOf(model.nodes, 1)[0]);
    else moveTo("Where the networks differ", null, aroundDifferences(model));
  }
  function showNothing(lines) {
    figure.element.select("h3").text("Not found");
    figure.show(() => {
      lines.filter(Boolean).forEach((line, index) => addText(figure.svg, line, 1, 20 + 20 * index));
      figure.finish(60);
    });
  }
  showStart();
  addFinder(figure.controls, model, (nodes, failure) => {
    if (model.large) {
      return !nodes ? showStart() : nodes.length > 0 ? centreOn(nodes[0]) : showNothing(failure);
    }
    marks.found = nodes && new Set(nodes.map((node) => node.index));
    marks.follow = nodes?.[0]?.index;
    panels.update();
  });
  const names = listViews(choice.scope, false).map(({ name }) => name);
  addMenu(figure.controls, "Show", names, (view) => draw({ view }));
  addMenu(figure.controls, "Edges", model.edges.some(isUnsure) ? ["All", "Sure"] : [], (index) =>
    draw({ onlySure: index === 1 }),
  );
  addCheckbox(figure.controls, "Values", (checked) => {
    marks.values = checked;
    panels.update();
  });
  addNavigation(figure, () => panels);
  figure.caption.text(networkCaption(model));
  addHint(
    figure.caption,
    sentences(
      model.large && "Click a variable to move to it.",
      "Point at an edge, or tap it, for its interval. Zoom with the buttons or Ctrl and the wheel, and move by dragging or with the arrow keys. More names appear as you zoom.",
    ),
  );
}
