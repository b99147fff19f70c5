/* The graphical horseshoe (Li, Craig and Bhadra 2019): entry ij is N(0, l_ij^2 t^2), and l_ij and t
 * are half-Cauchy. An inverse-gamma auxiliary for each makes every update conjugate. */
#include <math.h>

#include "base/matrix.h"
#include "prior/priors.h"
#include "sampler/dense.h"

/* Keeps products of the precisions finite; the prior has mass 1e-50 beyond it. */
static const double MOST_PRECISION = 1e100;

typedef struct horseshoe {
    double diagonal_rate;
    double global;  /* 1 / t^2 */
    double local[]; /* 1 / l_ij^2, p by p */
} horseshoe;

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    (void)parameters;
    const int p = chain->p;
    return sizeof(horseshoe) + prc_square(p) * sizeof(double);
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    (void)context;
    horseshoe *state = chain->state;
    state->diagonal_rate = prc_prior_diagonal_rate(parameters);
    for (size_t e = 0; e < prc_square(chain->p); e++) {
        state->local[e] = 1;
    }
    /* t moves by about 1/p of itself in a sweep, so it starts near where sparse graphs put it, in
     * the units of the starting diagonal. */
    double mean_diagonal = 0;
    for (int j = 0; j < chain->p; j++) {
        mean_diagonal += chain->lanes->precision[j * chain->p + j] / chain->p;
    }
    state->global = pow((chain->index % 2 ? 1 : 2) * chain->p / mean_diagonal, 2);
    return PRECISIO_OK;
}

static void draw_scales(prc_chain *chain, const prc_column *column, double *spare, double *weights)
{
    horseshoe *state = chain->state;
    const int p = column->p, j = column->j;
    const double global = state->global, *beta = column->beta;
    const double *first = spare, *second = spare + column->stride;
    double *local = state->local;
    prc_random_exponentials(&chain->random, 2 * (size_t)column->stride, spare);
    for (int i = 0; i < p; i++) {
        /* The auxiliary's inverse is first / grown; the new precision is exponential given it. */
        const double grown = 1 + local[j * p + i];
        const double drawn =
            second[i] * grown / (first[i] + 0.5 * grown * global * beta[i] * beta[i]);
        const double bounded = drawn < MOST_PRECISION ? drawn : MOST_PRECISION;
        local[j * p + i] = local[i * p + j] = bounded;
        weights[i] = bounded * global;
    }
}

static void draw_global(prc_chain *chain)
{
    horseshoe *state = chain->state;
    const int p = chain->p;
    const double *precision = chain->lanes->precision;
    double rate = prc_random_exponential(&chain->random) / (1 + state->global);
    for (int i = 1; i < p; i++) {
        double sum = 0;
        for (int j = 0; j < i; j++) {
            sum += precision[i * p + j] * precision[i * p + j] * state->local[i * p + j];
        }
        rate += sum / 2;
    }
    const double shape = ((double)prc_pair_count(p) + 1) / 2;
    state->global = fmin(prc_random_gamma(&chain->random, shape) / rate, MOST_PRECISION);
}

static double log_density(void *chain, int i, int j, double value)
{
    const prc_chain *own = chain;
    const horseshoe *state = own->state;
    return -state->local[i * own->p + j] * state->global * value * value / 2;
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    const horseshoe *state = chain->state;
    const precisio_status status = prc_dense_sweep(
        context, chain, work, &(prc_dense){state->diagonal_rate, draw_scales, log_density});
    draw_global(chain);
    return status;
}

const prc_model prc_horseshoe_model = {.id = PRC_MODEL_HORSESHOE,
                                       .tallies_signs = true,
                                       .state_size = state_size,
                                       .work_size = prc_dense_work_size,
                                       .start = start,
                                       .sweep = sweep};
