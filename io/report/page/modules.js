// Where there are too many variables to draw: the modules, and the edges between them.
import { apart, nearest } from "./chart.js";
import { INK, MUTED } from "./colors.js";
import * as d3 from "./d3.js";
import { addFigure } from "./figure.js";
import { textWidth } from "./font.js";
import { counted, sentences, whole } from "./format.js";
import { onPoint } from "./tip.js";
import { byPair } from "./model.js";
import { add, addHint, addText } from "./widgets.js";

const MOST_MODULES = 40;
// What a module needs of the ring's length.
const MODULE_ROOM = 42;
const NAMES_IN_TIP = 5;
// From the ring to where a name starts, and the most that it may take.
const NAME_GAP = 23;
const NAME_WIDTH = 110;

/** How many pairs with an edge join each two parts, and each part to itself. */
function countEdges({ nodes, edges }) {
  const ends = byPair(edges).map(([{ a, b }]) =>
    d3.sort([nodes[a].part.number, nodes[b].part.number]),
  );
  const counts = d3.rollup(ends, (all) => all.length, String);
  return (one, other) => counts.get(String(d3.sort([one.number, other.number]))) ?? 0;
}

export const strongestOf = (nodes, count) =>
  d3.sort(nodes, (node) => -node.strength).slice(0, count);

/** A name that runs outwards from the ring, and is never upside down. */
function addRadialText(ring, text, [x, y], share) {
  const [turn, left] = [360 * share - 90, share > 0.5];
  addText(ring, text, 0, 0, {
    "text-anchor": left ? "end" : "start",
    transform: `translate(${x},${y}) rotate(${left ? turn + 180 : turn})`,
  });
}

function drawRing(figure, { noun, shortName }, all, between, choose) {
  const { width } = figure;
  const room = Math.min(NAME_WIDTH, width / 5);
  const margin = NAME_GAP + room + 2;
  const radius = Math.min(width / 2 - margin, 260);
  const count = Math.min(MOST_MODULES, Math.floor((2 * Math.PI * radius) / MODULE_ROOM));
  const parts = d3.sort(all, (part) => -part.members.length).slice(0, count);
  const at = (index, reach = radius) => {
    const angle = (2 * Math.PI * index) / parts.length;
    return [width / 2 + reach * Math.sin(angle), radius + margin - reach * Math.cos(angle)];
  };
  const ring = add(figure.svg, "g", { class: "modules", cursor: "pointer" });
  const links = d3
    .cross(d3.range(parts.length), d3.range(parts.length))
    .map(([a, b]) => ({ a, b, edges: between(parts[a], parts[b]) }))
    .filter(({ a, b, edges }) => a < b && edges > 0);
  const most = d3.max(links, (link) => link.edges);
  for (const { a, b, edges } of links) {
    const look = { stroke: MUTED, "stroke-opacity": 0.1 + (0.6 * edges) / most, fill: "none" };
    const d = `M${at(a)}Q${at(0, 0)} ${at(b)}`;
    add(ring, "path", { d, "stroke-width": 0.4 + (4 * edges) / most, ...look });
  }
  parts.forEach((part, index) => {
    const [cx, cy] = at(index);
    const r = Math.max(3, 19 * Math.sqrt(part.members.length / parts[0].members.length));
    add(ring, "circle", { cx, cy, r, fill: part.color, stroke: INK, "stroke-width": 0.8 });
    const lead = `${part.number}: `;
    const name = shortName(strongestOf(part.members, 1)[0].name, room - textWidth(lead));
    addRadialText(ring, lead + name, at(index, radius + NAME_GAP), index / parts.length);
  });
  const partAt = (point) => nearest(parts, (part) => apart(point, at(parts.indexOf(part))), 30);
  onPoint(ring, (point) => {
    const part = partAt(point);
    const names = part && strongestOf(part.members, NAMES_IN_TIP).map((node) => node.name);
    return (
      part && [
        `${noun} ${part.number}`,
        `${counted(part.members.length, "variable")}, ${counted(between(part, part), "edge")}`,
        `strongest: ${names.join(", ")}`,
      ]
    );
  });
  ring.on("click", (event) => {
    const part = partAt(d3.pointer(event));
    if (part) choose(strongestOf(part.members, 1)[0]);
  });
  const text = `The ${parts.length} largest of ${whole(all.length)} ${noun}s`;
  figure.finish(2 * (radius + margin), [parts.length < all.length && { text }]);
}

/** `choose` gets the strongest variable of a module that is clicked. */
export function showModules(section, model, choose) {
  const parts = model.parts.filter((part) => !part.alone);
  if (parts.length < 2) return;
  const { noun, nodes } = model;
  const figure = addFigure(section, "modules", `The ${noun}s`);
  const between = countEdges(model);
  figure.show(() => drawRing(figure, model, parts, between, choose));
  figure.caption.text(
    sentences(
      `${whole(nodes.length)} variables are too many to draw.`,
      `A circle is a ${noun}, named for its strongest variable, with an area that shows its size. A line's width shows the number of edges between two.`,
    ),
  );
  addHint(figure.caption, "Click one to see its strongest variable.");
}
