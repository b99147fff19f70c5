/* The Bayesian graphical lasso (Wang 2012): entries are Laplace(lambda), and lambda is fixed or
 * Gamma(1, 0.01). */
#include <math.h>

#include "base/matrix.h"
#include "prior/priors.h"
#include "sampler/dense.h"

static const double HYPER_SHAPE = 1, HYPER_RATE = 0.01;

typedef struct lasso {
    double lambda;
    double diagonal_rate; /* NaN when it is lambda */
    bool learned;
} lasso;

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    (void)parameters;
    (void)chain;
    return sizeof(lasso);
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    (void)context;
    const prc_prior *prior = parameters;
    *(lasso *)chain->state = (lasso){prior->lambda, prior->diagonal_rate, isnan(prior->lambda)};
    return PRECISIO_OK;
}

static void draw_scales(prc_chain *chain, const prc_column *column, double *spare, double *weights)
{
    const lasso *state = chain->state;
    for (int i = 0; i < column->stride; i++) {
        weights[i] = state->lambda;
    }
    prc_laplace_weights(column, &chain->random, weights, spare, weights);
}

/* The scales are integrated out here, and drawn again before they are next used. */
static double draw_lambda(prc_chain *chain, bool with_diagonal)
{
    const int p = chain->p;
    const double *precision = chain->lanes->precision;
    double rate = HYPER_RATE;
    for (int i = 0; i < p; i++) {
        double sum = with_diagonal ? precision[i * p + i] / 2 : 0;
        for (int j = 0; j < i; j++) {
            sum += fabs(precision[i * p + j]);
        }
        rate += sum;
    }
    const double shape = HYPER_SHAPE + (double)prc_pair_count(p) + (with_diagonal ? p : 0);
    return prc_random_gamma(&chain->random, shape) / rate;
}

static double log_density(void *chain, int i, int j, double value)
{
    (void)i, (void)j;
    const lasso *state = ((prc_chain *)chain)->state;
    return -state->lambda * fabs(value);
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    lasso *state = chain->state;
    const bool shared = isnan(state->diagonal_rate);
    if (state->learned) {
        state->lambda = draw_lambda(chain, shared);
    }
    return prc_dense_sweep(
        context, chain, work,
        &(prc_dense){shared ? state->lambda : state->diagonal_rate, draw_scales, log_density});
}

const prc_model prc_lasso_model = {.id = PRC_MODEL_LASSO,
                                   .tallies_signs = true,
                                   .state_size = state_size,
                                   .work_size = prc_dense_work_size,
                                   .start = start,
                                   .sweep = sweep};
