// The Methods section: the result's methods.md, ready to copy, and then the run's options.
import { asList, listed } from "./format.js";
import { add, addButton, addDisclosure, addRemark, addSection } from "./widgets.js";

const WITHOUT_EFFECT = ["quiet", "threads"];

async function copyElement(element) {
  // Selected first, so that where the clipboard is refused Ctrl-C finishes the job.
  getSelection().selectAllChildren(element);
  await navigator.clipboard?.writeText(element.innerText).catch(() => {});
}

/** The core's Markdown has only headings, paragraphs and escapes. Its first heading is the section's. */
function addProse(section, markdown) {
  const prose = add(section, "div", { class: "prose" });
  let heading;
  for (const block of markdown.trim().split("\n\n").slice(1)) {
    if (block.startsWith("## ")) prose.append("h3").text((heading = block.slice(3)));
    else {
      const paragraph = prose.append("p").text(block.replace(/\\(.)/g, "$1"));
      paragraph.classed("reference", heading === "References");
    }
  }
  return prose;
}

/** Every setting that is not at its default, as the command spells it. */
function optionWords({ summary: { command, settings }, defaults }) {
  const isDefault = (name, value) =>
    typeof value === "number" ? Number(defaults[name]) === value : defaults[name] === value;
  const options = Object.entries(settings)
    .filter(([name, value]) => value !== false && !isDefault(name, value))
    .filter(([name]) => !WITHOUT_EFFECT.includes(name))
    .map(([name, value]) => {
      const flag = `${name.length > 1 ? "--" : "-"}${name}`;
      // The summary records only that a table was given.
      const text = value === "given" ? "FILE" : asList(value).join(",");
      return value === true ? flag : `${flag} ${/\s/.test(text) ? `"${text}"` : text}`;
    });
  return options.length > 0
    ? `The command was ${command}, with ${listed(options)}; all other options had their defaults.`
    : `The command was ${command}, with its default options.`;
}

export function showMethods(model) {
  const section = addSection("methods", "Methods");
  const prose = addProse(section, model.methods);
  addButton(section.append("p"), "Copy", () => copyElement(prose.node()));
  addRemark(section, optionWords(model)).attr("id", "options");
  const all = Object.entries(model.summary.settings).map(([name, value]) => `${name}: ${value}`);
  addRemark(addDisclosure(section, "All settings"), all.join(" · "));
}
