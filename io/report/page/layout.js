// Where the nodes go. Nothing here depends on the clock, the window or the fonts, and d3-force has
// its own seeded generator, so the layout is the same on every load.
import { clearLinks } from "./clearance.js";
import * as d3 from "./d3.js";
import { byPair, isUnsure } from "./model.js";

// A step costs O(p log p + links). These bound the time for any network.
const NODE_STEPS = 150_000;
const LINKS_PER_NODE = 2;
const MOST_ON_RING = 20;
// Between a node's rim and the middle of a link that passes it.
const LINK_GAP = 4;

/** One link for each pair, the strongest first, with weights up to 1. */
function springs(nodes, links) {
  const count = nodes.length;
  // Sure links within a part pull hardest, so that the picture shows what is known.
  const force = (link) =>
    Math.abs(link.value) *
    (isUnsure(link) ? 0.25 : 1) *
    (nodes[link.a].part === nodes[link.b].part ? 1 : 0.2);
  const pairs = d3.groups(links, ({ a, b }) => Math.min(a, b) * count + Math.max(a, b));
  const weighted = pairs.map(([, same]) => ({
    source: same[0].a,
    target: same[0].b,
    weight: d3.max(same, force) + 0.001,
  }));
  const sorted = d3.sort(weighted, (link) => -link.weight);
  // A node keeps its strongest link even past the bound, so that it stays by a neighbour.
  const held = new Set();
  return sorted
    .filter(({ source, target }, rank) => {
      const needed = rank < LINKS_PER_NODE * count + 20 || !held.has(source) || !held.has(target);
      held.add(source).add(target);
      return needed;
    })
    .map((link) => ({ ...link, weight: link.weight / sorted[0].weight }));
}

/** The linked nodes, depth first along the strongest links, each with its degree. */
function walk(count, links) {
  const neighbours = d3.range(count).map(() => []);
  for (const { source, target } of links.toReversed()) {
    neighbours[source].push(target);
    neighbours[target].push(source);
  }
  const linked = d3.range(count).filter((id) => neighbours[id].length > 0);
  const stack = d3.sort(linked, (id) => -neighbours[id].length);
  const seen = new Set();
  while (stack.length > 0) {
    const id = stack.pop();
    if (!seen.has(id)) stack.push(...neighbours[id]);
    seen.add(id);
  }
  return [...seen].map((id) => ({ id, degree: neighbours[id].length }));
}

/** The point at a step along Hilbert's curve. Starting on it keeps chains and blocks untangled. */
function hilbert(step, side) {
  let [x, y] = [0, 0];
  for (let size = 1; size < side; size *= 2, step >>= 2) {
    const right = 1 & (step >> 1);
    const up = 1 & (step ^ right);
    if (!up) [x, y] = right ? [size - 1 - y, size - 1 - x] : [y, x];
    [x, y] = [x + size * right, y + size * up];
  }
  return [x, y];
}

/** Positions of the nodes that have links, in no particular units. */
function relax(count, pulls) {
  const points = walk(count, pulls);
  const side = 2 ** Math.ceil(Math.log2(points.length + 1) / 2);
  const scale = (32 * Math.sqrt(points.length)) / side;
  points.forEach((point, rank) => {
    const [x, y] = hilbert(Math.floor((rank * side * side) / points.length), side);
    Object.assign(point, { x: scale * (x - side / 2), y: scale * (y - side / 2) });
  });
  const steps = Math.min(500, Math.ceil(NODE_STEPS / Math.max(points.length, 1)));
  const pull = d3
    .forceLink(pulls)
    .id((point) => point.id)
    .distance(({ weight }) => 45 - 25 * weight)
    .strength(
      ({ source, target, weight }) =>
        (0.05 + 1.2 * weight) / Math.min(source.degree, target.degree) ** 0.75,
    );
  d3.forceSimulation(points)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / steps))
    .force("pull", pull)
    .force("push", d3.forceManyBody().strength(-70).theta(1))
    .force("x", d3.forceX().strength(0.05))
    .force("y", d3.forceY().strength(0.06))
    .tick(steps);
  return points;
}

/** An order around a ring that keeps each part together, and moves nodes while links shorten. */
function ringOrder({ parts, nodes }, pulls) {
  const cost = (runs) => {
    const order = runs.flat();
    return d3.sum(pulls, ({ source, target, weight }) => {
      const steps = Math.abs(order.indexOf(source) - order.indexOf(target));
      return (0.3 + weight) * Math.min(steps, nodes.length - steps);
    });
  };
  let runs = parts.map((part) => part.members.map((node) => node.index));
  for (let before = Infinity; cost(runs) < before;) {
    before = cost(runs);
    for (const node of nodes) {
      const run = parts.indexOf(node.part);
      const rest = runs[run].filter((id) => id !== node.index);
      const moves = runs[run].map((_, at) => runs.with(run, rest.toSpliced(at, 0, node.index)));
      runs = d3.least([runs, ...moves], cost);
    }
  }
  return runs.flat();
}

/**
 * The layout that all panels share. A few nodes with many links go on a `ring`, where no link passes
 * behind a node or a name. Otherwise the `points` of the linked nodes come from forces.
 */
export function arrange(model) {
  const p = model.nodes.length;
  const pulls = springs(model.nodes, [...model.edges, ...model.differences]);
  const crowded =
    pulls.length > 1.5 * p || (model.groups.length > 0 && !model.alike) || pulls.length === 0;
  return p <= MOST_ON_RING && crowded
    ? { ring: ringOrder(model, pulls) }
    : { points: relax(p, pulls) };
}

/** Stretches the points over a box, and eases apart those that would hide each other's names. */
function spread(arranged, [left, top, right, bottom]) {
  const points = arranged.map(({ id, x, y }) => ({ id, x, y }));
  const stretch = (axis, range) => {
    const extent = d3.extent(points, (point) => point[axis]);
    const scale = d3.scaleLinear(extent, range);
    for (const point of points) point[axis] = scale(point[axis]);
  };
  // Forces make a disc. Pushing it towards a square puts the panel's corners to use.
  for (const point of points.length > 20 ? points : []) {
    const reach = Math.hypot(point.x, point.y) / Math.max(Math.abs(point.x), Math.abs(point.y));
    point.x *= reach ** 0.7;
    point.y *= reach ** 0.7;
  }
  const room = Math.sqrt(((right - left) * (bottom - top)) / points.length);
  const collide = d3.forceCollide((points.length > 300 ? 0.2 : 0.4) * room);
  const simulation = d3.forceSimulation(points).stop().force("collide", collide);
  for (let round = 0; round < 8; round++) {
    if (round > 0) simulation.tick(4);
    stretch("x", [left, right]);
    stretch("y", [top, bottom]);
  }
  return points;
}

function placeOnRing(ring, width, height) {
  const rx = Math.min(0.245 * width, 0.55 * height);
  const ry = Math.min(height / 2 - 32, 1.25 * rx);
  const points = [];
  ring.forEach((id, rank) => {
    const angle = (2 * Math.PI * rank) / ring.length;
    points[id] = [width / 2 + rx * Math.sin(angle), height / 2 - ry * Math.cos(angle)];
  });
  // A link between a node's two neighbours passes it at this distance, or further.
  const clearance = Math.min(rx, ry) * (1 - Math.cos((2 * Math.PI) / Math.max(ring.length, 4)));
  return { points, clearance };
}

/** A list of nodes in columns, which packs closer than their names need if `height` is short. */
function shelve(loose, width, height) {
  const columns = Math.max(
    Math.floor(width / 150),
    Math.ceil(loose.length / Math.floor(height / 19)),
  );
  const packed = Math.ceil(Math.sqrt((loose.length * width) / height));
  // Columns too narrow for names give way to an even grid.
  const count = width / columns < 100 ? packed : columns;
  const rows = Math.ceil(loose.length / count);
  const cell = { width: (width - 24) / count, height: Math.min(21, height / rows) };
  return { rows, count, cell, height: rows * cell.height };
}

export const nodeRadius = (room, clearance) =>
  Math.max(2, Math.min(9, room / 13, Math.max(4, clearance - 2)));

/** Nodes with no link are listed at the bottom, on a `shelf` of cells below its `top`. */
function placeFreely(
  { layout: { points: arranged }, order, edges, differences },
  width,
  height,
  room,
) {
  const linked = new Set(arranged.map((point) => point.id));
  const loose = order.filter((node) => !linked.has(node.index));
  const points = [];
  let shelf = null;
  if (loose.length > 0) {
    const share = linked.size > 0 ? Math.min(0.3, 0.05 + loose.length / order.length) : 0.92;
    const list = shelve(loose, width, share * height);
    const top = linked.size > 0 ? height - list.height - 16 : 0;
    loose.forEach((node, rank) => {
      const [column, row] = [rank % list.count, Math.floor(rank / list.count)];
      points[node.index] = [
        18 + column * list.cell.width,
        top + 8 + (row + 0.5) * list.cell.height,
      ];
    });
    shelf = { top, cell: list.cell, ids: new Set(loose.map((node) => node.index)) };
  }
  const bottom = shelf?.top ?? height;
  // A handful of nodes looks lost at the corners of a wide panel.
  const span = Math.min(width - 112, 150 + 150 * Math.sqrt(linked.size));
  const inset = linked.size > 100 ? 22 : linked.size > 4 ? 32 : bottom / 4;
  const box = [(width - span) / 2, inset, (width + span) / 2, bottom - inset];
  for (const { id, x, y } of spread(arranged, box)) points[id] = [x, y];
  const links = byPair([...edges, ...differences]).map(([{ a, b }]) => [a, b]);
  clearLinks(points, links, nodeRadius(room, Infinity) + LINK_GAP, box);
  return { points, shelf };
}

/** Every node's position in a panel, and the `room` that a typical one has. */
export function place(model, width, height) {
  const { layout, order } = model;
  const room = Math.sqrt((width * height) / order.length);
  const placed = layout.ring
    ? placeOnRing(layout.ring, width, height)
    : placeFreely(model, width, height, room);
  return { ...placed, room };
}
