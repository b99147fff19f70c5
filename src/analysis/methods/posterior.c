/* The account of the prior, the hidden factors and the chains. */
#include <math.h>

#include "analysis/methods/steps.h"

const char *prc_published_prior(prc_account *a)
{
    const char *prior = "settings/prior";
    if (prc_is(a, prior, "horseshoe")) {
        return prc_phrase(a->pool, "the graphical horseshoe prior %s",
                          prc_cite(a, "Li, Craig and Bhadra 2019"));
    }
    if (prc_is(a, prior, "lasso")) {
        return prc_phrase(a->pool, "the Bayesian graphical lasso prior %s, with λ %s",
                          prc_cite(a, "Wang 2012"),
                          prc_has(a, "settings/lambda")
                              ? prc_phrase(a->pool, "= %g", prc_figure(a, "settings/lambda"))
                              : "learned from the data");
    }
    if (prc_is(a, prior, "adaptive")) {
        const bool informed = prc_has(a, "settings/reference");
        return prc_phrase(a->pool, "the adaptive graphical lasso prior %s%s%s",
                          prc_cite(a, "Wang 2012"),
                          informed ? ", informed by a reference network " : "",
                          informed ? prc_cite(a, "Peterson et al. 2013") : "");
    }
    if (prc_is(a, prior, "fiedler")) {
        return prc_phrase(a->pool, "the Fiedler prior %s",
                          prc_cite(a, "Arbel, Beraha and Bystrova 2021"));
    }
    return prc_is(a, prior, "spike-slab")
               ? "a spike-and-slab prior whose weight and variance were learned from the data"
               : NULL;
}

void prc_tell_prior(prc_account *a)
{
    if (prc_has(a, "settings/from-draws") || !prc_has(a, "diagnostics")) {
        return;
    }
    const char *published = prc_ran_mode(a) ? NULL : prc_published_prior(a);
    size_t count;
    precisio_get_texts(a->summary, "groups", &count);
    const bool groups = count > 1;
    const bool joint =
        groups && (prc_ran_method(a, "joint") ||
                   (prc_is(a, "command", "blocks") && prc_is(a, "settings/prior", "mixture")));
    if (prc_ran_mode(a)) {
        prc_say(a, "What the table left latent was first filled in from a posterior.");
    }
    prc_say(a, "%s had %s.",
            joint    ? "The groups' networks"
            : groups ? "Each group's network"
                     : "The network",
            published ? published
                      : "a spike-and-slab prior on the scale of partial correlations, in which the "
                        "distribution of the variables' degrees and a normal mixture for the "
                        "edges' sizes were learned from the data");
    if (prc_has(a, "settings/diagonal-rate")) {
        prc_say(a, "The diagonal of the precision matrix had an exponential prior of rate %g.",
                prc_figure(a, "settings/diagonal-rate") / 2);
    }
    if (joint) {
        prc_say(a, "Under this joint prior the groups shared a graph, but for a learned share of "
                   "its edges, and each had its own value of every edge.");
    }
    const bool mapped = prc_has(a, "settings/reference"), layered = prc_has(a, "layers");
    if (!published && !prc_ran_mode(a) && (mapped || layered)) {
        prc_say(a,
                "A pair's prior odds depended on %s%s%s, by amounts that were learned with the "
                "network %s.",
                mapped ? "the reference networks that held it" : "",
                mapped && layered ? " and on " : "", layered ? "its variables' layers" : "",
                prc_cite(a, "Jewson et al. 2024"));
    }
    if (prc_has(a, "wide")) {
        prc_say(a, "With so many variables, only screened pairs could be edges, and the posterior "
                   "was approximated by a tempered pseudo-likelihood: the product of each "
                   "variable's regression on the others.");
    }
}

void prc_tell_hidden(prc_account *a)
{
    const double removed = prc_figure(a, "hidden_removed");
    if (prc_is(a, "hidden_model", "sampled")) {
        prc_say(a, "The precision matrix of the observed variables was modelled as that sparse "
                   "network, less a low-rank part for hidden factors whose loadings shrank towards "
                   "zero, with a Wishart misfit around the whole. All three were sampled together, "
                   "so no number of factors was chosen.");
        if (removed < 1) {
            prc_say(a,
                    "With few measured variables, what the factors explained was %s the network.",
                    removed > 0 ? "partly kept in" : "kept in");
        }
    } else if (prc_is(a, "hidden_model", "components")) {
        prc_say(a, "Hidden factors were taken out beforehand, by shrinking the leading principal "
                   "components to the size of the next.");
    }
}

static void tell_diagnostics(prc_account *a)
{
    if (prc_figure(a, "diagnostics/probability_error") > 0) {
        prc_say(a,
                "Convergence was judged by the agreement between chains: over the likely edges, "
                "the root mean square Monte Carlo error was %.3f for their probabilities, and %.3f "
                "posterior standard deviations for their means.",
                prc_figure(a, "diagnostics/probability_error"),
                prc_figure(a, "diagnostics/mean_error"));
    }
    if (prc_has(a, "diagnostics/rhat") && prc_has(a, "diagnostics/ess")) {
        prc_say(a,
                "The largest rank-normalised split R-hat %s was %.3f, and the smallest effective "
                "sample size %.0f.",
                prc_cite(a, "Vehtari et al. 2021"), prc_figure(a, "diagnostics/rhat"),
                round(prc_figure(a, "diagnostics/ess")));
    }
}

void prc_tell_chains(prc_account *a)
{
    if (prc_has(a, "settings/from-draws")) {
        prc_say(a, "Posterior draws of the precision matrix came from another sampler.");
    } else if (prc_has(a, "diagnostics")) {
        const bool gibbs =
            !prc_has(a, "wide") && (prc_ran_mode(a) || !prc_is(a, "settings/prior", "fiedler"));
        const bool uneven =
            prc_has(a, "groups") && !prc_ran_method(a, "joint") && !prc_has(a, "settings/draws");
        prc_say(a, "We sampled by %s%s, in %s of %s%s each, after %.0f of warm-up (seed %.0f).",
                gibbs ? "a form of the column-wise Gibbs sampler " : "Markov chain Monte Carlo",
                gibbs ? prc_cite(a, "Wang 2012") : "",
                prc_counted(a, prc_figure(a, "diagnostics/chains"), "chain"),
                uneven ? "up to " : "", prc_counted(a, prc_figure(a, "diagnostics/draws"), "draw"),
                prc_figure(a, "diagnostics/warmup"), prc_figure(a, "settings/seed"));
        if (prc_figure(a, "diagnostics/starts") > 1) {
            prc_say(a,
                    "Each chain was started %.0f times, and the result averages over the starts.",
                    prc_figure(a, "diagnostics/starts"));
        }
        tell_diagnostics(a);
    }
    if (!prc_has(a, "converged")) {
        prc_say(a, "The run did not meet its criteria for convergence.");
    }
}
