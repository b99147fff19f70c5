// One network in a panel. Links of like colour and width share one path element, and the pointer's
// target is found by a scan, so that tens of thousands of links stay quick.
import { apart, distanceToSegment, nearest } from "./chart.js";
import { MUTED, NEGATIVE, POSITIVE, RULE, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { textWidth } from "./font.js";
import { fixed, percent, whole } from "./format.js";
import { nodeRadius, place } from "./layout.js";
import { lineKey, titleKey } from "./legend.js";
import { SURE, isUnsure } from "./model.js";
import { bothWays, drawNodes } from "./nodes.js";
import { hideTip, onPoint } from "./tip.js";
import { add, addGroup, addText } from "./widgets.js";

export const TITLE_HEIGHT = 24;
export const NOTICE_HEIGHT = 22;
const TITLE_SIZE = 13;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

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
    holds: ([x, y]) => x > 0 && y > 0 && x < width && y < height,
    pulls: linkDirections(model, placed.points, [width / 2, height / 2]),
    stroke: (value) => 0.6 + (thickest * Math.min(Math.abs(value), 1.3 * largest)) / largest,
  };
}

const isUnsigned = (model, { a, b }) => [a, b].some((end) => model?.nodes[end]?.kind === "nominal");

export function linkKeys(
  { largest, stroke, model },
  links,
  pale = `sign under ${percent(SURE)} certain`,
) {
  const sizes = d3
    .scaleLinear([0, largest], [0, 1])
    .ticks(largest > 0.9 ? 4 : 3)
    .slice(1);
  return [
    titleKey(model?.linkTitle ?? "Partial correlation:"),
    lineKey("positive", POSITIVE, 3),
    lineKey("negative", NEGATIVE, 3),
    links.some((link) => isUnsigned(model, link)) && lineKey("no sign", MUTED, 3),
    ...sizes.map((size) => lineKey(fixed(size, largest < 0.25 ? 2 : 1), MUTED, stroke(size))),
    links.some(isUnsure) && lineKey(`pale: ${pale}`, RULE, 3),
  ];
}

function drawLinks(layer, frame, { points, found, color }, links) {
  const ends = points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`);
  // The more links there are to a node, the more the weak ones fade, so that the strong stand out.
  const thinning = found ? 1 : clamp((2.5 * points.length + 40) / links.length, 0.15, 1);
  const styled = links.map((link) => {
    const faint = found && !found.has(link.a) && !found.has(link.b);
    const strength = Math.round(4 * Math.min(1, Math.abs(link.value) / frame.largest)) / 4;
    return {
      d: `M${ends[link.a]}L${ends[link.b]}`,
      color: color(link),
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

function panelTitle({ model, width }, { group, title }) {
  if (group == null) return title;
  const font = [TITLE_SIZE, "bold"];
  return `${model.shortGroup(group, width - textWidth(`: ${title}`, ...font), ...font)}: ${title}`;
}

/** What a panel leaves out, which the saved file must say too. */
function panelNotice({ model }, printed) {
  const share = (count, all, noun) => count < all && `${whole(count)} of ${whole(all)} ${noun}`;
  const shares = [
    share(printed.names, model.nodes.length, "names"),
    share(printed.values, printed.wanted, "values"),
  ].filter(Boolean);
  return shares.length > 0 ? `${shares.join(" and ")} shown` : "";
}

/**
 * Adds an empty panel. Its `draw` takes the content, a zoom transform, and marks: the nodes `found`,
 * a `centre` to mark without fading the rest, whether to print `values`, and `choose` for a node that
 * is clicked. The content has `title`, `links`, `describeLink` and `describeNode`. It may have a
 * `group` to lead the title, a link's `color`, the number `printed` for its value, `onlyLinked`,
 * which fades the other nodes, and a `drawLinks` of its own.
 */
export function addGraph(svg, frame, left, top) {
  const { model, width, height } = frame;
  const panel = addGroup(svg, left, top).attr("class", "graph");
  const title = addText(panel, "", 1, 10, { "font-weight": "bold", "font-size": TITLE_SIZE });
  const notice = addText(panel, "", width - 1, TITLE_HEIGHT + height + 9, {
    class: "notice",
    "text-anchor": "end",
    "font-size": 11,
    fill: MUTED,
  });
  // A nested SVG clips what a zoom pushes out of the panel. It has no offset of its own, which
  // Firefox would leave out of the pointer's position.
  const surface = add(addGroup(panel, 0, TITLE_HEIGHT), "svg", { width, height });
  const border = { x: 0.5, y: 0.5, width: width - 1, height: height - 1 };
  add(surface, "rect", { ...border, rx: 4, fill: "#fff", stroke: RULE });
  const layer = surface.append("g");

  function draw(content, transform = d3.zoomIdentity, { found, centre, values, choose } = {}) {
    const room = frame.room * transform.k;
    const points = frame.points.map((point) => transform.apply(point));
    const [radius, color] = [
      nodeRadius(room, (frame.clearance ?? Infinity) * transform.k),
      content.color ?? ((link) => (isUnsigned(model, link) ? MUTED : signColor(link.value))),
    ];
    const scene = { points, found, centre, values, room, radius, color, zoom: transform.k };
    title.text(panelTitle(frame, content));
    layer.selectChildren().remove();
    if (frame.shelf?.top) {
      const y = transform.applyY(frame.shelf.top);
      add(layer, "line", { x2: width, y1: y, y2: y, stroke: RULE, "stroke-dasharray": "3 3" });
    }
    (content.drawLinks ?? drawLinks)(layer, frame, scene, content.links);
    notice.text(panelNotice(frame, drawNodes(layer, frame, scene, content)));

    const nodeAt = (at, reach) =>
      nearest(model.nodes, ({ index }) => apart(at, points[index]), radius + 3 + reach / 2);
    surface.on("click", (event) => {
      const node = choose && nodeAt(d3.pointer(event, surface.node()), radius);
      if (!node) return;
      hideTip();
      choose(node);
    });
    onPoint(surface, (at, reach) => {
      const node = nodeAt(at, reach);
      if (node) return content.describeNode(node);
      const away = ({ a, b }) => distanceToSegment(at, points[a], points[b]);
      const link = nearest(content.links, away, 6 + reach);
      return link && content.describeLink(link);
    });
  }
  return { surface, draw };
}
