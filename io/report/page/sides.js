// Which side of a comparison has the stronger edge. The sign of the difference does not say, since
// an edge of −0.45 is lower than none.
import { INK, STRONGER_A, STRONGER_B } from "./colors.js";

// Both sides must have a partial correlation of this size for their signs to count as opposite.
const LEAST_OPPOSITE = 0.1;

export const SIDE_COLORS = { a: STRONGER_A, b: STRONGER_B, opposite: INK };

export function strongerSide({ pcor_a: a, pcor_b: b }) {
  if (a * b < 0 && Math.min(Math.abs(a), Math.abs(b)) >= LEAST_OPPOSITE) return "opposite";
  return Math.abs(a) >= Math.abs(b) ? "a" : "b";
}

export const strongerName = (row) => row[`group_${strongerSide(row)}`] ?? "opposite signs";
