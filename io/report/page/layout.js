// Where the nodes go. Nothing here depends on the clock, the window or the fonts, and d3-force has
// its own seeded generator, so the layout is the same on every load.

// A step costs O(p log p + links). These bound the time for any network.
const NODE_STEPS = 150_000;
const LINKS_PER_NODE = 5;

/** One link for each pair, the strongest first, with weights up to 1. */
function springs(count, links) {
  const pairs = d3.groups(links, ({ a, b }) => Math.min(a, b) * count + Math.max(a, b));
  const weighted = pairs.map(([, same]) => ({
    source: same[0].a,
    target: same[0].b,
    weight: d3.max(same, (link) => Math.abs(link.value)) + 0.001,
  }));
  const sorted = d3.sort(weighted, (link) => -link.weight);
  // A node keeps its strongest link even past the bound, so that it stays by a neighbour.
  const held = new Set();
  return sorted
    .filter(({ source, target }, rank) => {
      const needed = rank < LINKS_PER_NODE * count || !held.has(source) || !held.has(target);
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
export function arrange(count, links) {
  const pulls = springs(count, links);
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
        (0.15 + 0.85 * weight) / Math.min(source.degree, target.degree) ** 0.75,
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

/** Stretches the points over a box, and eases apart those that would hide each other's names. */
function spread(arranged, [left, top, right, bottom]) {
  const points = arranged.map(({ id, x, y }) => ({ id, x, y }));
  const stretch = (axis, range) => {
    const extent = d3.extent(points, (point) => point[axis]);
    const scale = d3.scaleLinear(extent, range);
    for (const point of points) point[axis] = scale(point[axis]);
  };
  const room = Math.sqrt(((right - left) * (bottom - top)) / points.length);
  const collide = d3.forceCollide((points.length > 300 ? 0.2 : 0.3) * room);
  const simulation = d3.forceSimulation(points).stop().force("collide", collide);
  for (let round = 0; round < 5; round++) {
    if (round > 0) simulation.tick(4);
    stretch("x", [left, right]);
    stretch("y", [top, bottom]);
  }
  return points;
}

/**
 * Every node's position in a panel. Those with no link stand in rows at the bottom, below `shelf`.
 * @returns {{points: number[][], shelf: ?number, room: number}} `room` is a typical node's share
 */
export function place(arranged, order, width, height) {
  const linked = new Set(arranged.map((point) => point.id));
  const loose = order.filter((node) => !linked.has(node.index));
  const most =
    linked.size > 0 ? height * Math.min(0.3, loose.length / order.length + 0.05) : height;
  const columns = Math.min(
    loose.length,
    Math.max(Math.floor(width / 125), Math.ceil(Math.sqrt((loose.length * width) / most))),
  );
  const rows = loose.length > 0 ? Math.ceil(loose.length / columns) : 0;
  const pitch = linked.size > 0 ? Math.min(34, most / rows) : height / (rows + 1);
  const shelf = linked.size > 0 && rows > 0 ? height - pitch * (rows + 1) - 4 : null;

  const points = [];
  loose.forEach((node, rank) => {
    const [column, row] = [rank % columns, Math.floor(rank / columns)];
    points[node.index] = [
      12 + ((column + 0.5) * (width - 24)) / columns,
      height - pitch * (rows - row) + (shelf ? 4 : 0),
    ];
  });
  const bottom = shelf ?? height;
  // A handful of nodes looks lost at the corners of a wide panel.
  const margin = Math.max(
    linked.size > 100 ? 30 : 56,
    (width - 150 * Math.sqrt(linked.size) - 150) / 2,
  );
  const inset = linked.size > 100 ? 18 : linked.size > 4 ? 32 : bottom / 4;
  for (const { id, x, y } of spread(arranged, [margin, inset, width - margin, bottom - inset])) {
    points[id] = [x, y];
  }
  return { points, shelf, room: Math.sqrt((width * height) / order.length) };
}
