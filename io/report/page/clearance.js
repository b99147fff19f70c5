// Moves nodes off the links that pass through them, since such a link reads as two.
import { apart, distanceToSegment } from "./chart.js";
import * as d3 from "./d3.js";

// A round costs O(nodes × links). A network past this has no room to be cleared anyway.
const MOST_WORK = 100_000;
const ROUNDS = 8;
const DIRECTIONS = 12;
// In clearances.
const STEPS = [0.6, 1.3, 2.5, 4];
const NODE_GAP = 2.2;

/**
 * Changes `points`, by index, so that the nodes of the `links` keep `clearance` from all links but
 * their own, as far as short moves within the box can do it.
 */
export function clearLinks(points, links, clearance, [left, top, right, bottom]) {
  const ids = [...new Set(links.flat())];
  if (ids.length * links.length > MOST_WORK) return;
  const shortfall = (distance, needed) => (distance < needed ? 1 + needed - distance : 0);

  function crowding(id, at) {
    let sum = 0;
    const others = ids.filter((other) => other !== id);
    for (const other of others) sum += shortfall(apart(at, points[other]), NODE_GAP * clearance);
    for (const [a, b] of links) {
      if (a !== id && b !== id) {
        sum += shortfall(distanceToSegment(at, points[a], points[b]), clearance);
        continue;
      }
      const end = a + b - id;
      for (const other of others) {
        if (other !== end)
          sum += shortfall(distanceToSegment(points[other], at, points[end]), clearance);
      }
    }
    return sum;
  }

  function move(id, round) {
    const [x, y] = points[id];
    let least = crowding(id, points[id]);
    for (const step of STEPS) {
      for (let turn = 0; turn < DIRECTIONS && least > 0; turn++) {
        const angle = (2 * Math.PI * (turn + round / ROUNDS)) / DIRECTIONS;
        const at = [x + step * clearance * Math.sin(angle), y + step * clearance * Math.cos(angle)];
        const inside = at[0] >= left && at[0] <= right && at[1] >= top && at[1] <= bottom;
        const cost = inside ? crowding(id, at) : Infinity;
        if (cost < least) [least, points[id]] = [cost, at];
      }
    }
  }

  for (const round of d3.range(ROUNDS)) for (const id of ids) move(id, round);
}
