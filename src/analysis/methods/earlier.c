/* Releases 0.1.0 and 0.2.0 stored no account, and their models were others. */
#include "analysis/methods/steps.h"

static void tell_model(prc_account *a, bool first)
{
    const char *published = prc_published_prior(a);
    if (prc_has(a, "diagnostics") && !prc_has(a, "settings/from-draws") && !prc_ran_mode(a)) {
        prc_say(a, "The precision matrix had %s%s.",
                published ? published
                          : "a spike-and-slab prior whose slab, and whose spread of edges over the "
                            "variables, were learned from the data",
                prc_ran_method(a, "joint") ? ", jointly for the groups" : "");
    }
    if (prc_figure(a, "hidden") > 0) {
        prc_say(a, "The scores and loadings of %s were sampled with the network.",
                prc_counted(a, prc_figure(a, "hidden"), "hidden factor"));
    }
    if (prc_has(a, "blocks") && !prc_has(a, "wide")) {
        prc_say(a,
                "Blocks came from a search over partitions, scored by their marginal likelihood.");
    }
    if (prc_ran_mode(a) || (first && prc_is(a, "command", "blocks"))) {
        prc_say(a, "The estimate was based on the mode under the Fiedler prior %s.",
                prc_cite(a, "Arbel, Beraha and Bystrova 2021"));
    } else if (!prc_has(a, "edges") || prc_ran_method(a, "fused") || prc_ran_method(a, "tied")) {
        return;
    } else if (first || prc_has(a, "settings/rule") || prc_has(a, "settings/select")) {
        prc_say(a, "The network was based on the sparsest graph %s.", prc_within_envelope(a));
    } else {
        prc_say(a, "Edges were selected by their q-values %s.", prc_cite(a, "Newton et al. 2004"));
    }
}

void prc_tell_earlier(prc_account *a)
{
    size_t count;
    const char *const *notes = precisio_get_texts(a->summary, "notes", &count);
    for (size_t k = 0; k < count && notes[k]; k++) {
        prc_say(a, "%s", notes[k]);
    }
    tell_model(a, !prc_has(a, "hidden"));
    if (prc_ran_method(a, "joint")) {
        if (prc_has(a, "p_value")) {
            prc_say(a, "Equality of the networks was tested by %s, with sequential stopping %s.",
                    prc_counted(a, prc_figure(a, "shuffles"), "shuffle"),
                    prc_cite(a, "Besag and Clifford 1991"));
        }
        prc_say(a, "Differences were declared at a false discovery rate of %g%%.",
                100 * prc_figure(a, "settings/fdr"));
    }
}
