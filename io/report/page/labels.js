// Names beside nodes. A name that would cover a node or another name is left out until the reader
// zooms in.

const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

const grown = ({ x, y, w, h }, by) => ({ x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by });

/** The places around a node, those that point away from its neighbours first. */
function placesAround({ at: [x, y], width: w, pull }, radius, h) {
  const gap = radius + 1.5;
  const slant = 0.75 * gap + 1;
  const places = [
    { x: x - w / 2, y: y + gap, towards: [0, 1.01] },
    { x: x - w / 2, y: y - gap - h, towards: [0, -1] },
    { x: x + gap, y: y - h / 2, towards: [1, 0] },
    { x: x - gap - w, y: y - h / 2, towards: [-1, 0] },
    { x: x + slant, y: y - slant - h, towards: [0.6, -0.6] },
    { x: x + slant, y: y + slant, towards: [0.6, 0.6] },
    { x: x - slant - w, y: y - slant - h, towards: [-0.6, -0.6] },
    { x: x - slant - w, y: y + slant, towards: [-0.6, 0.6] },
  ];
  return d3
    .sort(places, ({ towards }) => towards[0] * pull[0] + towards[1] * pull[1])
    .map((place) => ({ x: place.x, y: place.y, w, h }));
}

/**
 * Greedy placement, in O(p) for each name.
 * @param {{at: number[], width: number, pull: number[], urgent: boolean}[]} wanted most wanted
 *   first; an urgent name may cover nodes
 * @param {number[][]} points all nodes in view
 */
export function placeLabels(wanted, points, { width, height, radius, size }) {
  const nodes = points.map(([x, y]) => grown({ x, y, w: 0, h: 0 }, radius));
  const placed = [];
  const free = (box, obstacles) => !obstacles.some((other) => overlap(box, other));
  for (const label of wanted) {
    const open = placesAround(label, radius, size + 2).filter(
      (box) =>
        box.x > 1 &&
        box.y > 1 &&
        box.x + box.w < width &&
        box.y + box.h < height &&
        free(box, placed),
    );
    // A name close to another node could be taken for that node's, so a clear place comes first.
    const others = nodes.filter((_, index) => points[index] !== label.at);
    const box =
      open.find((place) => free(grown(place, radius), others)) ??
      open.find((place) => free(place, others)) ??
      (label.urgent && open[0]);
    if (box) placed.push({ ...box, label });
  }
  return placed;
}
