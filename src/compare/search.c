#include "compare/search.h"

#include <math.h>
#include <string.h>

#include "network/envelope.h"

/* The paper starts from graphs well inside the envelope, to leave room for the ties. */
static const double START_LEVEL = 0.6;

bool prc_search_is_common_zero(const prc_search *search, int i, int j)
{
    for (int c = 0; c < search->groups; c++) {
        if (search->starts[c][i * search->p + j] != 0) {
            return false;
        }
    }
    return true;
}

void prc_search_declare_unequal(prc_search *search)
{
    const int p = search->p;
    bool *declared = search->trial.declared;
    for (int i = 1; i < p; i++) {
        for (int j = 0; j < i; j++) {
            const double *entry = search->trial.precision + i * p + j;
            for (int b = 1; b < search->groups; b++) {
                for (int a = 0; a < b; a++) {
                    *declared++ = entry[a * prc_square(p)] != entry[b * prc_square(p)];
                }
            }
        }
    }
}

static void describe_trial(const prc_search *search, prc_search_step *step)
{
    const int p = search->p;
    step->inside = step->fit >= search->floor;
    step->zeros_held = true;
    for (size_t k = 0; k < prc_contrast_count(p, search->groups); k++) {
        step->differences += search->trial.declared[k];
    }
    for (int c = 0; c < search->groups; c++) {
        const double *precision = search->trial.precision + c * prc_square(p);
        for (int i = 1; i < p; i++) {
            for (int j = 0; j < i; j++) {
                if (precision[i * p + j] != 0) {
                    step->edges++;
                    step->zeros_held &= !prc_search_is_common_zero(search, i, j);
                }
            }
        }
    }
}

static bool is_better(const prc_search_step *step, const prc_search_step *best)
{
    if (!step->inside || !step->zeros_held) {
        return false;
    }
    return !best->inside || step->differences < best->differences ||
           (step->differences == best->differences && step->fit > best->fit);
}

prc_search_step prc_search_offer(prc_search *search, prc_search_step step)
{
    describe_trial(search, &step);
    if (search->step_count == 0 || is_better(&step, &search->steps[search->selected])) {
        search->selected = search->step_count;
        search->best.converged = search->trial.converged;
        memcpy(search->best.precision, search->trial.precision,
               search->groups * prc_square(search->p) * sizeof(double));
        memcpy(search->best.declared, search->trial.declared,
               prc_contrast_count(search->p, search->groups) * sizeof(bool));
    }
    search->steps[search->step_count++] = step;
    return step;
}

precisio_status prc_search_start(prc_context *context, prc_pool *pool, int groups,
                                 const prc_posterior *posteriors, double level, prc_search *search)
{
    precisio_status status;
    const int p = posteriors->p;
    const prc_envelope_request request = {
        .rule = PRC_RULE_CREDIBLE, .selection = PRC_SELECT_SPARSEST, .level = START_LEVEL};
    prc_search_step step = {.lambda1 = NAN, .lambda2 = NAN, .separation = NAN};
    *search = (prc_search){.p = p, .groups = groups, .posteriors = posteriors};
    search->trial = prc_comparison_new(pool, p, groups);
    search->best = prc_comparison_new(pool, p, groups);
    search->trial.converged = true;
    PRC_TRY(PRC_CHECK(context, pool));
    for (int c = 0; c < groups; c++) {
        prc_sparse_estimate network;
        PRC_TRY(prc_envelope_select(context, pool, &posteriors[c], &request, &network));
        search->weights[c] = posteriors[c].n;
        search->starts[c] = network.precision;
        step.fit += posteriors[c].n * network.fit;
        memcpy(search->trial.precision + c * prc_square(p), network.precision,
               prc_square(p) * sizeof(double));
    }
    PRC_TRY(
        prc_envelope_floor(context, groups, posteriors, search->weights, level, &search->floor));
    prc_search_declare_unequal(search);
    prc_search_offer(search, step);
done:
    return status;
}
