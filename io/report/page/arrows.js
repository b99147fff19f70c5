// Lagged effects as arrows, from the earlier variable to the later. One on itself is a ring.
import { apart } from "./chart.js";
import { signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { isUnsure } from "./model.js";
import { add } from "./widgets.js";

// Between a node's rim and an arrow's end, and between two arrows that pass each other.
const GAP = 2;

/** The shaft's ends and the head's corners, a little to the right where an arrow comes back. */
function shape(from, to, { width, clear, returns }) {
  const length = apart(from, to) || 1;
  const [dx, dy] = [0, 1].map((axis) => (to[axis] - from[axis]) / length);
  const head = Math.min(7 + 1.6 * width, length / 3);
  const side = returns ? width / 2 + GAP : 0;
  const at = (along, across = 0) => [
    from[0] + along * dx - (side + across) * dy,
    from[1] + along * dy + (side + across) * dx,
  ];
  const neck = length - clear[1] - head;
  return {
    shaft: [at(clear[0]), at(neck)],
    head: [at(length - clear[1]), at(neck, 0.45 * head), at(neck, -0.45 * head)],
  };
}

const through = (points) => `M${points.map((point) => point.map((v) => v.toFixed(1))).join("L")}`;

/** Takes the place of a panel's plain links. */
export function drawArrows(layer, frame, { points, radius }, links) {
  const rings = new Map(
    links.filter(({ a, b }) => a === b).map(({ a, value }) => [a, frame.stroke(value) / 2]),
  );
  const pairs = new Set(links.map(({ a, b }) => `${a} ${b}`));
  const clear = (node) => radius + GAP + (rings.get(node) ?? 0);
  for (const link of d3.sort(links, ({ value }) => Math.abs(value))) {
    const { a, b, value } = link;
    const [stroke, width] = [signColor(value), frame.stroke(value)];
    const group = add(layer, "g", { opacity: isUnsure(link) ? 0.3 : 0.95 });
    if (a === b) {
      // The node covers the inner half. One on the shelf is smaller.
      const [[cx, cy], r] = [points[a], frame.shelf?.ids.has(a) ? Math.min(radius, 5) : radius];
      add(group, "circle", {
        class: "ring",
        cx,
        cy,
        r,
        fill: "none",
        stroke,
        "stroke-width": width,
      });
    } else {
      const returns = pairs.has(`${b} ${a}`);
      const { shaft, head } = shape(points[a], points[b], {
        width,
        clear: [clear(a), clear(b)],
        returns,
      });
      add(group, "path", { d: through(shaft), stroke, "stroke-width": width });
      add(group, "path", { class: "head", d: `${through(head)}Z`, fill: stroke });
    }
  }
}
