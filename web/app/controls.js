// The controls for options, made from the core's list of them.
import { add, addButton } from "../../io/report/page/widgets.js";
import { flagOf } from "./choices.js";
import { chooseFiles } from "./files.js";

/** `key` lets the focus find the control again when the screen is drawn anew. */
export function addSelect(parent, { key, label, choices, value, empty }, choose) {
  const select = add(parent, "select", { "data-key": key, "aria-label": label });
  if (empty != null) add(select, "option", { value: "" }).text(empty);
  for (const choice of choices) add(select, "option", { value: choice }).text(choice);
  return select.property("value", value ?? "").on("change", ({ target }) => choose(target.value));
}

export const addChip = (parent, text, remove) =>
  addButton(parent, `${text} ×`, remove).attr("class", "chip").attr("aria-label", `Remove ${text}`);

/** Such as "--na -99". */
export const spell = (name, value) =>
  value === true ? flagOf(name) : `${flagOf(name)} ${value.name ?? [value].flat().join("; ")}`;

export function addFileControl(parent, name, label, { choices, change, attach }) {
  const file = choices.options.get(name);
  const button = file
    ? addChip(parent, file.name, () => change(() => choices.setOption(name, null)))
    : addButton(parent, "Choose…", () => chooseFiles(([chosen]) => attach(name, chosen)))
        .attr("class", "file")
        .attr("aria-label", label);
  return button.attr("data-key", `${label} file`);
}

/** An option's flag, help and control. A list of texts is typed with semicolons between them. */
export function addOption(parent, { name, kind, fallback, argument, help }, place, session) {
  const { choices, change } = session;
  const [value, label, key] = [choices.options.get(name), flagOf(name), `${place} ${name}`];
  const set = (chosen) => change(() => choices.setOption(name, chosen));
  const row = add(parent, "label", { class: "option" });
  const words = row.append("span");
  words.append("code").text(label);
  words.append("span").text(help);
  const input = (type) => add(row, "input", { type, "data-key": key, "aria-label": label });
  if (kind === "flag") {
    input("checkbox")
      .property("checked", value)
      .on("change", ({ target }) => set(target.checked));
  } else if (kind === "choice") {
    const others = argument.split("|").filter((choice) => choice !== fallback);
    addSelect(row, { key, label, value, choices: others, empty: fallback ?? "default" }, set);
  } else if (kind === "file") {
    addFileControl(row, name, label, session);
  } else {
    const read = (text) => (kind === "texts" ? text.split(/\s*;\s*/).filter(Boolean) : text);
    input("text")
      .attr("placeholder", fallback ?? argument)
      .property("value", [value ?? []].flat().join("; "))
      .on("change", ({ target }) => set(read(target.value.trim())));
  }
}
