// The page's four screens, and the ways between them.
import { example } from "precisio-embedded";
import * as d3 from "../../io/report/page/d3.js";
import { VERB, commandOf } from "./choices.js";
import { STEP, runCommand } from "./engine.js";
import { chooseFiles, snapshot } from "./files.js";
import { showResult } from "./result.js";
import { Session, lists } from "./session.js";

let session;

const onClick = (id, action) => d3.select(`#${id}`).on("click", () => action());

function show(id) {
  document.querySelector("dialog").close();
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  document.querySelector(`#${id} h1`).focus();
  scrollTo(0, 0);
}

function complain(message) {
  show("start");
  d3.select("#trouble").text(message).property("hidden", false);
}

/** Of two files, the smaller is the table of samples. */
async function load(files, prepare = () => {}) {
  try {
    if (files.length > 2) throw new RangeError("Give one table, or one and a table of samples.");
    const [table, samples] = await Promise.all(d3.sort(files, (file) => -file.size).map(snapshot));
    const options = await lists;
    session?.close();
    session = new Session(table, options);
    d3.selectAll("#describe h1, #running h1").text(table.name);
    d3.selectAll("#trouble, #return, #description").property("hidden", true);
    d3.selectAll("#refusals, #design, #set, #options > div, #columns").text("");
    d3.select("#find").property("value", "");
    show("describe");
    session.change(() => {
      session.choices.setOption("samples", samples);
      prepare(session.choices);
    });
  } catch (error) {
    complain(error.message);
  }
}

function timeLeft(seconds) {
  if (!(seconds >= 0)) return "";
  const [amount, unit] = seconds < 100 ? [seconds, "s"] : [seconds / 60, "min"];
  return `About ${Math.ceil(amount)} ${unit} left in this step`;
}

function showProgress({ stage, fraction, left }) {
  const title = stage[0].toUpperCase() + stage.slice(1);
  if (d3.select("#stage").text() !== title) d3.select("#stage").text(title);
  d3.select("progress").attr("value", fraction);
  d3.select("#left").text(timeLeft(left));
}

const focusRefusal = () => document.querySelector("#describe .refusal")?.focus();

async function run() {
  while (session.inspecting) await session.inspecting;
  if (document.getElementById("describe").hidden) return; // it was pressed twice
  if (session.refused) return focusRefusal();
  session.fail(null);
  const controller = new AbortController();
  const request = session.choices.request();
  onClick("cancel", () => controller.abort());
  showProgress({ stage: "starting" });
  show("running");
  try {
    const { files } = await runCommand(commandOf(VERB, request), STEP.write, {
      signal: controller.signal,
      onProgress: showProgress,
    });
    await showResult(request, files, session.options);
    show("result");
    d3.select("#return").property("hidden", false);
  } catch (error) {
    show("describe");
    if (controller.signal.aborted) return;
    session.fail(error);
    focusRefusal();
  }
}

addEventListener("unhandledrejection", ({ reason }) => alert(`That failed: ${reason.message}`));
onClick("choose", () => chooseFiles(load, true));
onClick("another", () => chooseFiles(load, true));
onClick("example", () =>
  load([new File([example], "wine.csv")], (choices) => choices.setRole("cultivar", "group")),
);
onClick("run", run);
onClick("back", () => show("describe"));
onClick("return", () => show("result"));
d3.select("#find").on("input", ({ target }) => session.draw({ sought: target.value, first: 0 }));

// A browser would leave the page to show a file that is dropped on it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const idle = document.getElementById("running").hidden;
    if (type === "drop" && idle) load([...event.dataTransfer.files]);
  });
}

lists.then(
  () => d3.select("main").attr("aria-busy", false),
  ({ message }) => complain(`This browser cannot run Precisio; try a current one. (${message})`),
);
