// What a run did, in the words of a paper's methods. Each step takes the model and `cite`, which
// names works in brackets, and returns sentences or nothing.
import { blockMeaning, blockProviso } from "./describe.js";
import { asList, counted, fixed, general, listed, percent, sentences, whole } from "./format.js";
import { dataWords, observationWords } from "./observed.js";

const RULE_WORDS = {
  credible: "by their credible intervals",
  pcor: "by the size of their partial correlations",
  ratio: "by the ratio of their partial correlations to those under a conjugate Wishart prior",
  lasso: "by an adaptive graphical lasso",
  all: "by each of four rules (credible intervals, partial correlations, their ratios to a conjugate estimate, and an adaptive graphical lasso)",
};

const WITHOUT_EFFECT = ["quiet", "threads"];

function blockWords({ noun, forced, settings, summary, partitions }) {
  if (!noun || summary.blocks == null) return null;
  const count = partitions.find((row) => row.selected)?.k ?? summary.blocks;
  const blocks = counted(count, "block");
  if (summary.wide) {
    return `The network fell into ${counted(count, "connected part")}, reported as ${count === 1 ? "its block" : "blocks, which were not tested for independence"}.`;
  }
  const origin = forced
    ? `The variables were divided into ${blocks}. That division was forced, and the blocks are not independent of each other${blockProviso(summary)}.`
    : `A search over partitions, scored by their marginal likelihood and a prior, ${settings.blocks ? "was held to" : "gave"} ${blocks}${blockProviso(summary)}.`;
  return sentences(
    origin,
    count === summary.blocks
      ? !forced && blockMeaning(summary)
      : `Under the given δ the estimate has ${counted(summary.blocks, "block")}.`,
  );
}

function moduleWords({ noun, parts, early, summary }, cite) {
  if (noun !== "module") return null;
  const method = early
    ? "from normalised cuts, with their number guided by modularity"
    : summary.wide
      ? `found by the Louvain method ${cite("louvain")} on the sizes of the network's edges`
      : `proposed by the Louvain method ${cite("louvain")} on correlations and partial correlations, and ${summary.hidden_model ? "joined where their scores showed one dimension" : "refined under a model with a factor for each"}`;
  return `The variables fell into ${counted(parts.length, "module")}, ${method}.`;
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
  if (model.mode || !summary.diagnostics) return `The estimate is ${mode()}.`;
  if (!model.early) {
    return (
      !summary.wide &&
      `The estimate of the precision matrix is ${mode()}; in any block with few rows for its size it was refitted on a sparse graph.`
    );
  }
  return sentences(
    hasFullBlock(model) && `In any block with enough rows for its size, the estimate is ${mode()}.`,
    "Each block with few rows for its size had a posterior of its own, from which its edges were selected; the diagnostics are those of the block that mixed worst.",
  );
}

const defaultPriorWords = ({ early }) =>
  early
    ? "a prior that mixes a spike at zero with a slab, and learns the slab and the spread of the edges over the variables from the data"
    : "a spike-and-slab prior on the scale of partial correlations: an entry was zero unless it was an edge of a graph whose distribution of degrees was learned, and an edge came from a negative, a positive or a wide normal component, with the weights of all three and the size and spread of the first two learned from the data";

const jointPriorWords = (model) =>
  model.early
    ? "The groups had a joint prior, in which each entry of the precision matrix is zero, shared, or different between groups."
    : `The groups had a joint prior, ${defaultPriorWords(model)}. They shared the graph and each edge's component, with a value of their own; but for a learned share of the edges each group drew its own component, or lacked the edge.`;

function priorWords(model, cite) {
  const { prior, lambda, reference } = model.settings;
  // Beside the Fiedler prior's mode, the chains only fill in the latent cells.
  switch (model.mode && !model.early ? "mixture" : prior) {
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
      return defaultPriorWords(model);
  }
}

function diagnosticWords({ summary: { diagnostics }, atFdr }, cite) {
  const { rhat, ess, probability_error: probabilities, mean_error: means } = diagnostics;
  const judged = probabilities != null;
  return sentences(
    judged &&
      `Convergence was judged by the spread between chains${atFdr ? "" : ", and by the mixing of the fit and the edges"}: over the likely edges, the root mean square Monte Carlo error was ${fixed(probabilities)} for their probabilities and ${fixed(means)} posterior standard deviations for their means.`,
    rhat != null &&
      `The largest rank-normalised split R-hat ${cite("rhat")} was ${fixed(rhat)} and the smallest effective sample size ${whole(ess)}.`,
  );
}

function posteriorWords(model, cite) {
  const { summary, settings, groups, early, mode } = model;
  if (settings.from_draws)
    return "Posterior draws of the precision matrix came from another sampler.";
  if (!summary.diagnostics) return null;
  const { chains, warmup, draws } = summary.diagnostics;
  const blocksTogether = !early && summary.command === "blocks" && settings.prior === "mixture";
  const joint = model.joint || (groups.length > 1 && blocksTogether);
  const separate = groups.length > 1 && !joint;
  const sampler =
    summary.wide || (!joint && !mode && settings.prior === "fiedler")
      ? "Markov chain Monte Carlo"
      : `a form of the column-wise Gibbs sampler ${cite("lasso")}`;
  return sentences(
    mode && !early && "What the table leaves latent was first filled in from a posterior.",
    joint
      ? jointPriorWords(model)
      : `${separate ? "Each group's" : "The"} precision matrix had ${priorWords(model, cite)}.`,
    summary.wide &&
      "With so many variables, the pairs were screened, and only the candidates could be edges. Under that same prior, the likelihood was replaced by a pseudo-likelihood: the product of each variable's regression on the others, each raised to a power from 1/2, for a variable that the others do not predict, up to 3/4. The posterior is therefore an approximation.",
    `The posterior was sampled by ${sampler}, in ${counted(chains, "chain")} of ${separate ? "up to " : ""}${counted(draws, "draw")} after ${whole(warmup)} of warm-up (seed ${settings.seed}).`,
    diagnosticWords(model, cite),
  );
}

const convergenceWords = ({ summary: { converged, diagnostics } }) =>
  !converged &&
  `The run did not meet its criteria for convergence${diagnostics?.failed ? ` (${diagnostics.failed})` : ""}.`;

function envelopeWords({ envelope, future_n: future }, cite) {
  const rows = future ? ` to ${counted(future, "future sample")}` : "";
  return `whose expected fit${rows} lies in the ${percent(envelope)} posterior envelope ${cite("decoupling", "envelope")}`;
}

const hasFactors = ({ hidden, hidden_model: method }) => (method ? method !== "none" : hidden > 0);

function estimateWords({ settings, summary, path }, cite) {
  const usual = hasFactors(summary) ? "pcor" : "credible";
  const { rule = path.find((row) => row.selected)?.rule ?? usual, select = "supported" } = settings;
  const kept = select === "supported" ? ", plus every edge whose sign the posterior supports" : "";
  return `the sparsest graph ${envelopeWords(settings, cite)}${kept}. Its entries were set to zero ${RULE_WORDS[rule]}, and the rest refitted`;
}

function selectionWords(model, cite) {
  const { settings, summary, compared, joint, atFdr, mode, early } = model;
  const blocks = summary.command === "blocks";
  if ((blocks && !summary.diagnostics) || (mode && !early) || (compared && !joint)) return null;
  if (!atFdr)
    return `${compared ? "For each group we took" : "We report"} ${estimateWords(model, cite)}.`;
  return sentences(
    summary.hidden_model === "sampled" &&
      "In each draw, a pair was an edge if the sparse part had it, or if its observed partial correlation stood out from those that the factors and the misfit give all pairs.",
    `The network holds the pairs whose likelier sign has a posterior probability of at least one half, and whose q-value ${cite("qValues")} is within a false discovery rate of ${settings.fdr}, each at its posterior mean.`,
    summary.blocks > 1 &&
      !settings.blocks &&
      !summary.wide &&
      "A doubtful edge between two independent blocks was left out, and a sure one joined them.",
    !blocks &&
      !summary.wide &&
      `${compared ? "Each group's" : "The"} sparse estimate of the ${hasFactors(summary) ? "observed variables' " : ""}precision matrix ${compared ? "started from" : "is"} ${estimateWords(model, cite)}.`,
  );
}

const statisticWords = ({ summary, settings }) =>
  summary.absent != null &&
  sentences(
    `Centralities were computed in each kept draw, with 95% credible intervals${settings.communities ? " and given communities for bridge strength" : ""}.`,
    summary.absent > 0 &&
      `A pair was called absent if its partial correlation was under 0.1 in size with a probability of 0.95${["mixture", "spike-slab"].includes(settings.prior) ? ", its Bayes factor was at most 1/3," : ""} and there were samples enough to have shown one of that size.`,
    summary.absent === 0 && summary.undecided > 0 && "No pair could be called absent.",
  );

function testWords({ summary, settings }, cite) {
  if (summary.p_value == null) return "The groups were not shuffled, so there is no global test.";
  const what = summary.paired
    ? "within subjects"
    : summary.level === "within"
      ? "of whole subjects"
      : "of the group labels";
  if (settings.alpha != null) {
    return `Equality of the networks was tested at the level ${settings.alpha} by ${counted(summary.shuffles, "shuffle")} ${what}, with sequential stopping ${cite("shuffles")}. The statistic summed the evidence for a difference over the partial correlations of local regressions. The p-value is the larger of two: one from shuffling the observed rows, and one from shuffling the residuals of one posterior draw, observed as the real ones were. The same shuffles tested overall strength.`;
  }
  return `Equality of the networks was tested by ${counted(summary.shuffles, "shuffle")} ${what}, with sequential stopping ${cite("shuffles")}. Each dealt the residuals of one posterior draw into new groups, observed as the real ones were, and summed the evidence for a difference over the partial correlations of local regressions. The same shuffles tested overall strength, each module and each variable.`;
}

const moderatorWords = ({ settings, summary }, cite) =>
  settings.moderator &&
  sentences(
    `A change along ${settings.moderator} was measured by the slope of each partial correlation of local regressions on its ranks, after trends in each variable's mean and spread were removed.`,
    `The whole network was tested at the level ${settings.alpha} by ${counted(summary.shuffles, "shuffle")} with sequential stopping ${cite("shuffles")}, as the larger of the p-values from the observed rows and from the residuals of one posterior draw.`,
    `Only if that test passed were changes declared, at a false discovery rate of ${settings.fdr} ${cite("fdr")}, with half the weight on the network's edges.`,
  );

function comparisonWords(model, cite) {
  const { compared, joint, settings, summary, early } = model;
  if (!compared) return null;
  if (!joint) {
    const fit =
      settings.method === "fused"
        ? `adaptive joint graphical lasso ${cite("fused")}`
        : "fit under exact zeros and ties";
    return `The groups' posteriors were summarised by the ${fit} with the fewest differences ${envelopeWords(settings, cite)}. This does not control the rate of false differences.`;
  }
  const shuffled = summary.p_value != null;
  if (early) {
    return `Differences in partial correlation were declared at a false discovery rate of ${settings.fdr}, ${shuffled ? `as estimated from ${counted(summary.shuffles, "shuffle")} of the group labels, which also gave a sequential global test ${cite("shuffles")}` : "by their posterior probabilities alone"}. The groups' precision matrices were then fitted together, under the zeros and ties found.`;
  }
  return sentences(
    testWords(model, cite),
    `For each edge of any group, the posterior mean of the difference in partial correlation over its standard deviation was taken as a z-score${shuffled ? ", and rescaled by how much that edge varied under shuffling" : ""}.`,
    `Differences were declared at a false discovery rate of ${settings.fdr} ${cite("fdr")}${shuffled ? `, and only if the global p-value was within ${settings.alpha == null ? "that level too" : "both levels"}` : ""}.`,
    `Any other edge was called the same if its difference was within ${settings.equivalence} with a probability of 0.95.`,
    !summary.wide &&
      "The groups' estimates were fitted together, tied wherever no difference was declared.",
  );
}

const STEPS = [
  dataWords,
  observationWords,
  blockWords,
  moduleWords,
  blockEstimateWords,
  posteriorWords,
  convergenceWords,
  selectionWords,
  statisticWords,
  comparisonWords,
  moderatorWords,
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
