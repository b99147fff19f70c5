// The start of the account: the table, and what the model put between it and the network.
import { givenFactors, kindCounts } from "./describe.js";
import { asList, counted, listed, percent, sentences, whole } from "./format.js";

const TRANSFORM_WORDS = {
  auto: "Any variable that was plainly not normal was replaced by its normal scores.",
  log: "Variables were log-transformed.",
  rank: "Variables were replaced by their normal scores.",
};

const LEVEL_WORDS = {
  within: "the network is that of changes within subjects, each of whom had a mean of their own",
  between: "the network is that of the subjects' means",
};

export function dataWords({ summary, settings, groups, nodes }) {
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

function kindWords(model) {
  const has = (...kinds) => model.nodes.some(({ kind }) => kinds.includes(kind));
  const counts = kindCounts(model);
  return sentences(
    counts.length > 0 && `The variables were of these kinds: ${listed(counts)}.`,
    has("binary", "ordinal") &&
      "Each binary or ordinal variable was modelled as a latent normal one cut at thresholds, and its partial correlations are those of the latent variable.",
    has("censored") && "Values at a floor or a limit of detection were drawn below it.",
    has("count") && "Small counts were taken to place a latent value only within an interval.",
  );
}

const HIDDEN_WORDS = {
  sampled:
    "The observed variables' precision matrix was a sparse network, less a low-rank part for hidden factors whose loadings shrank towards zero, with a Wishart misfit around the whole. All three were sampled together, so no number of factors was chosen.",
  components:
    "Hidden factors were taken out beforehand, by shrinking the leading principal components to the size of the next.",
};

/** A result of 0.2.0 has no `hidden_model`. */
const searchWords = ({ summary, settings }) =>
  summary.hidden > 0 &&
  sentences(
    "The hidden factors' normal scores and loadings were sampled with the network.",
    !Number.isInteger(Number(settings.hidden)) &&
      "A principal component counted as a factor if it predicted many variables better than their own neighbours did.",
  );

function factorWords(model) {
  const { hidden, hidden_model: method, hidden_removed: removed, factors = [] } = model.summary;
  const share = percent(Number(factors.reduce((sum, one) => sum + one.share, 0).toFixed(2)));
  return sentences(
    method ? HIDDEN_WORDS[method] : searchWords(model),
    hidden > 0 && `The network is ${givenFactors(model.summary)}, with ${share} of the variance.`,
    method === "sampled" &&
      removed === 0 &&
      "What the factors explain was kept in the network, as it is for items and for few variables.",
  );
}

export function observationWords(model) {
  const { subjects, level, series, row_weights: weighted } = model.summary;
  return sentences(
    kindWords(model),
    subjects > 0 &&
      `The samples came from ${counted(subjects, "subject")}${level ? `, and ${LEVEL_WORDS[level]}` : ""}.`,
    series &&
      "The samples formed a time series, and the network is that of what is new in each, given the one before it.",
    weighted &&
      "Each sample had a weight of its own, which gives a multivariate Student distribution with learned degrees of freedom.",
    factorWords(model),
  );
}
