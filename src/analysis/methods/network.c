/* The account of how the edges, the blocks and the statistics were read from the posterior. */
#include "analysis/methods/steps.h"
#include "network/absence.h"

bool prc_ran_mode(const prc_account *a)
{
    return prc_is(a, "command", "blocks") &&
           (prc_has(a, "settings/delta") || prc_figure(a, "settings/within") > 0 ||
            prc_is(a, "settings/prior", "fiedler"));
}

const char *prc_within_envelope(prc_account *a)
{
    const double future = prc_figure(a, "settings/future-n");
    return prc_phrase(
        a->pool, "whose expected fit%s%s %s lay in the %g%% posterior envelope %s",
        future > 0 ? " to " : "", future > 0 ? prc_counted(a, future, "future sample") : "",
        prc_cite(a, "Hahn and Carvalho 2015"), 100 * prc_figure(a, "settings/envelope"),
        prc_cite(a, "“Sparse estimates from dense precision matrix posteriors”"));
}

static void tell_estimate(prc_account *a, const char *subject)
{
    static const char *const RULES[][2] = {
        {"credible", "their credible intervals"},
        {"pcor", "the size of their partial correlations"},
        {"ratio", "the ratio of their partial correlations to those under a conjugate prior"},
        {"lasso", "an adaptive graphical lasso"}};
    const char *tried[sizeof RULES / sizeof *RULES];
    size_t count = 0;
    for (size_t r = 0; r < sizeof RULES / sizeof *RULES; r++) {
        if (prc_rows_with(a, "path/rule", RULES[r][0]) > 0) {
            tried[count++] = RULES[r][1];
        }
    }
    if (count > 0) {
        prc_say(
            a,
            "%s the sparsest graph %s%s. Entries were set to zero by %s%s, and the rest refitted.",
            subject, prc_within_envelope(a),
            prc_is(a, "settings/select", "sparsest")
                ? ""
                : ", plus every edge whose sign the posterior supported",
            count > 1 ? "each of several rules, namely " : "", prc_listed(a, tried, count));
    }
}

void prc_tell_edges(prc_account *a)
{
    if (prc_has(a, "settings/rule") || prc_has(a, "settings/select")) {
        tell_estimate(a, prc_has(a, "pairs") ? "For each group we took" : "We report");
        return;
    }
    if (!prc_has(a, "edges") || prc_ran_mode(a) || prc_ran_method(a, "fused") ||
        prc_ran_method(a, "tied")) {
        return;
    }
    if (prc_is(a, "hidden_model", "sampled")) {
        prc_say(a,
                "In each draw, a pair counted as an edge if it was in the sparse network, or if "
                "it stood out from the weak ties that the factors and the misfit give all pairs.");
    }
    prc_say(a,
            "We report, at their posterior means, the edges whose likelier sign had a posterior "
            "probability of at least one half and whose q-value %s was within a false discovery "
            "rate of %g%%.",
            prc_cite(a, "Newton et al. 2004"), 100 * prc_figure(a, "settings/fdr"));
    if (prc_figure(a, "doubtful_edges") > 0) {
        prc_say(a, "Between independent blocks, we left out %s.",
                prc_counted(a, prc_figure(a, "doubtful_edges"), "doubtful edge"));
    }
    tell_estimate(a, prc_ran_method(a, "joint")
                         ? "Each group's estimate of the precision matrix started from"
                         : "The estimate of the precision matrix was");
}

static const char *phrase_delta(prc_account *a)
{
    size_t count;
    const double *delta = precisio_get_numbers(a->summary, "settings/delta", &count);
    return count > 1 ? "a δ for each eigenvalue"
                     : prc_phrase(a->pool, "δ = %.4g", count ? *delta : prc_figure(a, "delta"));
}

static void tell_modules(prc_account *a)
{
    prc_say(a,
            "Modules were proposed by the Louvain method %s on correlations and partial "
            "correlations, and joined unless their scores showed more than one dimension %s.",
            prc_cite(a, "Blondel et al. 2008"), prc_cite(a, "Braeken and van Assen 2017"));
}

void prc_tell_blocks(prc_account *a)
{
    if (!prc_has(a, "blocks")) {
        return;
    }
    if (prc_has(a, "wide")) {
        prc_say(a, "Modules were found by the Louvain method %s on the sizes of the edges.",
                prc_cite(a, "Blondel et al. 2008"));
        return;
    }
    prc_say(a,
            "Blocks, or independent sets of variables, were sought by a search over partitions, "
            "scored by their marginal likelihood and a prior%s.",
            prc_has(a, "blocks_given_hidden") ? ", after the hidden factors were taken out" : "");
    if (prc_has(a, "settings/blocks")) {
        prc_say(a, "The number of blocks was set to %.0f.", prc_figure(a, "settings/blocks"));
    }
    if (prc_figure(a, "modules") > prc_figure(a, "blocks")) {
        tell_modules(a);
    }
    if (prc_is(a, "command", "blocks")) {
        prc_say(a,
                "The estimate of the precision matrix was the mode around that partition under the "
                "Fiedler prior %s, with %s, ρ = %g and η = %g.",
                prc_cite(a, "Arbel, Beraha and Bystrova 2021"), phrase_delta(a),
                prc_figure(a, "settings/within"), prc_figure(a, "settings/eta"));
    }
    if (prc_has(a, "blocks_refitted")) {
        prc_say(a, "In blocks with few samples for their size, it was refitted on a sparse graph.");
    }
}

void prc_tell_statistics(prc_account *a)
{
    if (prc_has(a, "absent") && prc_figure(a, "edges") > 0) {
        prc_say(a, "Centralities were computed in each kept draw, with 95%% credible intervals%s.",
                prc_has(a, "settings/communities") ? " and given communities for bridge strength"
                                                   : "");
    }
    if (prc_has(a, "case_dropping")) {
        prc_say(a,
                "For the case-dropping coefficients %s, the analysis was repeated with one short "
                "chain on %s that lacked from 5%% to 75%% of the cases.",
                prc_cite(a, "Epskamp, Borsboom and Fried 2018"),
                prc_counted(a, prc_figure(a, "settings/subsamples"), "subsample"));
    }
    if (prc_figure(a, "absent") > 0) {
        const bool sparse =
            !prc_has(a, "settings/from-draws") &&
            (prc_is(a, "settings/prior", "mixture") || prc_is(a, "settings/prior", "spike-slab"));
        prc_say(a,
                "A pair was called absent if its partial correlation was under %g in size with a "
                "probability of 0.95%s and there were samples enough to have shown one of that "
                "size.",
                PRC_MATTERING, sparse ? ", its Bayes factor was at most 1/3," : "");
    }
}
