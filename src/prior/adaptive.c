/* The adaptive graphical lasso (Wang 2012): entry ij is Laplace(lambda_ij), and lambda_ij is
 * Gamma(r, s_ij). Peterson et al. (2013) raise s_ij where an edge is expected. */
#include <math.h>

#include "base/matrix.h"
#include "prior/priors.h"
#include "sampler/dense.h"

static const double HYPER_SHAPE = 0.01;

typedef struct adaptive {
    double diagonal_rate;
    double rates[]; /* s, p by p */
} adaptive;

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    (void)parameters;
    const int p = chain->p;
    return sizeof(adaptive) + prc_square(p) * sizeof(double);
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    (void)context;
    const prc_prior *prior = parameters;
    adaptive *state = chain->state;
    state->diagonal_rate = prc_prior_diagonal_rate(prior);
    for (size_t e = 0; e < prc_square(chain->p); e++) {
        state->rates[e] = prior->rates ? prior->rates[e] : PRC_ADAPTIVE_RATE;
    }
    return PRECISIO_OK;
}

static void draw_scales(prc_chain *chain, const prc_column *column, double *spare, double *weights)
{
    const adaptive *state = chain->state;
    const double *rates = state->rates + column->j * column->p;
    prc_random_gammas(&chain->random, 1 + HYPER_SHAPE, column->p, weights);
    for (int i = 0; i < column->p; i++) {
        weights[i] /= rates[i] + fabs(column->beta[i]);
    }
    prc_laplace_weights(column, &chain->random, weights, spare, weights);
}

static double log_density(void *chain, int i, int j, double value)
{
    const prc_chain *own = chain;
    const adaptive *state = own->state;
    return -(1 + HYPER_SHAPE) * log(state->rates[i * own->p + j] + fabs(value));
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    const adaptive *state = chain->state;
    return prc_dense_sweep(context, chain, work,
                           &(prc_dense){state->diagonal_rate, draw_scales, log_density});
}

const prc_model prc_adaptive_model = {.id = PRC_MODEL_ADAPTIVE,
                                      .tallies_signs = true,
                                      .state_size = state_size,
                                      .work_size = prc_dense_work_size,
                                      .start = start,
                                      .sweep = sweep};
