/* The account of a series, and of the levels of its subjects. */
#include "analysis/methods/steps.h"

static void tell_lags(prc_account *a)
{
    const bool trend = prc_has(a, "trend"), cycles = prc_has(a, "cycles");
    prc_say(a, "Lagged effects were those of a first-order vector autoregression, sampled with the "
               "network under a spike-and-slab prior, and standardised.");
    if (prc_figure(a, "missed_rows") > 0) {
        prc_say(a, "The gaps in time held %s, which the model treated as latent.",
                prc_counted(a, prc_figure(a, "missed_rows"), "missed occasion"));
    }
    if (prc_figure(a, "breaks") > 0) {
        prc_say(a, "The series was broken at %s, which no lag crossed.",
                prc_counted(a, prc_figure(a, "breaks"), "long or overnight gap"));
    }
    if (prc_figure(a, "subjects") > 0) {
        prc_say(a, prc_has(a, "level") ? "Those effects were averages over the subjects."
                                       : "With two waves, this was a cross-lagged panel model "
                                         "with no mean for each subject.");
    }
    if (trend || cycles) {
        prc_say(a, "The means followed %s%s%s in time.", trend ? "a polynomial trend" : "",
                trend && cycles ? " and " : "", cycles ? "sinusoidal cycles" : "");
    }
    if (prc_figure(a, "row_worth") + prc_figure(a, "lag_worth") < 1.98) {
        prc_say(
            a,
            "For the autocorrelation that was left %s%s, each sample counted as %.2f of one in the "
            "network, and as %.2f in the lagged effects.",
            prc_cite(a, "Bartlett 1935"),
            prc_has(a, "level") ? " and for differences between the subjects' effects" : "",
            prc_figure(a, "row_worth"), prc_figure(a, "lag_worth"));
    }
    if (prc_has(a, "lags_p_value")) {
        prc_say(
            a,
            "Each lagged effect was compared between groups by the larger of two p-values, from "
            "the posteriors and from least squares with cluster-robust errors, with the false "
            "discovery rate controlled %s.",
            prc_cite(a, "Benjamini and Hochberg 1995"));
    }
}

void prc_tell_levels(prc_account *a)
{
    if (prc_has(a, "series") && !prc_is(a, "level", "between")) {
        prc_say(a, "The samples formed a time series, and the network is that of what is new in "
                   "each, given the one before it.");
    }
    if (prc_has(a, "lags")) {
        tell_lags(a);
    }
    if (prc_has(a, "edges_between") && (prc_has(a, "panel") || prc_is(a, "level", "within"))) {
        prc_say(a, "Between subjects, the network was that of their latent means, sampled with "
                   "the variation within subjects under a Wishart prior.");
    }
}
