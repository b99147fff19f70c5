// The Methods section: the account of the run, its notes and references, ready to copy.
import { account, optionWords } from "./account.js";
import { sentences } from "./format.js";
import { REFERENCES } from "./references.js";
import { add, addButton, addDisclosure, addRemark, addSection } from "./widgets.js";

async function copyElement(element) {
  // Selected first, so that where the clipboard is refused Ctrl-C finishes the job.
  getSelection().selectAllChildren(element);
  await navigator.clipboard?.writeText(element.innerText).catch(() => {});
}

export function showMethods(model) {
  const { notes, settings } = model.summary;
  const cited = new Set();
  const cite = (...keys) => {
    for (const key of keys) cited.add(key);
    return `(${keys.map((key) => REFERENCES[key][0]).join("; ")})`;
  };
  const section = addSection("methods", "Methods");
  const prose = add(section, "div", { class: "prose" });
  prose.append("p").text(account(model, cite));
  // Options and notes go in whole, so that nothing that changed the result can be left out.
  const record = sentences(optionWords(model), notes.length > 0 && "The run noted:", ...notes);
  prose.append("p").text(record);
  for (const [key, [, entry]] of Object.entries(REFERENCES)) {
    if (cited.has(key)) add(prose, "p", { class: "reference" }).text(entry);
  }
  addButton(section.append("p"), "Copy", () => copyElement(prose.node()));
  const all = Object.entries(settings).map(([name, value]) => `${name}: ${value}`);
  addRemark(addDisclosure(section, "All settings"), all.join(" · "));
}
