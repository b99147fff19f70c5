// A panel's nodes and its texts: their names, and the values of its links.
import { addLine } from "./chart.js";
import { HIGHLIGHT, INK, MUTED } from "./colors.js";
import * as d3 from "./d3.js";
import { textHeight, textWidth } from "./font.js";
import { fixed } from "./format.js";
import { placeAlong, placeLabels } from "./labels.js";
import { addNodeMark } from "./legend.js";
import { add, addText } from "./widgets.js";

// The widths, in ems, to which long names are cut in turn until all of them have a place.
const NAME_WIDTHS = [Infinity, 22, 14, 9];
const MOST_NAMES = 200;
const MOST_VALUES = 300;
const VALUE_SIZE = 10;

export const bothWays = (a, b) => [
  [a, b],
  [b, a],
];

/** Whether each node has a link, and whether it, or a neighbour, is among those searched for. */
function standings({ model, pulls }, { points, found, centre }, links) {
  const all = model.nodes.map((node, index) => ({
    node,
    at: points[index],
    pull: pulls[index],
    linked: false,
    urgent: found?.has(index) || index === centre,
  }));
  for (const { a, b } of links) {
    for (const [from, to] of bothWays(a, b)) {
      all[from].linked = true;
      all[from].near ||= found?.has(to);
    }
  }
  return all;
}

function drawMarks(layer, { shelf, model }, { radius, zoom }, nodes) {
  const circles = add(layer, "g", { class: "nodes", stroke: INK, "stroke-width": radius / 9 });
  for (const { node, at, urgent, faint } of nodes) {
    const [cx, cy] = at.map((value) => value.toFixed(1));
    const r = shelf?.ids.has(node.index)
      ? Math.min(radius, 5, 0.4 * zoom * shelf.cell.height)
      : radius;
    if (urgent) {
      add(circles, "circle", { class: "found", cx, cy, r: r + 4, fill: HIGHLIGHT, stroke: "none" });
    }
    const style = { cx, cy, r, fill: node.part.color, opacity: faint ? 0.25 : null };
    addNodeMark(circles, model.summary.layers?.indexOf(node.layer), style);
  }
}

/** Places the names as long as they can be without crowding each other out. */
function placeNames(frame, wanted, obstacles, { radius, size }) {
  const { model, width } = frame;
  let [best, tried] = [[], null];
  for (const ems of NAME_WIDTHS) {
    const labels = wanted.map((one) => {
      // A name on a ring runs outwards, so it must end at the panel's side.
      const side = Math.min(one.at[0], width - one.at[0]) - radius - 8;
      const room = model.layout.ring ? Math.max(6 * size, side) : width / 2;
      const text = model.shortName(one.node.name, Math.min(room, ems * size), size);
      return { ...one, text, width: textWidth(text, size) + 4 };
    });
    if (tried?.every(({ text }, index) => text === labels[index].text)) continue;
    tried = labels;
    const placed = placeLabels(labels, obstacles, { ...frame, radius, size });
    if (placed.length > best.length) best = placed;
    if (best.length === wanted.length) break;
  }
  return best;
}

function addBackedText(parent, text, { x, y, w, h }, attributes) {
  add(parent, "rect", { x, y, width: w, height: h, rx: 3, fill: "#fff", "fill-opacity": 0.85 });
  addText(parent, text, x + 2, y + h / 2, attributes);
}

/** Returns the boxes of the names that stand among the links. */
function drawNames(labels, frame, { radius, zoom, room }, nodes) {
  const { model, shelf, width } = frame;
  const size = Math.max(10, Math.min(room / 6.5, width / 44, 13));
  labels.attr("font-size", size);
  const listing =
    shelf && zoom * shelf.cell.width > 70 && zoom * shelf.cell.height > textHeight(size);
  const free = [];
  for (const one of nodes) {
    if (!shelf?.ids.has(one.node.index) || (one.urgent && !listing)) {
      free.push(one);
    } else if (listing) {
      const text = model.shortName(one.node.name, zoom * shelf.cell.width - 20, size);
      addText(labels, text, one.at[0] + 9, one.at[1], { fill: MUTED });
    }
  }
  // In a crowd, naming whatever fits would bury the links, so only the strongest nodes are named.
  const most = room < 48 && free.length > 70 ? Math.round(width / 15) : MOST_NAMES;
  const wanted = d3.sort(
    free,
    (one) => !one.urgent,
    (one) => -one.node.strength,
  );
  const obstacles = nodes.map((one) => one.at);
  const placed = placeNames(frame, wanted.slice(0, most), obstacles, { radius, size });
  for (const { label, leader, ...box } of placed) {
    if (leader) addLine(labels, leader, INK, { "stroke-width": 0.6 });
    addBackedText(labels, label.text, box, { "fill-opacity": label.faint ? 0.45 : null });
  }
  return placed;
}

/** Prints the links' values on them, the largest first, where there is room. */
function drawValues(group, frame, { points, radius, color }, { printed }, links, names) {
  const wanted = d3
    .sort(links, (link) => -Math.abs(link.value))
    .filter(({ a, b }) => frame.holds(points[a]) || frame.holds(points[b]))
    .slice(0, MOST_VALUES)
    .map((link) => {
      const { a, b, value } = link;
      const text = fixed(printed?.(value) ?? value, 2);
      return { text, link, ends: [points[a], points[b]], width: textWidth(text, VALUE_SIZE) + 4 };
    });
  const limits = { ...frame, radius, size: VALUE_SIZE };
  for (const { label, ...box } of placeAlong(wanted, points, names, limits)) {
    addBackedText(group, label.text, box, { fill: color(label.link) });
  }
}

/** Returns how many `names` and `values` were printed, and how many values were `wanted`. */
export function drawNodes(layer, frame, scene, content) {
  const inView = standings(frame, scene, content.links).filter((one) => frame.holds(one.at));
  for (const one of inView) {
    one.faint = scene.found ? !one.urgent && !one.near : content.onlyLinked && !one.linked;
  }
  drawMarks(layer, frame, scene, inView);
  const labels = add(layer, "g", { class: "labels" });
  const named = inView.filter((one) => !one.faint || frame.model.layout.ring);
  const boxes = drawNames(labels, frame, scene, named);
  const values = add(layer, "g", { class: "values", "font-size": VALUE_SIZE });
  const chosen = scene.found ?? (scene.centre == null ? null : new Set([scene.centre]));
  const valued = content.links.filter(
    ({ a, b }) => scene.values && (!chosen || chosen.has(a) || chosen.has(b)),
  );
  drawValues(values, frame, scene, content, valued, boxes);
  return {
    names: labels.selectAll("text").size(),
    values: values.selectAll("text").size(),
    wanted: valued.length,
  };
}
