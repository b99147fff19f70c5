// Names beside nodes. A name stands right by its node only where no other node could claim it;
// otherwise a little way off, with a leader line. One that fits nowhere waits for a zoom.
import { distanceToSegment } from "./chart.js";
import * as d3 from "./d3.js";
import { textHeight } from "./font.js";

const CLEARANCE = 9;
const LEADER_LENGTHS = [13, 26];
const SHARES_ALONG = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.12, 0.88];

const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

const free = (box, obstacles) => !obstacles.some((other) => overlap(box, other));

const inside = ({ x, y, w, h }, width, height) => x > 1 && y > 1 && x + w < width && y + h < height;

const grown = ({ x, y, w = 0, h = 0 }, by) => ({
  x: x - by,
  y: y - by,
  w: w + 2 * by,
  h: h + 2 * by,
});

/** Eight boxes that touch a circle around a node, those away from its links first. */
function placesAround({ at, width: w, pull }, distance, h) {
  const directions = d3
    .range(8)
    .map((step) => [Math.sin((step * Math.PI) / 4), Math.cos((step * Math.PI) / 4)]);
  return d3
    .sort(directions, ([dx, dy]) => dx * pull[0] + dy * pull[1])
    .map(([dx, dy]) => {
      const anchor = [at[0] + distance * dx, at[1] + distance * dy];
      const [x, y] = [
        anchor[0] + (w * (Math.round(dx) - 1)) / 2,
        anchor[1] + (h * (Math.round(dy) - 1)) / 2,
      ];
      return { x, y, w, h, anchor };
    });
}

/**
 * Greedy placement, in O(p) for each name.
 * @param {{at: number[], width: number, pull: number[], urgent: boolean}[]} wanted most wanted
 *   first; an urgent name may cover nodes
 * @param {number[][]} points all nodes in view
 * @returns boxes, each with its `label`, and the `leader`'s two ends if it has one
 */
export function placeLabels(wanted, points, { width, height, radius, size }) {
  const placed = [];
  const taken = [];

  function place(label, distance, clearance) {
    const reach = grown({ x: label.at[0], y: label.at[1] }, label.width + distance + 30);
    const others = points
      .filter((point) => point !== label.at)
      .map(([x, y]) => grown({ x, y }, radius))
      .filter((node) => overlap(node, reach));
    for (const box of placesAround(label, radius + distance, textHeight(size))) {
      const along = (share) =>
        label.at.map((from, axis) => from + share * (box.anchor[axis] - from));
      const leader = distance > 2 && [along(radius / (radius + distance)), box.anchor];
      const [x, y] = along((radius + distance / 2) / (radius + distance));
      const stem = leader ? [grown({ x, y }, distance / 5)] : [];
      const clear =
        clearance < 0 || [grown(box, clearance), ...stem].every((part) => free(part, others));
      if (
        inside(box, width, height) &&
        clear &&
        [box, ...stem].every((part) => free(part, taken))
      ) {
        taken.push(box, ...stem);
        return placed.push({ ...box, label, leader });
      }
    }
    return false;
  }

  for (const label of wanted) {
    if (place(label, 2, CLEARANCE)) continue;
    if (LEADER_LENGTHS.some((length) => place(label, length, 2))) continue;
    if (label.urgent) place(label, LEADER_LENGTHS[0], -1);
  }
  return placed;
}

/**
 * Puts each label on its link, as near to the middle as is free of nodes and of other boxes,
 * and if it can be, of other links.
 * @param {{ends: number[][], width: number}[]} wanted most wanted first
 * @returns boxes, each with its `label`
 */
export function placeAlong(wanted, points, boxes, { width, height, radius, size }) {
  const taken = [...boxes, ...points.map(([x, y]) => grown({ x, y }, radius))];
  return wanted.flatMap((label) => {
    const [[ax, ay], [bx, by]] = label.ends;
    const [w, h] = [label.width, textHeight(size)];
    const boxAt = ([x, y]) => ({ x: x - w / 2, y: y - h / 2, w, h });
    const places = SHARES_ALONG.map((share) => [
      ax + share * (bx - ax),
      ay + share * (by - ay),
    ]).filter((at) => inside(boxAt(at), width, height) && free(boxAt(at), taken));
    const isAlone = (at) =>
      wanted.every((other) => other === label || distanceToSegment(at, ...other.ends) > size);
    if (places.length === 0) return [];
    const box = boxAt(places.find(isAlone) ?? places[0]);
    taken.push(box);
    return [{ ...box, label }];
  });
}
