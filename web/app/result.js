// The result's screen: its report, its files, and the code that repeats it.
import * as d3 from "../../io/report/page/d3.js";
import { add, addButton, addRemark } from "../../io/report/page/widgets.js";
import { callsOf, shellLine } from "./calls.js";
import { VERB, commandOf } from "./choices.js";
import { plainTables, zip } from "./engine.js";
import { save, stemOf } from "./files.js";

function addCall(parent, title, code, needed) {
  const bar = add(parent, "div", { class: "bar" });
  bar.append("h3").text(title);
  for (const file of needed) addButton(bar, `Save ${file.name}`, () => save(file, file.name));
  const button = addButton(bar, "Copy", async () => {
    await navigator.clipboard.writeText(code);
    button.text("Copied");
    setTimeout(() => button.text("Copy"), 2000);
  }).attr("aria-label", `Copy for ${title}`);
  add(parent, "pre", { "aria-label": title }).text(code);
}

/** R and Python read a plain CSV file, so a table in any other form gets a copy as one. */
async function showCalls(request, options) {
  const calls = d3.select("#calls").text("Working…");
  document.querySelector("dialog").showModal();
  const command = commandOf(VERB, request);
  const tables = { input: request.table, ...Object.fromEntries(request.options) };
  const copies = new Map(
    Object.entries(await plainTables(command, tables)).map(([name, blob]) => [
      tables[name],
      new File([blob], `${stemOf(tables[name])}-plain.csv`),
    ]),
  );
  const made = command.inputs.filter((file) => file.madeHere);
  calls.text("");
  addRemark(calls, "Run it in the folder that has your table, and any file that is offered here.");
  addCall(calls, "Command line", shellLine(command.words), made);
  const kinds = new Map(options.map(({ name, kind }) => [name, kind]));
  for (const call of callsOf(request, kinds, (file) => (copies.get(file) ?? file).name)) {
    addCall(
      calls,
      ...call,
      d3.union(
        made.map((file) => copies.get(file) ?? file),
        copies.values(),
      ),
    );
  }
}

export async function showResult(request, files, options) {
  const section = d3.select("#result");
  const stem = stemOf(request.table);
  const report = files.find(({ name }) => name === "report.html");
  section.select("h1").text(request.table.name);
  // Without a base, the report's links to its sections would lead to this page.
  const srcdoc = (await report.text()).replace("<head>", '<head><base href="about:srcdoc">');
  section.select("iframe").remove();
  section.append(() =>
    Object.assign(document.createElement("iframe"), { title: "Report", srcdoc }),
  );

  d3.select("#save-report").on("click", () => save(report, `${stem}-report.html`));
  d3.select("#save-all").on("click", async ({ target }) => {
    target.disabled = true;
    save(await zip(files).finally(() => (target.disabled = false)), `${stem}-result.zip`);
    target.focus();
  });
  d3.select("#repeat").on("click", () => showCalls(request, options));
}
