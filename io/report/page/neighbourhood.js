// The part of a model that lies around one variable, or around the differences, as a model of its own.
import * as d3 from "./d3.js";
import { arrange } from "./layout.js";
import { shortener } from "./names.js";
import { bothWays } from "./nodes.js";

export const MOST_NEIGHBOURS = 60;

/** The variable's index, those of its neighbours and those of theirs, by the strongest links. */
function reach({ links: edges, differences }, centre) {
  const links = [...edges, ...differences];
  const found = new Set([centre.index]);
  for (let step = 0; step < 2; step++) {
    const touching = links.filter(({ a, b }) => found.has(a) || found.has(b));
    const ends = d3
      .sort(touching, (link) => -Math.abs(link.value))
      .flatMap(({ a, b }) => bothWays(a, b))
      .filter(([from]) => found.has(from));
    for (const [, to] of ends) if (found.size < MOST_NEIGHBOURS) found.add(to);
  }
  return [...found];
}

/** The model of these variables alone. It keeps the `whole` one. */
function restrict(model, indices) {
  const place = new Map(indices.map((index, at) => [index, at]));
  const within = (rows) => {
    const kept = rows
      .filter(({ a, b }) => place.has(a) && place.has(b))
      .map((row) => ({ ...row, a: place.get(row.a), b: place.get(row.b) }));
    return Object.assign(kept, { total: kept.length });
  };
  const nodes = indices.map((index, at) => ({ ...model.nodes[index], index: at }));
  const parts = d3
    .groups(nodes, (node) => node.part)
    .map(([part, members]) => ({ ...part, members }));
  for (const part of parts) for (const node of part.members) node.part = part;
  const near = {
    ...model,
    whole: model,
    nodes,
    parts,
    order: parts.flatMap((part) => part.members),
    edges: within(model.edges),
    links: within(model.links),
    differences: within(model.differences),
    shortName: shortener(nodes.map((node) => node.name)),
  };
  return { ...near, layout: arrange(near) };
}

/** The centre is its first node. */
export const neighbourhood = (model, centre) => restrict(model, reach(model, centre));

export function aroundDifferences(model) {
  const found = new Set();
  for (const { a, b } of d3.sort(model.differences, (row) => -Math.abs(row.value))) {
    if (found.size + 2 <= MOST_NEIGHBOURS) found.add(a).add(b);
  }
  return restrict(model, [...found]);
}
