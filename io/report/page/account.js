// What a run did, in the words of a paper's methods. Each step takes the model and `cite`, which
// names works in brackets, and returns sentences or nothing.
import { blockMeaning } from "./describe.js";
import { counted, fixed, general, listed, percent, sentences, whole } from "./format.js";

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

const WITHOUT_EFFECT = ["quiet", "threads"];

/** R and Python hand a list of one back as its one item. */
const asList = (setting) => [setting].flat();

function dataWords({ summary, settings, groups, nodes }) {
  const sizes = groups.map((group, index) => `${group}, n = ${whole(summary.group_sizes[index])}`);
  const rows = summary.n > 0 ? ` in ${counted(summary.n, "sample")}` : "";
  const table = !settings.from_draws && !settings.covariance;
  return sentences(
    `We fitted a Gaussian graphical model to ${counted(nodes.length, "variable")}${rows}` +
      `${sizes.length > 0 ? ` (${sizes.join("; ")})` : ""} with Precisio ${summary.version}.`,
    settings.where && `Only the samples with ${listed(asList(settings.where))} were used.`,
    settings.covariance && "The input was their covariance or correlation matrix.",
    (summary.relative || settings.relative) &&
      "The data were taken as relative: on a log scale, with each sample's total unknown.",
    summary.missing > 0 &&
      `The model treated ${counted(summary.missing, "missing or censored cell")} as unknown.`,
    table && TRANSFORM_WORDS[settings.transform],
    settings.adjust &&
      `The effects of ${listed(asList(settings.adjust))} were removed by regression.`,
    settings.no_center && "The means were taken to be zero.",
    !settings.from_draws && !settings.no_standardize && "Variables were standardised.",
  );
}

function blockWords({ noun, forced, settings, summary, partitions }) {
  if (!noun) return null;
  const count = partitions.find((row) => row.selected)?.k ?? summary.blocks;
  const blocks = counted(count, "block");
  const origin = forced
    ? `The variables were divided into ${blocks}. That division was forced, and the blocks are not independent of each other.`
    : `A search over partitions, scored by their marginal likelihood and a prior, ${settings.blocks ? "was held to" : "gave"} ${blocks}.`;
  return sentences(
    origin,
    count === summary.blocks
      ? !forced && blockMeaning(summary)
      : `Under the given δ the estimate has ${counted(summary.blocks, "block")}.`,
  );
}

function moduleWords({ noun, summary, nodes }, cite) {
  if (noun !== "module") return null;
  // Results of 0.1.0 have no probabilities, and their modules came from another method.
  const method = nodes.columns.includes("module_probability")
    ? `proposed by the Louvain method ${cite("louvain")} on correlations and partial correlations, and refined under a model with a factor for each`
    : "from normalised cuts, with their number guided by modularity";
  return `The variables fell into ${counted(summary.modules, "module")}, ${method}.`;
}

/** Whether some block of several variables keeps every edge, as the Fiedler prior's mode does. */
const hasFullBlock = ({ nodes }) =>
  nodes.some(
    ({ block, degree }) =>
      degree > 0 &&
      nodes.every((other) => other.block !== block || other.degree === degree) &&
      nodes.filter((other) => other.block === block).length === degree + 1,
  );

function blockEstimateWords(model, cite) {
  const { summary, settings, noun } = model;
  if (summary.command !== "blocks") {
    const separated = noun && summary.blocks > 1 && summary.delta_star > 0;
    return (
      separated &&
      `The Fiedler prior ${cite("fiedler")} separates these blocks from δ = ${general(summary.delta_star)} on.`
    );
  }
  const delta = asList(settings.delta ?? summary.delta).map(general);
  const mode = () =>
    `the mode around that partition under the Fiedler prior ${cite("fiedler")}, with δ = ${delta.join(", ")}, ρ = ${settings.within} and η = ${settings.eta}`;
  if (!summary.diagnostics) return `The estimate is ${mode()}.`;
  return sentences(
    hasFullBlock(model) && `In any block with enough rows for its size, the estimate is ${mode()}.`,
    "Each block with few rows for its size had a posterior of its own, from which its edges were selected; the diagnostics are those of the block that mixed worst.",
  );
}

const defaultPriorWords = () =>
  "a prior that mixes a spike at zero with a slab, and learns the slab and the spread of the edges over the variables from the data";

const jointPriorWords = () =>
  "The groups had a joint prior, in which each entry of the precision matrix is zero, shared, or different between groups.";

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
      return defaultPriorWords();
  }
}

function posteriorWords({ summary: { diagnostics }, settings, groups, joint }, cite) {
  if (settings.from_draws)
    return "Posterior draws of the precision matrix came from another sampler.";
  if (!diagnostics) return null;
  const { chains, warmup, draws, rhat, ess } = diagnostics;
  const separate = groups.length > 1 && !joint;
  const prior = joint
    ? jointPriorWords()
    : `${separate ? "Each group's" : "The"} precision matrix had ${priorWords(settings, cite)}.`;
  const sampler =
    !joint && settings.prior === "fiedler"
      ? "Markov chain Monte Carlo"
      : `a single-entry form of the column-wise Gibbs sampler ${cite("lasso")}`;
  return sentences(
    prior,
    `The posterior was sampled by ${sampler}, in ${counted(chains, "chain")} of ${separate ? "up to " : ""}${counted(draws, "draw")} after ${whole(warmup)} of warm-up (seed ${settings.seed}).`,
    rhat != null &&
      `The largest rank-normalised split R-hat ${cite("rhat")} was ${fixed(rhat)} and the smallest effective sample size ${whole(ess)}.`,
  );
}

const convergenceWords = ({ summary: { converged, diagnostics } }) =>
  !converged &&
  `The run did not meet its criteria for convergence${diagnostics?.failed ? ` (${diagnostics.failed})` : ""}.`;

function envelopeWords({ envelope, future_n: future }, cite) {
  const rows = future ? ` to ${counted(future, "future sample")}` : "";
  return `whose expected fit${rows} lies in the ${percent(envelope)} posterior envelope ${cite("decoupling", "envelope")}`;
}

function estimateWords({ rule = "credible", select = "supported", ...settings }, cite) {
  const kept = select === "supported" ? ", plus every edge whose sign the posterior supports" : "";
  return `the sparsest graph ${envelopeWords(settings, cite)}${kept}. Its entries were set to zero ${RULE_WORDS[rule]}, and the rest refitted`;
}

function selectionWords({ settings, summary, compared, joint, atFdr }, cite) {
  if ((summary.command === "blocks" && !summary.diagnostics) || (compared && !joint)) return null;
  const estimate = estimateWords(settings, cite);
  return atFdr
    ? `The network holds the pairs that the posterior supports at a false discovery rate of ${settings.fdr}, each at its posterior mean. The sparse estimate of the precision matrix is ${estimate}.`
    : `${compared ? "For each group we took" : "We report"} ${estimate}.`;
}

function comparisonWords({ compared, joint, settings, summary }, cite) {
  if (!compared) return null;
  if (!joint) {
    const fit =
      settings.method === "fused"
        ? `adaptive joint graphical lasso ${cite("fused")}`
        : "fit under exact zeros and ties";
    return `The groups' posteriors were summarised by the ${fit} with the fewest differences ${envelopeWords(settings, cite)}. This does not control the rate of false differences.`;
  }
  const declared =
    summary.p_value == null
      ? "by their posterior probabilities alone, with no shuffles"
      : `as estimated from ${counted(summary.shuffles, "shuffle")} of the group labels, which also gave a sequential global test ${cite("shuffles")}`;
  return `Differences in partial correlation were declared at a false discovery rate of ${settings.fdr}, ${declared}. The groups' precision matrices were then fitted together, under the zeros and ties found.`;
}

const STEPS = [
  dataWords,
  blockWords,
  moduleWords,
  blockEstimateWords,
  posteriorWords,
  convergenceWords,
  selectionWords,
  comparisonWords,
];

export const account = (model, cite) => sentences(...STEPS.map((step) => step(model, cite)));

/** Every setting that is not at its default, as the command spells it. */
export function optionWords({ summary: { command, settings }, defaults }) {
  const isDefault = (name, value) =>
    typeof value === "number" ? Number(defaults[name]) === value : defaults[name] === value;
  const options = Object.entries(settings)
    .filter(([name, value]) => value !== false && !isDefault(name, value))
    .filter(([name]) => !WITHOUT_EFFECT.includes(name))
    .map(([name, value]) => {
      const flag = `${name.length > 1 ? "--" : "-"}${name}`;
      const text = asList(value).join(",");
      return value === true ? flag : `${flag} ${/\s/.test(text) ? `"${text}"` : text}`;
    });
  return options.length > 0
    ? `The command was ${command}, with ${listed(options)}; all other options had their defaults.`
    : `The command was ${command}, with its default options.`;
}
