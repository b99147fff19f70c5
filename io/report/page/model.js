// The embedded data, as io/report/data.c packs it, turned into what the sections draw.
import { BLOCK_COLORS, PLAIN_NODE } from "./colors.js";
import * as d3 from "./d3.js";
import { shortener } from "./names.js";

/**
 * @typedef {object} Link An edge to draw.
 * @property {number} a The index of one end.
 * @property {number} b The index of the other end.
 * @property {number} value Its signed size.
 */

/** A table's rows as objects, with its `columns`, and the `total` before any rows were left out. */
function unpack(table, texts) {
  const columns = Object.entries(table?.columns ?? {}).map(([name, column]) => [
    name,
    column.codes?.map((code) => texts[code] ?? null) ?? column,
  ]);
  const rows = d3
    .range(columns[0]?.[1].length ?? 0)
    .map((row) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])));
  return Object.assign(rows, { total: table?.total ?? 0, columns: columns.map(([name]) => name) });
}

/**
 * Colours the nodes by block, or by module where those are finer and the blocks were not asked for,
 * and orders them by both.
 */
function partition(nodes, { blocks: asked }) {
  const count = (column) => new Set(nodes.map((node) => node[column])).size;
  const coarse = nodes[0]?.block == null ? undefined : "block";
  const noun = count("module") > count("block") && !(asked && coarse) ? "module" : coarse;
  const parts = d3
    .sort(
      d3.groups(nodes, (node) => node[noun]),
      ([number]) => number,
    )
    .map(([number, members]) => ({ number, members }));
  const colors = [...BLOCK_COLORS];
  for (const part of parts) {
    part.alone = noun && part.members.length === 1;
    part.color = part.alone ? "#fff" : (noun && colors.shift()) || PLAIN_NODE;
    for (const node of part.members) node.part = part;
  }
  const order = d3.sort(
    parts.flatMap((part) => part.members),
    (node) => node.block ?? 0,
  );
  return { noun, parts, order };
}

/** A code such as 1 says nothing as a title, so it gets its column's name: "Class 1". */
function nameGroups({ groups = [], settings }, tables) {
  const isCode = (label) => label.length === 1 || Number.isFinite(Number(label));
  if (groups.length === 0 || !groups.every(isCode)) return groups;
  const name = (label) => `${settings.group} ${label}`;
  for (const row of Object.values(tables).flat()) {
    for (const column of ["group", "group_a", "group_b"]) row[column] &&= name(row[column]);
  }
  return groups.map(name);
}

/** The rows of each pair of variables. */
export const byPair = (rows) => [...d3.group(rows, ({ a, b }) => `${a} ${b}`).values()];

/** One edge for each pair, at its mean over the groups that have it, which are its `rows`. */
const meanEdges = (edges) =>
  byPair(edges).map((rows) => {
    const [{ a, b, status }] = rows;
    const [pcor, probability] = ["pcor", "probability"].map((key) =>
      d3.mean(rows, (row) => row[key]),
    );
    return { a, b, status, pcor, probability, value: pcor, rows };
  });

/** Whether blocks that the options imposed part variables that the data would keep together. */
function isForced(model) {
  const { nodes, settings, summary, comembership } = model;
  const imposed = settings.blocks ?? (summary.command === "blocks" ? settings.delta : null);
  if (imposed == null || !(summary.blocks > 1)) return false;
  const parted = (one, other) =>
    one.block !== other.block &&
    (!comembership || sharedBlock(model, one.index, other.index) > 0.5);
  return nodes.some((one) => nodes.some((other) => parted(one, other)));
}

/** The kind of result, on which the words and the pictures depend. */
function classify(model) {
  const { summary, settings, edges } = model;
  const compared = summary.differences != null && !settings.moderator;
  const joint = compared && settings.method === "joint";
  const alike = compared && summary.differences === 0;
  const byEnvelope = settings.rule != null || settings.select != null || (compared && !joint);
  const early = summary.hidden == null;
  const mode =
    summary.command === "blocks" &&
    (settings.delta != null || settings.within > 0 || settings.prior === "fiedler");
  return {
    // A result of 0.1.0, whose methods were others.
    early,
    // There are too many variables to draw, and the page has all figures only for the `central`.
    large: model.central.length > 0,
    compared,
    joint,
    alike,
    forced: isForced(model),
    // The edges are the pairs supported at --fdr, and not those of the sparse estimate.
    atFdr: !early && !byEnvelope && !mode,
    // The edges as the pictures show them at first.
    links: alike ? meanEdges(edges) : edges,
  };
}

export function readModel(data) {
  const tables = Object.fromEntries(
    Object.entries(data.tables).map(([name, table]) => [name, unpack(table, data.texts)]),
  );
  const { nodes, edges, differences, ranking, delta_path: deltaPath } = tables;
  nodes.forEach((node, index) => (node.index = index));
  const named = new Map(nodes.map((node) => [node.name, node]));
  for (const row of tables.central) Object.assign(named.get(row.name), row);
  for (const row of [edges, differences, deltaPath, tables.contrasts, tables.undecided].flat()) {
    const [a, b] = [row.source, row.target].map((name) => named.get(name)?.index);
    Object.assign(row, { a, b, value: row.pcor ?? row.pcor_a - row.pcor_b });
  }
  for (const row of ranking) Object.assign(row, { a: row.source, b: row.target, value: row.pcor });

  const { summary } = data;
  const settings = Object.entries(summary.settings).map(([name, value]) => [
    name.replaceAll("-", "_"),
    value,
  ]);
  const { defaults, methods, comembership, evidence } = data;
  const groups = nameGroups(summary, tables);
  const model = {
    ...tables,
    ...partition(nodes, summary.settings),
    deltaPath,
    summary,
    defaults,
    methods,
    // `blocks` selects edges by these two, which it has no options for.
    settings: { envelope: defaults.envelope, fdr: defaults.fdr, ...Object.fromEntries(settings) },
    groups,
    comembership,
    evidence,
    named,
    shortName: shortener(nodes.map((node) => node.name)),
    shortGroup: shortener(groups),
  };
  return { ...model, ...classify(model) };
}

export const SURE = 0.9;

/** An edge whose sign, or presence, the data leave in doubt. */
export const isUnsure = (link) => link.probability != null && link.probability < SURE;

/** The rows of one group; all of them where the table has no groups. */
export const ofGroup = (rows, group) =>
  rows.filter((row) => row.group == null || row.group === group);

/** The groups that a table has rows for, or one undefined group. */
export const groupsIn = (rows) => [...new Set(rows.map((row) => row.group))];

/** A pair's place in the texts that have a letter for each. */
export const pairIndex = (i, j) => (i < j ? (j * (j - 1)) / 2 + i : (i * (i - 1)) / 2 + j);

/** The probability, to the nearest 0.05, that two variables share a block. */
export function sharedBlock(model, i, j) {
  if (i === j) return 1;
  return (model.comembership.charCodeAt(pairIndex(i, j)) - "a".charCodeAt(0)) / 20;
}

export const isSurelyOneBlock = ({ comembership = "" }) => /^[tu]+$/.test(comembership);

export const joinsBlocks = ({ nodes }, { a, b }) => nodes[a].block !== nodes[b].block;
