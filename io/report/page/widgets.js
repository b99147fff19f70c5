// The page's plain parts: elements, sections and controls. Users' text enters the document only
// through d3's text(), which never parses it.
import { INK } from "./colors.js";
import * as d3 from "./d3.js";

/** Appends an element with attributes, and returns its selection. */
export function add(parent, tag, attributes = {}) {
  const element = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) element.attr(name, value);
  return element;
}

export const addText = (parent, text, x, y, attributes = {}) =>
  add(parent, "text", { x, y, dy: "0.35em", fill: INK, ...attributes }).text(text);

export const addGroup = (parent, x, y) => add(parent, "g", { transform: `translate(${x},${y})` });

export function addSection(id, title) {
  add(d3.select("nav"), "a", { href: `#${id}` }).text(title);
  const section = add(d3.select("main"), "section", { id });
  section.append("h2").text(title);
  return section;
}

export const addRemark = (parent, text) => add(parent, "p", { class: "remark" }).text(text);

/** Words on how to use a control, which are not printed. */
export const addHint = (parent, text) => add(parent, "span", { class: "hint" }).text(` ${text}`);

export const addButton = (parent, text, action) =>
  add(parent, "button", { type: "button" }).text(text).on("click", action);

export function addDisclosure(parent, title) {
  const details = parent.append("details");
  details.append("summary").text(title);
  // It is open in print, and then as the reader left it.
  let wasOpen;
  addEventListener("beforeprint", () => {
    wasOpen = details.property("open");
    details.property("open", true);
  });
  addEventListener("afterprint", () => details.property("open", wasOpen));
  return details;
}

/** A menu that calls back with the index chosen. With nothing to choose between it is left out. */
export function addMenu(parent, title, choices, choose) {
  if (choices.length < 2) return d3.select(null);
  const menu = add(parent.append("label").text(title), "select", { "aria-label": title });
  for (const choice of choices) menu.append("option").text(choice);
  return menu.on("change", (event) => choose(event.target.selectedIndex));
}

export function addCheckbox(parent, title, change) {
  const label = parent.append("label");
  add(label, "input", { type: "checkbox" }).on("change", (event) => change(event.target.checked));
  label.append("span").text(title);
}
