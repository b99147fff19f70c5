// The top of the page: what was found, in plain sentences.
import * as d3 from "./d3.js";
import { kindCounts } from "./describe.js";
import { counted, general, whole } from "./format.js";
import { add, addDisclosure, addSection } from "./widgets.js";

const TITLES = {
  analyze: "Graphical model",
  network: "Network",
  stability: "Stability of a network",
  blocks: "Blocks",
  compare: "Differences in a network",
};
const NOTES_IN_VIEW = 6;

function addSentences(parent, name, texts) {
  const list = add(parent, "ul", { class: name });
  for (const text of texts) {
    const item = list.append("li");
    // The odd parts are options, which must not break at their hyphens.
    text
      .split(/(--[a-z][a-z-]*)/)
      .forEach((part, index) => item.append(index % 2 ? "code" : "span").text(part));
  }
}

function addHeadlines(section, { summary, forced, nodes }) {
  const list = add(section, "dl", { class: "headlines" });
  const headline = (key, title, format) => {
    if (summary[key] == null) return null;
    const item = add(list, "div", { id: `headline-${key}` });
    item.append("dt").text(title);
    item.append("dd").text(format(summary[key]));
    return item;
  };
  /** A variable that stands alone is no block or module to a reader, so those are counted apart. */
  const partHeadline = (key, title, column) => {
    const alone = d3
      .groups(nodes, (node) => node[column])
      .filter(([, members]) => members.length === 1).length;
    const item = headline(key, title, (count) => whole(count - alone));
    if (item && alone > 0)
      add(item, "dd", { class: "rest" }).text(`and ${counted(alone, "single variable")}`);
  };
  if (summary.pairs == null) headline("edges", "Edges", whole);
  headline("pairs", "Edges in any group", whole);
  if (summary.absent > 0) headline("absent", "Absent pairs", whole);
  if (summary.hidden > 0) headline("hidden", "Hidden factors", whole);
  const blocks = summary.blocks_given_hidden ? "Blocks, given the factors" : "Blocks";
  partHeadline("blocks", forced ? "Blocks, forced" : blocks, "block");
  if (summary.modules > 0) partHeadline("modules", "Modules", "module");
  headline("differing_edges", "Edges that differ", whole);
  headline("p_value", "Global p-value", general);
  if (summary.diagnostics) headline("converged", "Converged", (yes) => (yes ? "Yes" : "No"));
}

export function showFindings(model) {
  const { summary, groups, nodes } = model;
  const title = `${TITLES[summary.command] ?? "Result"} of ${counted(nodes.length, "variable")}`;
  document.title = `${title} · Precisio`;
  const header = d3.select("header");
  header.append("h1").text(title);
  const facts = [
    summary.n > 0 && counted(summary.n, "row"),
    summary.subjects > 0 && counted(summary.subjects, "subject"),
    kindCounts(model).join(", "),
    groups.length > 0 && counted(groups.length, "group"),
    `precisio ${summary.command}, version ${summary.version}`,
  ];
  header.append("p").text(facts.filter(Boolean).join(" · "));

  const section = addSection("findings", "Findings");
  if (!summary.converged) {
    add(section, "p", { class: "warning", role: "alert" }).text(
      "This run did not converge. Everything on this page is provisional.",
    );
  }
  addHeadlines(section, model);
  addSentences(section, "findings", summary.findings);
  const { notes } = summary;
  if (notes.length === 0) return;
  section.append("h3").text("Notes on the data and the run");
  addSentences(section, "notes", notes.slice(0, NOTES_IN_VIEW));
  if (notes.length > NOTES_IN_VIEW) {
    const rest = notes.slice(NOTES_IN_VIEW);
    addSentences(addDisclosure(section, counted(rest.length, "more note")), "notes", rest);
  }
}
