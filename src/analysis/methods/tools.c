/* The account of the verbs that fit no table. */
#include "analysis/methods/steps.h"

/* A number other than 0, or a matrix that was given. */
static bool weighs(const prc_account *a, const char *path)
{
    return prc_has(a, path) && prc_figure(a, path) != 0;
}

static const char *phrase_weight(prc_account *a, const char *path)
{
    return prc_is(a, path, "given") ? "a weight for each entry"
                                    : prc_phrase(a->pool, "the weight %g", prc_figure(a, path));
}

static void tell_solve(prc_account *a, const char *version)
{
    prc_say(a, "We maximised a Gaussian likelihood over precision matrices with Precisio %s.",
            version);
    if (weighs(a, "settings/lambda")) {
        prc_say(a, "A lasso penalty with %s applied to the entries%s.",
                phrase_weight(a, "settings/lambda"),
                prc_has(a, "settings/penalize-diagonal") ? "" : " off the diagonal");
    }
    if (weighs(a, "settings/fuse")) {
        prc_say(a, "A fused penalty %s with %s applied to the differences between conditions.",
                prc_cite(a, "Danaher, Wang and Witten 2014"), phrase_weight(a, "settings/fuse"));
    }
    if (prc_has(a, "settings/pattern")) {
        prc_say(a, "A given pattern of entries was held at zero.");
    }
}

void prc_tell_tool(prc_account *a)
{
    const char *version = prc_word(a, "version");
    if (prc_is(a, "command", "solve")) {
        tell_solve(a, version);
    } else if (prc_is(a, "command", "simulate")) {
        prc_say(
            a, "We simulated samples from a Gaussian graphical model with Precisio %s (seed %.0f).",
            version, prc_figure(a, "settings/seed"));
    } else if (prc_is(a, "command", "plan")) {
        prc_say(a,
                "With Precisio %s, we simulated %.0f studies of each size from a given network, "
                "and analysed each with short chains at a false discovery rate of %g%%.",
                version, prc_figure(a, "settings/repeats"), 100 * prc_figure(a, "settings/fdr"));
    } else if (prc_has(a, "forecasts")) {
        prc_say(a,
                "With Precisio %s, we forecast each new sample from those before it, by a Kalman "
                "filter on a fitted vector autoregression of the normal scores.",
                version);
    } else if (prc_is(a, "command", "predict")) {
        prc_say(a,
                "With Precisio %s, we applied a fitted Gaussian graphical model to new samples. "
                "Their normal scores were taken to follow a multivariate Student distribution with "
                "the correlations of the posterior mean covariance.",
                version);
    } else {
        prc_say(a, "We read the table with Precisio %s, and fitted no model.", version);
    }
}
