// The page's plain parts: sections, controls and the tooltip. Users' text enters the document only
// through d3's text(), which never parses it.
import * as d3 from "./d3.js";

/** Appends an element with attributes, and returns its selection. */
export function add(parent, tag, attributes = {}) {
  const element = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) element.attr(name, value);
  return element;
}

export function addSection(id, title) {
  add(d3.select("nav"), "a", { href: `#${id}` }).text(title);
  const section = add(d3.select("main"), "section", { id });
  section.append("h2").text(title);
  return section;
}

export const addRemark = (parent, text) => add(parent, "p", { class: "remark" }).text(text);

export const addButton = (parent, text, action) =>
  add(parent, "button", { type: "button" }).text(text).on("click", action);

export function addDisclosure(parent, title) {
  const details = parent.append("details");
  details.append("summary").text(title);
  return details;
}

/** A menu that calls back with the index chosen. With nothing to choose between it is left out. */
export function addMenu(parent, title, choices, choose) {
  if (choices.length < 2) return d3.select(null);
  const menu = add(parent.append("label").text(title), "select", { "aria-label": title });
  for (const choice of choices) menu.append("option").text(choice);
  return menu.on("change", (event) => choose(event.target.selectedIndex));
}

/** A search box that calls back with a test of texts, or with null when it is empty. */
export function addSearch(parent, title, search) {
  add(parent, "input", { type: "search", placeholder: title, "aria-label": title }).on(
    "input",
    (event) => {
      const query = event.target.value.trim().toLowerCase();
      search(query ? (text) => text.toLowerCase().includes(query) : null);
    },
  );
}

/** Shows lines of text by the pointer, the first as a heading. Without lines it hides. */
export function showTip(event, lines) {
  const tip = d3.select("#tip").property("hidden", !lines);
  if (!lines) return;
  tip
    .selectAll("div")
    .data(lines.filter(Boolean))
    .join("div")
    .text((line) => line);
  const { width, height } = tip.node().getBoundingClientRect();
  const beside = (at, size, room) => Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14);
  tip
    .style("left", `${beside(event.clientX, width, document.documentElement.clientWidth)}px`)
    .style("top", `${beside(event.clientY, height, window.innerHeight)}px`);
}

/** Gives an SVG element a tooltip: `describe` takes a point in it, and returns lines or nothing. */
export function onHover(element, describe) {
  element
    .on("pointermove", (event) => showTip(event, describe(d3.pointer(event, element.node()))))
    .on("pointerleave", (event) => showTip(event, null));
}
