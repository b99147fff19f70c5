// The methods paragraph, from the settings that the run used. Each step takes `cite`, which names
// works in brackets and remembers them for the list.
import { counted, fixed, general, listed, percent, sentences, whole } from "./format.js";
import { REFERENCES } from "./references.js";
import { add, addButton, addDisclosure, addSection } from "./widgets.js";

const RULE_WORDS = {
  credible: "by their credible intervals",
  pcor: "by the size of their partial correlations",
  ratio: "by the ratio of their partial correlations to those under a conjugate Wishart prior",
  lasso: "by an adaptive graphical lasso",
  all: "by each of four rules (credible intervals, partial correlations, their ratios to a conjugate estimate, and an adaptive graphical lasso)",
};

const TRANSFORM_WORDS = {
  auto: "Any variable that was plainly not normal was replaced by its normal scores.",
  log: "Variables were log-transformed.",
  rank: "Variables were replaced by their normal scores.",
};

function dataWords({ summary, settings, groups, nodes }) {
  const sizes = groups.map((group, index) => `${group}, n = ${whole(summary.group_sizes[index])}`);
  const rows = summary.n > 0 ? ` in ${counted(summary.n, "sample")}` : "";
  const table = !settings.from_draws && !settings.covariance;
  return sentences(
    `We fitted a Gaussian graphical model to ${counted(nodes.length, "variable")}${rows}` +
      `${sizes.length > 0 ? ` (${sizes.join("; ")})` : ""} with Precisio ${summary.version}.`,
    settings.covariance && "The input was their covariance or correlation matrix.",
    (summary.relative || settings.relative) &&
      "The data were taken as relative: on a log scale, with each sample's total unknown.",
    summary.missing > 0 &&
      `The model treated ${counted(summary.missing, "missing or censored cell")} as unknown.`,
    table && TRANSFORM_WORDS[settings.transform],
    settings.adjust && `The effects of ${listed(settings.adjust)} were removed by regression.`,

    settings.no_center && "The means were taken to be zero.",
    !settings.from_draws && !settings.no_standardize && "Variables were standardised.",
  );
}

function priorWords({ prior, lambda, reference }, cite) {
  switch (prior) {
    case "horseshoe":
      return `the graphical horseshoe prior ${cite("horseshoe")}`;
    case "lasso":
      return `the Bayesian graphical lasso prior ${cite("lasso")} with ${lambda ? `λ = ${lambda}` : "λ learned from the data"}`;
    case "adaptive":
      return reference
        ? `the adaptive graphical lasso prior, informed by a reference network ${cite("lasso", "reference")}`
        : `the adaptive graphical lasso prior ${cite("lasso")}`;
    case "spike-slab":
      return "a spike-and-slab prior whose weight and variance were learned from the data";
    case "fiedler":
      return `the Fiedler prior ${cite("fiedler")}`;
    default:
      return "a prior that mixes a spike at zero with a slab learned from the data";
  }
}

function posteriorWords({ summary: { diagnostics, converged }, settings, groups, compared }, cite) {
  if (settings.from_draws)
    return "Posterior draws of the precision matrix came from another sampler.";
  if (!diagnostics) return null;
  const { chains, warmup, draws, rhat, ess } = diagnostics;
  const joint = compared && settings.method === "joint";
  const model = joint
    ? "The groups had a joint prior, in which each entry of the precision matrix is zero, shared, or different between groups."
    : `${groups.length > 1 ? "Each group's" : "The"} precision matrix had ${priorWords(settings, cite)}.`;
  const sampler =
    !joint && settings.prior === "fiedler"
      ? "Markov chain Monte Carlo"
      : `a single-entry form of the column-wise Gibbs sampler ${cite("lasso")}`;
  return sentences(
    model,
    `The posterior was sampled by ${sampler}, in ${counted(chains, "chain")} of ${groups.length > 1 && !joint ? "up to " : ""}${counted(draws, "draw")} after ${whole(warmup)} of warm-up (seed ${settings.seed}).`,
    rhat != null &&
      `The largest rank-normalised split R-hat ${cite("rhat")} was ${fixed(rhat)} and the smallest effective sample size ${whole(ess)}.`,
    !converged && "The run did not meet its criteria for convergence.",
  );
}

function selectionWords({ settings, summary, compared }, cite) {
  if (!summary.diagnostics || (compared && settings.method !== "joint")) return null;
  const future = settings.future_n ? ` to ${whole(settings.future_n)} future samples` : "";
  const kept =
    settings.select === "supported"
      ? ", together with every edge whose sign the posterior supports"
      : "";
  return (
    `Entries were set to zero ${RULE_WORDS[settings.rule]}, and each graph was refitted under its zeros. ` +
    `${compared ? "For each group we took" : "We report"} the sparsest graph whose expected fit${future} lies in the ${percent(settings.envelope)} posterior envelope ${cite("decoupling", "envelope")}${kept}.`
  );
}

function blockWords({ noun, settings, summary }, cite) {
  if (!noun) return null;
  const count = settings.blocks ? `, with their number fixed at ${settings.blocks}` : "";
  const delta = (settings.delta ?? [summary.delta]).map(general).join(", ");
  const alone = summary.command === "blocks";
  return sentences(
    `Blocks of mutually independent variables were found by a search over partitions, scored by their marginal likelihood${count}.`,
    alone
      ? `The estimate is the mode around that partition under the Fiedler prior ${cite("fiedler")}, with δ = ${delta}, ρ = ${settings.within} and η = ${settings.eta}.`
      : summary.blocks > 1 &&
          `The Fiedler prior ${cite("fiedler")} separates these blocks from δ = ${general(summary.delta_star)} on.`,
    noun === "module" &&
      "Modules are the cut of the normalised graph Laplacian with the highest modularity.",
    alone &&
      summary.diagnostics &&
      "In blocks with few rows for their size, edges were selected from a posterior as follows.",
  );
}

function comparisonWords({ compared, settings, summary }, cite) {
  if (!compared) return null;
  const envelope = `with the fewest differences inside the ${percent(settings.envelope)} posterior envelope of the fit`;
  if (settings.method === "fused") {
    return `The groups' posteriors were summarised by the adaptive joint graphical lasso ${cite("fused")} ${envelope} ${cite("envelope")}.`;
  }
  if (settings.method === "tied") {
    return `The groups' posteriors were summarised by the fit under exact zeros and ties ${envelope} ${cite("envelope")}.`;
  }
  const refit = "The groups' networks were then fitted together, under the zeros and ties found.";
  if (summary.p_value == null) {
    return `Differences in partial correlation were declared from their posterior probabilities, with no calibration by shuffling. ${refit}`;
  }
  return `Differences in partial correlation were declared at a false discovery rate of ${settings.fdr}, estimated from ${counted(summary.shuffles, "shuffle")} of the group labels, which also gave a sequential global test ${cite("shuffles")}. ${refit}`;
}

async function copyElement(element) {
  // Selected first, so that where the clipboard is refused Ctrl-C finishes the job.
  getSelection().selectAllChildren(element);
  await navigator.clipboard?.writeText(element.innerText).catch(() => {});
}

export function showMethods(model) {
  const cited = new Set();
  const cite = (...keys) => {
    for (const key of keys) cited.add(key);
    return `(${keys.map((key) => REFERENCES[key][0]).join("; ")})`;
  };
  const steps = [dataWords, blockWords, posteriorWords, selectionWords, comparisonWords];
  const paragraph = sentences(...steps.map((step) => step(model, cite)));

  const section = addSection("methods", "Methods");
  const prose = add(section, "div", { class: "prose" });
  prose.append("p").text(paragraph);
  for (const [key, [, entry]] of Object.entries(REFERENCES)) {
    if (cited.has(key)) add(prose, "p", { class: "reference" }).text(entry);
  }
  addButton(section.append("p"), "Copy", () => copyElement(prose.node()));
  const settings = Object.entries(model.summary.settings).map(
    ([name, value]) => `${name}: ${value}`,
  );
  add(addDisclosure(section, "All settings"), "p", { class: "remark" }).text(settings.join(" · "));
}
