// One network in a panel. Links of like colour and width share one path element, and the pointer's
// target is found by a scan, so that tens of thousands of links stay quick.
import { addLine, apart, nearest } from "./chart.js";
import {
  HIGHLIGHT,
  INK,
  MUTED,
  NEGATIVE,
  PLAIN_NODE,
  POSITIVE,
  RULE,
  signColor,
} from "./colors.js";
import * as d3 from "./d3.js";
import { addGroup, addText, dotKey, lineKey, shorten, textWidth, titleKey } from "./figure.js";
import { fixed, percent } from "./format.js";
import { placeLabels } from "./labels.js";
import { place } from "./layout.js";
import { SURE, isUnsure } from "./model.js";
import { add, onHover } from "./widgets.js";

export const TITLE_HEIGHT = 24;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const bothWays = (a, b) => [
  [a, b],
  [b, a],
];

/** The direction in which each node's links leave. All panels put its name on the other side. */
function linkDirections({ layout, edges }, points, middle) {
  if (layout.ring) return points.map(([x, y]) => [2.5 * (middle[0] - x), middle[1] - y]);
  const pulls = points.map(() => [0, -0.01]);
  for (const [from, to] of edges.flatMap(({ a, b }) => bothWays(a, b))) {
    const length = apart(points[from], points[to]) || 1;
    for (const axis of [0, 1])
      pulls[from][axis] += (points[to][axis] - points[from][axis]) / length;
  }
  return pulls;
}

/** What the panels of one figure share: their size, the nodes' places and the scale of the marks. */
export function graphFrame(model, width, height) {
  const placed = place(model, width, height);
  const largest = Math.max(0.1, d3.max(model.edges, (link) => Math.abs(link.value)) ?? 0);
  const thickest = clamp(placed.room / 16, 1.8, 7);
  return {
    ...placed,
    model,
    width,
    height,
    largest,
    pulls: linkDirections(model, placed.points, [width / 2, height / 2]),
    stroke: (value) => 0.6 + (thickest * Math.min(Math.abs(value), 1.3 * largest)) / largest,
  };
}

export function linkKeys({ largest, stroke }, links) {
  const sizes = d3
    .scaleLinear([0, largest], [0, 1])
    .ticks(largest > 0.9 ? 4 : 3)
    .slice(1);
  return [
    titleKey("Partial correlation:"),
    lineKey("positive", POSITIVE, 3),
    lineKey("negative", NEGATIVE, 3),
    ...sizes.map((size) => lineKey(fixed(size, largest < 0.25 ? 2 : 1), MUTED, stroke(size))),
    links.some(isUnsure) && lineKey(`pale: sign under ${percent(SURE)} certain`, RULE, 3),
  ];
}

export function partKeys({ noun, parts }) {
  if (!noun || parts.length === 1) return [];
  return d3
    .groups(parts, (part) => part.color)
    .map(([color, [{ number, members }]]) => {
      if (members.length === 1) return dotKey(`${noun} of one variable`, color);
      return dotKey(color === PLAIN_NODE ? `other ${noun}s` : `${noun} ${number}`, color);
    });
}

function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0, 1);
  return Math.hypot(x - ax - along * dx, y - ay - along * dy);
}

function drawLinks(layer, frame, scene, { links, color = signColor }) {
  const { points, found } = scene;
  const ends = points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`);
  // The more links there are to a node, the more the weak ones fade, so that the strong stand out.
  const thinning = found ? 1 : clamp((2.5 * points.length + 40) / links.length, 0.15, 1);
  const styled = links.map((link) => {
    const faint = found && !found.has(link.a) && !found.has(link.b);
    const strength = Math.round(4 * Math.min(1, Math.abs(link.value) / frame.largest)) / 4;
    return {
      d: `M${ends[link.a]}L${ends[link.b]}`,
      color: color(link.value),

      width: Math.round(5 * frame.stroke(link.value)) / 5,
      opacity: faint
        ? 0.04
        : isUnsure(link)
          ? 0.24 * thinning
          : thinning * 0.65 * (1 - strength) + 0.95 * strength,
    };
  });
  const batches = d3.groups(styled, (link) => `${link.color} ${link.width} ${link.opacity}`);
  for (const [, batch] of d3.sort(batches, ([, [link]]) => link.opacity + link.width / 100)) {
    add(layer, "path", {
      class: "links",
      d: batch.map((link) => link.d).join(""),
      fill: "none",
      stroke: batch[0].color,
      "stroke-width": batch[0].width,
      "stroke-opacity": batch[0].opacity,
    });
  }
}

/** Whether each node has a link, and whether it, or a neighbour, is among those searched for. */
function standings({ model, pulls }, { points, found }, links) {
  const all = model.nodes.map((node, index) => ({
    node,
    at: points[index],
    pull: pulls[index],
    linked: false,
    urgent: found?.has(index),
  }));
  for (const { a, b } of links) {
    for (const [from, to] of bothWays(a, b)) {
      all[from].linked = true;
      all[from].near ||= found?.has(to);
    }
  }
  return all;
}

function drawCircles(layer, { shelf }, { radius, zoom }, nodes) {
  const circles = add(layer, "g", { class: "nodes", stroke: INK, "stroke-width": radius / 9 });
  for (const { node, at, urgent, faint } of nodes) {
    const [cx, cy] = at.map((value) => value.toFixed(1));
    const r = shelf?.ids.has(node.index)
      ? Math.min(radius, 5, 0.4 * zoom * shelf.cell.height)
      : radius;
    if (urgent) {
      add(circles, "circle", { class: "found", cx, cy, r: r + 4, fill: HIGHLIGHT, stroke: "none" });
    }
    add(circles, "circle", { cx, cy, r, fill: node.part.color, opacity: faint ? 0.25 : null });
  }
}

function drawNames(layer, frame, { radius, zoom, room }, nodes) {
  const { shelf, width } = frame;
  const size = clamp(Math.min(room / 6.5, width / 44), 10, 13);
  const labels = add(layer, "g", { class: "labels", "font-size": size });
  const listing = shelf && zoom * shelf.cell.width > 70 && zoom * shelf.cell.height > size + 2;
  const free = [];
  for (const one of nodes) {
    if (!shelf?.ids.has(one.node.index) || (one.urgent && !listing)) {
      free.push(one);
    } else if (listing) {
      const text = shorten(one.node.name, zoom * shelf.cell.width - 20, size);
      addText(labels, text, one.at[0] + 9, one.at[1], { fill: MUTED });
    }
  }
  // In a crowd, naming whatever fits would bury the links, so only the strongest nodes are named.
  const most = room < 48 && free.length > 70 ? Math.round(width / 15) : 200;
  const wanted = d3
    .sort(
      free,
      (one) => !one.urgent,
      (one) => -one.node.strength,
    )
    .slice(0, most)
    .map((one) => {
      // A name on a ring runs outwards, so it must end at the panel's side.
      const side = Math.max(6 * size, Math.min(one.at[0], width - one.at[0]) - radius - 8);
      const text = shorten(one.node.name, frame.model.layout.ring ? side : 15 * size, size);
      return { ...one, text, width: textWidth(text, size) + 4 };
    });
  const obstacles = nodes.map((one) => one.at);
  for (const { x, y, w, h, label, leader } of placeLabels(wanted, obstacles, {
    ...frame,
    radius,
    size,
  })) {
    if (leader) addLine(labels, leader, INK, { "stroke-width": 0.6 });
    add(labels, "rect", { x, y, width: w, height: h, rx: 3, fill: "#fff", "fill-opacity": 0.8 });
    addText(labels, label.text, x + 2, y + h / 2, { "fill-opacity": label.faint ? 0.45 : null });
  }
}

function drawNodes(layer, frame, scene, { links, onlyLinked }) {
  const inView = standings(frame, scene, links).filter(
    ({ at: [x, y] }) => x > 0 && y > 0 && x < frame.width && y < frame.height,
  );
  for (const one of inView) {
    one.faint = scene.found ? !one.urgent && !one.near : onlyLinked && !one.linked;
  }
  drawCircles(layer, frame, scene, inView);
  drawNames(
    layer,
    frame,
    scene,
    inView.filter((one) => !one.faint || frame.model.layout.ring),
  );
}

/**
 * Adds an empty panel. Its `draw` takes the content, a zoom transform, and the nodes searched for.
 * The content has `title`, `links`, `describeLink` and `describeNode`, and may have `color` and
 * `onlyLinked`, which fades the other nodes.
 */
export function addGraph(svg, frame, left, top) {
  const { model, width, height } = frame;
  const panel = addGroup(svg, left, top).attr("class", "graph");
  const title = addText(panel, "", 1, 10, { "font-weight": "bold", "font-size": 13 });
  // A nested SVG clips what a zoom pushes out of the panel.
  const surface = add(panel, "svg", { y: TITLE_HEIGHT, width, height });
  const border = { x: 0.5, y: 0.5, width: width - 1, height: height - 1 };
  add(surface, "rect", { ...border, rx: 4, fill: "#fff", stroke: RULE });
  const layer = surface.append("g");

  function draw(content, transform = d3.zoomIdentity, found = null) {
    const room = frame.room * transform.k;
    const points = frame.points.map((point) => transform.apply(point));
    const scene = { points, found, room, zoom: transform.k, radius: clamp(room / 13, 2, 9) };
    title.text(shorten(content.title, width - 40, 13));
    layer.selectChildren().remove();
    if (frame.shelf?.top) {
      const y = transform.applyY(frame.shelf.top);
      add(layer, "line", { x2: width, y1: y, y2: y, stroke: RULE, "stroke-dasharray": "3 3" });
    }
    drawLinks(layer, frame, scene, content);
    drawNodes(layer, frame, scene, content);

    onHover(surface, (at) => {
      const node = nearest(model.nodes, ({ index }) => apart(at, points[index]), scene.radius + 3);
      if (node) return content.describeNode(node);
      const away = ({ a, b }) => distanceToSegment(at, points[a], points[b]);
      const link = nearest(content.links, away, 6);
      return link && content.describeLink(link);
    });
  }
  return { surface, draw };
}
