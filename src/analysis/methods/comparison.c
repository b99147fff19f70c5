/* The account of a comparison between groups, or along a moderator. */
#include "analysis/methods/steps.h"

bool prc_ran_method(const prc_account *a, const char *method)
{
    return prc_has(a, "differences") && !prc_has(a, "settings/moderator") &&
           prc_is(a, "settings/method", method);
}

static void tell_test(prc_account *a, const char *shuffled)
{
    prc_say(a,
            "The whole network was tested at the level %g by %s %s, with sequential stopping %s. "
            "The p-value is the larger of two: one from shuffling the observed samples, and one "
            "from shuffling the residuals of a posterior draw, observed as the real ones were.",
            prc_figure(a, "settings/alpha"), prc_counted(a, prc_figure(a, "shuffles"), "shuffle"),
            prc_has(a, "paired")           ? "within subjects"
            : prc_is(a, "level", "within") ? "of whole subjects"
                                           : shuffled,
            prc_cite(a, "Besag and Clifford 1991"));
}

static void tell_declaring(prc_account *a, const char *score, const char *weights)
{
    const bool tested = prc_has(a, "p_value");
    if (tested && prc_figure(a, "p_value") > prc_figure(a, "settings/alpha")) {
        prc_say(a, "Since that test did not pass, no single difference was declared.");
    } else {
        prc_say(a, "%s were declared at a false discovery rate of %g%% %s%s, from %s%s.",
                tested ? "Since that test passed, single differences" : "Differences",
                100 * prc_figure(a, "settings/fdr"), prc_cite(a, "Benjamini and Hochberg 1995"),
                weights, score, tested ? ", calibrated by the shuffles" : "");
    }
    if (prc_rows_with(a, "edges/status", "same") > 0) {
        prc_say(a,
                "An edge was called the same if its difference was within %g with a probability "
                "of 0.95.",
                prc_figure(a, "settings/equivalence"));
    }
}

void prc_tell_comparison(prc_account *a)
{
    if (prc_has(a, "settings/moderator")) {
        prc_say(a,
                "A change along %s was measured by the slope on its ranks of each partial "
                "correlation of local regressions, after trends in each variable's mean and spread "
                "were removed.",
                prc_word(a, "settings/moderator"));
        tell_test(a, "of the samples");
        tell_declaring(a, "the slopes' z-scores", ", with half the weight on the network's edges");
    } else if (prc_ran_method(a, "joint")) {
        if (prc_has(a, "p_value")) {
            prc_say(a, "The groups were compared by the summed evidence for a difference in the "
                       "partial correlations of local regressions.");
            tell_test(a, "of the group labels");
        } else {
            prc_say(a, "The groups were not shuffled, so there was no test of the whole network.");
        }
        tell_declaring(a, "each difference's posterior mean over its standard deviation", "");
        if (!prc_has(a, "wide")) {
            prc_say(a, "The groups' precision matrices were then fitted together, and tied "
                       "wherever no difference was declared.");
        }
    }
}

void prc_tell_search(prc_account *a)
{
    const bool fused = prc_ran_method(a, "fused");
    if (fused || prc_ran_method(a, "tied")) {
        prc_say(a,
                "The groups' posteriors were summarised by the %s%s with the fewest differences "
                "%s. This does not control the rate of false differences.",
                fused ? "adaptive joint graphical lasso " : "fit under exact zeros and ties",
                fused ? prc_cite(a, "Danaher, Wang and Witten 2014") : "", prc_within_envelope(a));
    }
}
