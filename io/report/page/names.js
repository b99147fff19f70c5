// Names that are too wide for their place. What is kept of one is what tells it from the others.
import * as d3 from "./d3.js";
import { textWidth } from "./font.js";

const intoWords = (name) => name.match(/(\p{L}+|\p{N}+|.)[^\p{L}\p{N}]*/gsu) ?? [];
const intoLetters = (name) => [...name];

/** The places of a name's pieces, by their distance from one at which another name departs. */
function mostTellingFirst(pieces, others) {
  const departure = (other) => pieces.findIndex((piece, at) => piece !== other[at]);
  const forks = new Set(others.map(departure));
  // A name that is the start of another is told from it by its end.
  if (forks.delete(-1)) forks.add(pieces.length - 1);
  const distance = (at) => d3.min(forks, (fork) => Math.abs(at - fork)) ?? at;
  return d3.sort(pieces.keys(), distance);
}

/** The runs of the kept pieces. An empty first or last run stands for an end that was cut. */
function keptRuns(pieces, kept) {
  const runs = [""];
  pieces.forEach((piece, at) => {
    if (kept.has(at)) runs[runs.length - 1] += piece;
    else if (at === 0 || kept.has(at - 1)) runs.push("");
  });
  return runs;
}

function couldStandFor(runs, name) {
  if (!name.startsWith(runs[0])) return false;
  let from = runs[0].length;
  for (const run of runs.slice(1, -1)) {
    const at = name.indexOf(run, from);
    if (at < 0) return false;
    from = at + run.length;
  }
  return name.slice(from).endsWith(runs.at(-1));
}

/** The runs that show the most of a name's pieces, in the order given, that still fit. */
function longestFitting(pieces, order, fits) {
  const runsOf = (count) => keptRuns(pieces, new Set(order.slice(0, count)));
  let [low, high] = [0, pieces.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(runsOf(middle).join("…"))) low = middle;
    else high = middle - 1;
  }
  return runsOf(low);
}

/**
 * Returns `shorten(name, width, size, weight)` for one of `names`. A name that fits stays whole. Any
 * other is cut between words or else between letters, to a label that no other name could have.
 * Where no cut is enough, the label starts with the name's number.
 */
export function shortener(names) {
  const cuts = [intoWords, intoLetters].map((split) => {
    const [pieces, orders] = [names.map(split), []];
    return (index, fits) => {
      orders[index] ??= mostTellingFirst(pieces[index], pieces.toSpliced(index, 1));
      return longestFitting(pieces[index], orders[index], fits);
    };
  });
  return (name, width, ...font) => {
    const fits = (text) => textWidth(text, ...font) <= width;
    if (fits(name)) return name;
    const index = names.indexOf(name);
    const isClear = (runs) => names.every((other) => other === name || !couldStandFor(runs, other));
    for (const cut of cuts) {
      const runs = cut(index, fits);
      const wasteful = cut === cuts[0] && textWidth(runs.join("…"), ...font) < width / 2;
      if (!wasteful && isClear(runs)) return runs.join("…");
    }
    const number = `#${index + 1} `;
    return number + cuts[1](index, (text) => fits(number + text)).join("…");
  };
}
