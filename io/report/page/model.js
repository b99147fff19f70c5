// The embedded data, as io/report/data.c packs it, turned into what the sections draw.
import { BLOCK_COLORS, PLAIN_NODE } from "./colors.js";
import * as d3 from "./d3.js";

/**
 * @typedef {object} Link An edge to draw.
 * @property {number} a The index of one end.
 * @property {number} b The index of the other end.
 * @property {number} value Its signed size.
 */

/** A table's rows as objects, with `total`, the count before any were left out. */
function unpack(table, texts) {
  const columns = Object.entries(table?.columns ?? {}).map(([name, column]) => [
    name,
    column.codes?.map((code) => texts[code] ?? null) ?? column,
  ]);
  const rows = d3
    .range(columns[0]?.[1].length ?? 0)
    .map((row) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])));
  return Object.assign(rows, { total: table?.total ?? 0 });
}

/** Colours the nodes by block, or by module where there are modules, and orders them by it. */
function partition(nodes) {
  const noun = ["module", "block"].find((column) => nodes[0]?.[column] != null);
  const parts = d3
    .sort(
      d3.groups(nodes, (node) => node[noun]),
      ([number]) => number,
    )
    .map(([number, members]) => ({ number, members }));
  const colors = [...BLOCK_COLORS];
  for (const part of parts) {
    const alone = noun && part.members.length === 1;
    part.color = alone ? "#fff" : (noun && colors.shift()) || PLAIN_NODE;
    for (const node of part.members) node.part = part;
  }
  return { noun, parts, order: parts.flatMap((part) => part.members) };
}

/** A code such as 1 says nothing as a title, so it gets its column's name: "Class 1". */
function nameGroups({ groups = [], settings }, tables) {
  if (!groups.every((label) => label.length === 1 || Number.isFinite(Number(label)))) return groups;
  const name = (label) => `${settings.group} ${label}`;
  for (const row of Object.values(tables).flat()) {
    for (const column of ["group", "group_a", "group_b"]) row[column] &&= name(row[column]);
  }
  return groups.map(name);
}

export function readModel(data) {
  const tables = Object.fromEntries(
    Object.entries(data.tables).map(([name, table]) => [name, unpack(table, data.texts)]),
  );
  const { nodes, edges, differences, ranking, delta_path: deltaPath } = tables;
  nodes.forEach((node, index) => (node.index = index));
  const indexOf = new Map(nodes.map((node) => [node.name, node.index]));
  for (const row of [...edges, ...differences, ...deltaPath]) {
    const value = row.pcor ?? row.pcor_a - row.pcor_b;
    Object.assign(row, { a: indexOf.get(row.source), b: indexOf.get(row.target), value });
  }
  for (const row of ranking) Object.assign(row, { a: row.source, b: row.target, value: row.pcor });

  const { summary } = data;
  const settings = Object.entries(summary.settings).map(([name, value]) => [
    name.replaceAll("-", "_"),
    value,
  ]);
  return {
    ...tables,
    ...partition(nodes),
    deltaPath,
    summary,
    settings: { ...data.defaults, ...Object.fromEntries(settings) },
    groups: nameGroups(summary, tables),
    compared: summary.differences != null,
    comembership: data.comembership,
  };
}

export const SURE = 0.9;

/** An edge that the fit needs, though the data leave its sign, or its presence, in doubt. */
export const isUnsure = (link) => link.probability != null && link.probability < SURE;

/** The rows of one group; all of them where the table has no groups. */
export const ofGroup = (rows, group) =>
  rows.filter((row) => row.group == null || row.group === group);

/** The groups that a table has rows for, or one undefined group. */
export const groupsIn = (rows) => [...new Set(rows.map((row) => row.group))];

/** The probability, to the nearest 0.05, that two variables share a block. */
export function sharedBlock(model, i, j) {
  if (i === j) return 1;
  const [low, high] = i < j ? [i, j] : [j, i];
  return (model.comembership.charCodeAt((high * (high - 1)) / 2 + low) - "a".charCodeAt(0)) / 20;
}

export const isSurelyOneBlock = ({ comembership = "" }) => /^[tu]+$/.test(comembership);
