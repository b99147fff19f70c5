// Why a table cannot be run as it is, with each remedy as a control.
import * as d3 from "../../io/report/page/d3.js";
import { add, addButton } from "../../io/report/page/widgets.js";
import { VERB, commandOf } from "./choices.js";
import { addOption, spell } from "./controls.js";
import { shellLine } from "./calls.js";

/** How web/core/host.c has the core name its limit on memory. */
const TOO_LARGE = /a browser allows/;

/**
 * The description's doubts, and any failure. Each has its `message`, its `remedies`, and the
 * `column` that it concerns first, if any.
 */
export function listRefusals({ description, failure }) {
  const { columns = [], doubts = [] } = description ?? {};
  if (failure) {
    const column = columns.find(({ name }) => failure.includes(`'${name}'`));
    return [{ message: failure, remedies: [], column }];
  }
  return d3
    .groups(doubts, (row) => row.doubt)
    .map(([number, rows]) => ({
      message: rows[0].message,
      remedies: rows.filter((row) => row.option),
      column: columns.find(({ doubt }) => doubt === number),
    }));
}

function apply({ option, value }, { choices, options }) {
  const listed = options.find(({ name }) => name === option).kind === "texts";
  const before = choices.options.get(option) ?? [];
  choices.setOption(option, listed ? [...before, value] : (value ?? true));
}

/** A refusal with no remedies of its own gets the controls of the options that it names. */
export function addRefusal(parent, { message, remedies }, session) {
  const box = add(parent, "div", { class: "refusal", tabindex: -1 });
  box.append("p").text(message.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase()));
  if (TOO_LARGE.test(message)) {
    box.append("p").text("The command can use all of a computer’s memory:");
    box.append("pre").text(shellLine(commandOf(VERB, session.choices.request()).words));
  }
  if (remedies.length === 0) {
    const named = new Set(message.match(/(?<=\B--?)[a-z][a-z-]*/g));
    for (const option of session.others.filter(({ name }) => named.has(name))) {
      addOption(box, option, "remedy", session);
    }
    return;
  }
  const buttons = add(box, "div", { class: "controls" });
  for (const remedy of remedies) {
    const text = `Use ${spell(remedy.option, remedy.value ?? true)}`;
    addButton(buttons, text, () => session.change(() => apply(remedy, session))).attr(
      "class",
      "remedy",
    );
  }
}
