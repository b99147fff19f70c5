// Builds the page from its embedded data. Each section appears only when its data are there.
import { showAbsence } from "./absence.js";
import { showBlocks } from "./blocks.js";
import { showChains } from "./chains.js";
import * as d3 from "./d3.js";
import { showDifferences, showEdges } from "./estimates.js";
import { showFindings } from "./findings.js";
import { showFit } from "./fit.js";
import { showHidden } from "./hidden.js";
import { arrange } from "./layout.js";
import { showLags, showOtherLevel } from "./levels.js";
import { showMethods } from "./methods.js";
import { readModel } from "./model.js";
import { showNetwork } from "./network.js";
import { hideTip } from "./tip.js";
import { showVariables } from "./variables.js";

async function showPage() {
  // The browser looks for the section in the address, or for its last place, before either exists.
  if (location.hash) history.scrollRestoration = "manual";
  addEventListener("pointerdown", hideTip, { capture: true });
  const model = readModel(JSON.parse(document.getElementById("data").textContent));
  const steps = [
    showFindings,
    () => (model.layout = model.large ? null : arrange(model)),
    showNetwork,
    showDifferences,
    showLags,
    showOtherLevel,
    showHidden,
    showFit,
    showBlocks,
    showEdges,
    showAbsence,
    showVariables,
    showChains,
    showMethods,
  ];
  for (const step of steps) {
    step(model);
    // Lets the browser paint, so that the findings can be read while a large network is laid out.
    await new Promise((resume) => setTimeout(resume));
  }
  if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  d3.select("main").attr("aria-busy", false);
}

showPage();
