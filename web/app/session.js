// One table on the description's screen. Every change of a choice has the core describe it anew.
import * as d3 from "../../io/report/page/d3.js";
import { counted, whole } from "../../io/report/page/format.js";
import { Choices, VERB, commandOf } from "./choices.js";
import { drawColumns } from "./columns.js";
import { addChip, addOption, spell } from "./controls.js";
import { drawDesign } from "./design.js";
import { STEP, listOptions, runCommand } from "./engine.js";
import { snapshot } from "./files.js";
import { addRefusal, listRefusals } from "./refusals.js";

/** Options that have a control of another kind, or no meaning in a browser. */
const NOT_LISTED = ["group", "subject", "time", "adjust", "samples", "columns", "threads", "quiet"];
const MOST_ROWS_NAMED = 20;

export const lists = Promise.all([listOptions(VERB), listOptions("inspect")]);

const rowsOf = (table = {}) =>
  d3
    .transpose(Object.values(table))
    .map((cells) => Object.fromEntries(d3.zip(Object.keys(table), cells)));

function extentOf({ n, p, groups, subjects }) {
  const parts = [
    n != null && counted(n, "row"),
    p != null && counted(p, "variable"),
    groups?.length > 1 && counted(groups.length, "group"),
    subjects > 0 && counted(subjects, "subject"),
  ];
  return parts.filter(Boolean).join(", ");
}

function drawNotes({ summary, rows }) {
  const notes = d3.select("#notes").text("");
  function addList(title, texts) {
    if (texts.length === 0) return;
    notes.append("h2").text(title);
    const list = notes.append("ul").attr("class", "notes");
    for (const text of texts) list.append("li").text(text);
  }
  addList("Notes", summary.notes);
  const named = rows
    .slice(0, MOST_ROWS_NAMED)
    .map(({ row, name, reason }) => `Row ${whole(row)}${name ? ` (${name})` : ""}: ${reason}`);
  const more = rows.length - named.length;
  addList("Rows left out", more ? [...named, `${whole(more)} more`] : named);
}

export class Session {
  view = { sought: "", first: 0 };
  /** The last one that the core gave, which stays in view if it then refuses a choice. */
  description = null;
  failure = null;
  /** Whether the core has refused the table, as against one run of it. */
  refused = false;
  #controller = null;
  #firstRoles = new Map();

  constructor(table, [options, inspected]) {
    this.choices = new Choices(table);
    this.options = options;
    this.others = options.filter(({ name }) => !NOT_LISTED.includes(name));
    this.inspected = new Set(inspected.map(({ name }) => name));
  }

  /** Edits the choices. `inspecting` is a promise until the screen shows what follows from them. */
  change = (edit) => {
    edit();
    this.inspecting = this.#inspect();
  };

  attach = (name, file) =>
    snapshot(file).then(
      (copy) => this.change(() => this.choices.setOption(name, copy)),
      (error) => this.fail(error),
    );

  /** Shows why a run or a file failed, or with no `error` takes that away. */
  fail(error) {
    this.failure = error?.message;
    this.draw({ first: 0 });
  }

  close() {
    this.#controller?.abort();
  }

  async #inspect() {
    this.close();
    const { signal } = (this.#controller = new AbortController());
    d3.select("main").attr("aria-busy", true);
    d3.select("#extent").text("Reading…");
    const { table, options } = this.choices.request();
    const request = { table, options: options.filter(([name]) => this.inspected.has(name)) };
    try {
      const { value } = await runCommand(commandOf("inspect", request), STEP.run, { signal });
      this.#take(value);
    } catch (error) {
      if (signal.aborted) return;
      this.failure = error.message;
    }
    this.inspecting = null;
    this.refused = listRefusals(this).length > 0;
    this.draw(this.refused ? { first: 0 } : {});
    d3.select("main").attr("aria-busy", false);
  }

  /** Columns that were no variables at first come first, so that none moves when its role does. */
  #take({ summary, columns, rows, doubts, first_rows: cells }) {
    const all = rowsOf(columns).map((column) => ({ ...column, cells: cells?.[column.name] ?? [] }));
    for (const { name, role } of all) {
      if (!this.#firstRoles.has(name)) this.#firstRoles.set(name, role);
    }
    this.failure = null;
    this.description = {
      summary,
      columns: d3.sort(all, ({ name }) => this.#firstRoles.get(name) === "variable"),
      rows: rowsOf(rows),
      doubts: rowsOf(doubts),
    };
  }

  #drawOptions() {
    const { choices, change } = this;
    const set = d3.select("#set").text("");
    for (const [name, value] of choices.options) {
      if (name === "samples") continue;
      addChip(set, spell(name, value), () => change(() => choices.setOption(name, null)));
    }
    d3.select("#undo")
      .property("disabled", choices.columns.size === 0)
      .on("click", () => change(() => choices.columns.clear()));
    const list = d3.select("#options > div").text("");
    for (const option of this.others) addOption(list, option, "other", this);
  }

  /** Draws the screen, and leaves the focus, and any text that is being typed, where it was. */
  draw = (view = {}) => {
    Object.assign(this.view, view);
    const focused = document.activeElement;
    const [atColumns, general] = [true, false].map((placed) =>
      listRefusals(this).filter(({ column }) => Boolean(column) === placed),
    );
    const box = d3.select("#refusals").text("");
    for (const refusal of general) addRefusal(box, refusal, this);
    drawDesign(this);
    this.#drawOptions();
    d3.select("#description").property("hidden", !this.description);
    if (this.description) {
      drawColumns(atColumns, this);
      drawNotes(this.description);
    }
    const open = atColumns.length + general.length;
    d3.select("#extent").text(
      open
        ? `${counted(open, "thing")} to settle before a run`
        : extentOf(this.description.summary),
    );
    if (!focused.isConnected || focused.disabled) restoreFocus(focused);
  };
}

function restoreFocus({ dataset, type, value, selectionStart, selectionEnd }) {
  const controls = [...document.querySelectorAll("#describe [data-key]:enabled")];
  const same = controls.find((control) => control.dataset.key === dataset.key);
  (same ?? document.querySelector("#describe .refusal, #run")).focus();
  if (same && type === "text") Object.assign(same, { value, selectionStart, selectionEnd });
}
