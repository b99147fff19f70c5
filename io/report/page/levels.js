// The networks beside the one that leads: the lagged effects, and the other level of the subjects.
import { drawArrows } from "./arrows.js";
import { PLAIN_NODE, POSITIVE, signColor } from "./colors.js";
import * as d3 from "./d3.js";
import { describeEdge, explainZero } from "./describe.js";
import { addFigure } from "./figure.js";
import { chance, counted, fixed, level, sentences, span, whole } from "./format.js";
import { arrange } from "./layout.js";
import { dotKey } from "./legend.js";
import { groupsIn, ofGroup } from "./model.js";
import { drawPanels } from "./panels.js";
import { addLookUp, addTable, intervalColumn, numberColumn, wordColumn } from "./table.js";
import { addRemark, addSection } from "./widgets.js";

// Past this many variables or links, only the table is shown.
const MOST_DRAWN = 1500;

/** A model of these rows alone. Its variables may be others than those of the leading network. */
function modelOf(model, rows, figure) {
  const ends = rows.flatMap(({ source, target }) => [source, target]);
  const part = { color: PLAIN_NODE };
  const nodes = [...new Set([...model.nodes.map((node) => node.name), ...ends])].map(
    (name, index) => ({ name, index, part, strength: 0 }),
  );
  const named = d3.index(nodes, (node) => node.name);
  for (const row of rows) {
    const [a, b] = [row.source, row.target].map((name) => named.get(name));
    Object.assign(row, { a: a.index, b: b.index, value: row[figure] });
    for (const node of a === b ? [] : [a, b]) node.strength += Math.abs(row.value);
  }
  const parts = [Object.assign(part, { members: nodes })];
  const own = { ...model, nodes, order: nodes, parts, noun: null, differences: [], links: rows };
  const across = rows.filter(({ a, b }) => a !== b);
  return { ...own, edges: rows, layout: arrange({ ...own, edges: across }) };
}

function addPicture(section, name, title, own, content) {
  if (Math.max(own.nodes.length, own.edges.length) > MOST_DRAWN) return;
  const figure = addFigure(section, name, title);
  const groups = own.groups.length > 0 ? own.groups : groupsIn(own.edges);
  const contents = groups.map((group, index) => {
    const links = ofGroup(own.edges, group);
    return {
      ...content,
      group,
      links,
      title: counted(links.length, content.noun),
      keys: index === 0 ? content.keys : null,
      describeNode: (node) => [node.name, ...(content.describeNode?.(node, links) ?? [])],
    };
  });
  figure.show(() => drawPanels(figure, own, contents, {}));
}

const estimateColumns = (rows, title, key) => [
  wordColumn("Group", "group"),
  numberColumn(title, key, fixed),
  intervalColumn("95% interval", rows, signColor),
  numberColumn("Probability of sign", "probability", chance),
  numberColumn("q-value", "q_value", level),
];

const leftOut = (rows, name) =>
  rows.total > rows.length &&
  `These are the ${whole(rows.length)} largest of ${whole(rows.total)} rows; ${name}.csv has them all.`;

const LAG_ENDS = [wordColumn("Earlier", "source"), wordColumn("Later", "target")];

const ARROWS = {
  noun: "effect",
  drawLinks: drawArrows,
  keys: () => [dotKey("ring: its effect on itself", "#fff", POSITIVE)],
  describeLink: (row) => [
    `${row.source} → ${row.target}`,
    `effect ${fixed(row.effect)}`,
    row.lower != null && `95% interval ${span(row.lower, row.upper)}`,
  ],
  describeNode: ({ index }, links) =>
    links
      .filter(({ a, b }) => a === index && b === index)
      .map(({ effect }) => `effect on itself ${fixed(effect)}`),
};

function showFlows(section, { nodes, groups }) {
  const suffixes = groups.length > 1 ? groups.map((_, index) => `_${index + 1}`) : [""];
  if (nodes[0][`in_strength${suffixes[0]}`] == null) return;
  const rows = suffixes.flatMap((suffix, index) =>
    nodes.map((node) => ({ node, suffix, name: node.name, group: groups[index] })),
  );
  const columns = ["out", "in"].flatMap((way) => {
    const part = ({ node, suffix }, end = "") => node[`${way}_strength${end}${suffix}`];
    return [
      { title: `Strength ${way}`, value: (row) => part(row), text: (row) => fixed(part(row)) },
      {
        title: `95% interval, ${way}`,
        value: (row) => part(row, "_lower"),
        text: (row) => span(part(row, "_lower"), part(row, "_upper")),
      },
    ];
  });
  addLookUp(section, Object.assign(rows, { total: rows.length }), {
    name: "flows",
    file: "nodes",
    title: "Strength out and in",
    columns: [wordColumn("Variable", "name"), wordColumn("Group", "group"), ...columns],
    meaning: "These sum the sizes of a variable's effects on the others, and of theirs on it.",
  });
}

export function showLags(model) {
  const { temporal: rows, temporal_differences: differences, summary } = model;
  if (summary.lags == null) return;
  const section = addSection("lags", "Lagged effects");
  if (rows.length === 0) {
    addRemark(section, "No variable clearly predicts the next row, given the others.");
    return;
  }
  const own = { ...modelOf(model, rows, "effect"), linkTitle: "Lagged effect:" };
  addPicture(section, "lags", "What predicts the next row", own, ARROWS);
  const acrossFirst = d3.sort(
    rows,
    ({ a, b }) => a === b,
    ({ value }) => -Math.abs(value),
  );
  addTable(section, "temporal", "Selected lagged effects", acrossFirst, [
    ...LAG_ENDS,
    ...estimateColumns(rows, "Effect", "effect"),
  ]);
  addRemark(
    section,
    sentences(
      "An arrow runs from a variable to one that it predicts in the next row, given the rest of the earlier row. Its effect is in standard deviations, and need not be a cause.",
      explainZero(rows, "the effect to be exactly absent"),
      leftOut(rows, "temporal"),
    ),
  );
  showFlows(section, model);
  if (differences.length > 0) {
    addTable(section, "temporal-differences", "Lagged effects that differ", differences, [
      ...LAG_ENDS,
      wordColumn("Group A", "group_a"),
      wordColumn("Group B", "group_b"),
      numberColumn("In A", "effect_a", fixed),
      numberColumn("In B", "effect_b", fixed),
      numberColumn("q-value", "q_value", level),
    ]);
  }
}

const MEANINGS = {
  between: "This network is of the subjects' means, with the noise of their rows allowed for.",
  within: "This network is of each row's departure from its subject's mean.",
};

export function showOtherLevel(model) {
  const name = model.summary.level === "between" ? "within" : "between";
  const rows = model[name];
  if (model.summary[`edges_${name}`] == null) return;
  const section = addSection(name, `${name === "within" ? "Within" : "Between"} subjects`);
  if (rows.length === 0) {
    addRemark(section, sentences(MEANINGS[name], "No single edge stands out in it."));
    return;
  }
  const own = modelOf(model, rows, "pcor");
  addPicture(section, name, `The network ${name} subjects`, own, {
    noun: "edge",
    describeLink: (edge) => describeEdge(own, edge),
  });
  addTable(section, name, `Selected edges ${name} subjects`, rows, [
    wordColumn("Variable", "source"),
    wordColumn("With", "target"),
    ...estimateColumns(rows, "Partial correlation", "pcor"),
  ]);
  addRemark(
    section,
    sentences(
      MEANINGS[name],
      explainZero(rows, "the edge to be exactly absent"),
      leftOut(rows, name),
    ),
  );
}
