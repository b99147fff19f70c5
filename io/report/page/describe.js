// The lines of the tooltips that several figures share, and words that several sections need.
import * as d3 from "./d3.js";
import { chance, counted, fixed, level, sentences, span, whole } from "./format.js";

const MOST_LINES = 8;

export const pairName = ({ nodes }, { a, b }) => `${nodes[a].name} — ${nodes[b].name}`;

/** A line for each of the first rows, and one that counts the rest and says where they are. */
export const firstLines = (rows, describe, section) => [
  ...rows.slice(0, MOST_LINES).map(describe),
  rows.length > MOST_LINES && `${rows.length - MOST_LINES} more, in the table under ${section}`,
];

/** Whether an interval, as printed, ends at zero or crosses it. */
const reachesZero = ({ lower, upper }) => lower != null && lower < 0.0005 && upper > -0.0005;

const endsAtZero = ({ lower, upper }) => lower === 0 || upper === 0;

export const zeroLine = (rows) =>
  rows.some(reachesZero) && "An interval that reaches 0.000 is no failed test: see the table.";

/** Why a row can be reported though its interval holds zero. `zero` says what zero would mean. */
export const explainZero = (rows, zero) =>
  sentences(
    rows.some(reachesZero) &&
      "An interval that reaches 0.000 is no failed test: it excludes zero only at 97.5% certainty, and a row can be reported with less.",
    rows.some(endsAtZero) &&
      `One that ends at exactly 0.000 has no value of the other sign: the model allows ${zero}, and gives that one value a probability over 2.5%.`,
  );

const describeEstimate = (edge) => [
  `partial correlation ${fixed(edge.pcor)}`,
  edge.lower != null && `95% interval ${span(edge.lower, edge.upper)}`,
  edge.posterior_pcor != null &&
    edge.posterior_pcor !== edge.pcor &&
    `posterior mean ${fixed(edge.posterior_pcor)}`,
  edge.probability != null && `probability of this sign ${chance(edge.probability)}`,
  edge.q_value != null && `q-value ${level(edge.q_value)}`,
];

const describeMean = ({ pcor, rows }) => [
  `mean partial correlation ${fixed(pcor)}`,
  ...firstLines(
    rows,
    (row) => `${fixed(row.pcor)} in ${row.group}; 95% interval ${span(row.lower, row.upper)}`,
    "Edges",
  ),
];

const mapLine = ({ known, maps }) => known != null && (maps ? `known from: ${maps}` : "in no map");

export const describeEdge = (model, edge) => [
  pairName(model, edge),
  ...(edge.rows ? describeMean(edge) : describeEstimate(edge)),
  edge.status &&
    `${model.settings.moderator ? `along ${model.settings.moderator}` : "between groups"}: ${edge.status}`,
  mapLine(edge.rows?.[0] ?? edge),
  zeroLine(edge.rows ?? [edge]),
];

export function describeNode(model, node, links) {
  const degree = links.filter(({ a, b }) => a === node.index || b === node.index).length;
  return [
    node.name,
    `${counted(degree, "edge")} drawn`,
    node.kind !== "continuous" && node.kind,
    model.noun && `${model.noun} ${node.part.number}`,
    node.layer && `layer ${node.layer}`,
    node.community && `community ${node.community}`,
  ];
}

/** Such as "partly given 2 hidden factors". */
export const givenFactors = ({ hidden, hidden_removed: removed }) =>
  `${removed < 1 ? "partly " : ""}given ${counted(hidden, "hidden factor")}`;

/** How many variables there are of each kind, such as "3 ordinal"; nothing if all are continuous. */
export const kindCounts = ({ nodes }) =>
  nodes.some(({ kind }) => kind != null && kind !== "continuous")
    ? d3
        .groups(nodes, (node) => node.kind)
        .map(([kind, members]) => `${whole(members.length)} ${kind}`)
    : [];
