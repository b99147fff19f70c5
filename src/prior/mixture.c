/* The default prior. An entry is zero unless it is an edge of a graph whose law of degrees is
 * learned (degrees.h). An edge comes from a slab of three normals with learned weights: a negative
 * and a positive one, each of learned size and spread, and a wide one for the exceptions.
 *
 * The prior is stated for K_ij / (u_i u_j), where u_j^2 is a fixed first estimate of K_jj. So the
 * slab is on the scale of partial correlations, however well the others predict a variable. */
#include <math.h>

#include "base/matrix.h"
#include "observe/neighbours.h"
#include "prior/degrees.h"
#include "prior/priors.h"
#include "prior/walk.h"
#include "sampler/posterior.h"
#include "sampler/sparse.h"

enum { NEGATIVE, POSITIVE, WIDE };
enum { SIZE, SPREAD, PARAMETERS };

static const double WIDE_SD = 0.4;
/* A side's size is log-uniform from this many standard errors up to 1. A smaller slab could not be
 * told from the spike, and its weight would then be free to call noise edges. */
static const double LEAST_SIZE = 1.5;
/* Its spread, as a share of its size, is log-uniform between these. */
static const double LEAST_SPREAD = 0.25, MOST_SPREAD = 0.8;
/* This gives K_jj the prior mean u_j^2. */
static const double DIAGONAL_RATE = 2;

static const double USUAL_INFLATION = 2.5, MOST_EXTRA_VISITS = 5;

typedef struct mixture {
    prc_slab slab;
    double sides[2][PARAMETERS]; /* as logs */
    double least_log_size;
} mixture;

typedef struct view {
    mixture *state;
    double *unit, *diagonal_rate;
    int *extra_visits;
    prc_degree_law law;
    prc_sparse prior;
} view;

static view bind_view(int p, prc_arena *arena)
{
    view v = {.state = PRC_TAKE(arena, mixture, 1), .prior = {.base = 1, .per_edge = 2}};
    v.law = prc_degree_law_bind(p, arena);
    v.prior.unit = v.unit = PRC_TAKE(arena, double, prc_padded(p));
    v.prior.diagonal_rate = v.diagonal_rate = PRC_TAKE(arena, double, p);
    v.prior.component = PRC_TAKE(arena, unsigned char, prc_square(p));
    v.prior.degree = PRC_TAKE(arena, int, p);
    v.prior.extra_visits = v.extra_visits = PRC_TAKE(arena, int, p);
    v.prior.slab = (const prc_slab *)v.state;
    v.prior.odds = v.law.odds;
    return v;
}

static size_t state_size(int p, int groups)
{
    (void)groups;
    prc_arena arena = {0};
    bind_view(p, &arena);
    return arena.used;
}

static void set_side(mixture *state, int side)
{
    const double *x = state->sides[side];
    state->slab.mean[side] = (side == POSITIVE ? 1 : -1) * exp(x[SIZE]);
    state->slab.sd[side] = exp(x[SIZE] + x[SPREAD]);
}

/* A variable that the others predict well moves slowly, so those that stand out by their variance
 * inflation get more visits: at most twice the work in all. `scratch` holds p. */
static void plan_visits(const prc_group *data, const double *residual_precision, double *scratch,
                        int *extra_visits)
{
    const int p = data->p;
    for (int j = 0; j < p; j++) {
        scratch[j] = residual_precision[j] * data->scatter[j * p + j] / fmax(data->n, 1);
    }
    const double usual = fmax(prc_quantile(p, scratch, 0.5), USUAL_INFLATION);
    double total = 0;
    for (int j = 0; j < p; j++) {
        const double ratio =
            residual_precision[j] * data->scatter[j * p + j] / fmax(data->n, 1) / usual;
        scratch[j] = fmin(fmax(ratio * ratio - 1, 0), MOST_EXTRA_VISITS);
        total += scratch[j];
    }
    for (int j = 0; j < p; j++) {
        extra_visits[j] = (int)lround(scratch[j] * p / fmax(total, p));
    }
}

/* Even chains start with no edge. Odd ones start from the complete graph, which finds dependence
 * that no single pair shows, or where there are too few rows for that, from forward selection. */
static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    const int p = chain->p;
    const prc_group *data = &chain->lanes->data;
    const double given_rate = ((const prc_prior *)parameters)->diagonal_rate;
    const view v = bind_view(p, &(prc_arena){chain->state, 0});
    const bool odd = chain->index % 2, complete = odd && data->n > p;
    signed char *signs = odd && !complete ? (signed char *)v.prior.component : NULL;
    const precisio_status status = prc_neighbours_select(context, data, v.unit, signs);
    plan_visits(data, v.unit, v.diagonal_rate, v.extra_visits);
    for (size_t e = 0; signs && e < prc_square(p); e++) {
        v.prior.component[e] = signs[e] < 0 ? NEGATIVE + 1 : signs[e] > 0 ? POSITIVE + 1 : 0;
    }
    for (int j = 0; j < p; j++) {
        v.diagonal_rate[j] = isnan(given_rate) ? DIAGONAL_RATE / v.unit[j] : given_rate;
        v.unit[j] = sqrt(v.unit[j]);
    }
    *v.state = (mixture){.slab = {.count = 3, .weight = {0.4, 0.4, 0.2}, .sd[WIDE] = WIDE_SD},
                         .least_log_size = log(fmin(0.5, LEAST_SIZE / sqrt(data->n + 1)))};
    for (int side = NEGATIVE; side <= POSITIVE; side++) {
        v.state->sides[side][SIZE] = fmax(v.state->least_log_size, log(0.3));
        v.state->sides[side][SPREAD] = log(0.5);
        set_side(v.state, side);
    }
    prc_degree_law_start(&v.law);
    prc_sparse_start(chain, &v.prior, complete);
    return status;
}

typedef struct side_evidence {
    prc_slab_sums sums; /* with the sign turned positive */
    double least_log_size;
} side_evidence;

static double side_density(const double *x, void *user)
{
    const side_evidence *side = user;
    if (x[SIZE] < side->least_log_size || x[SIZE] > 0 || x[SPREAD] < log(LEAST_SPREAD) ||
        x[SPREAD] > log(MOST_SPREAD)) {
        return -INFINITY;
    }
    const prc_slab_sums s = side->sums;
    const double size = exp(x[SIZE]), log_sd = x[SIZE] + x[SPREAD];
    const double squares = s.squares - 2 * size * s.sum + s.count * size * size;
    return -s.count * log_sd - squares * exp(-2 * log_sd) / 2;
}

static void update_slab(mixture *state, const prc_slab_sums *sums, prc_random *random)
{
    double total = 0;
    for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
        state->slab.weight[c] = prc_random_gamma(random, 1 + sums[c].count);
        total += state->slab.weight[c];
    }
    for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
        state->slab.weight[c] /= total;
    }
    for (int side = NEGATIVE; side <= POSITIVE; side++) {
        side_evidence evidence = {sums[side], state->least_log_size};
        evidence.sums.sum *= side == POSITIVE ? 1 : -1;
        const double scale = 1 / sqrt(1 + sums[side].count), steps[] = {0.8 * scale, 1.2 * scale};
        for (int round = 0; round < (sums[side].count > 16 ? 4 : 1); round++) {
            prc_walk(random, PARAMETERS, state->sides[side], steps, side_density, &evidence);
        }
        set_side(state, side);
    }
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    const view v = bind_view(chain->p, &(prc_arena){chain->state, 0});
    const precisio_status status = prc_sparse_sweep(context, chain, work, &v.prior);
    prc_slab_sums sums[PRC_SLAB_COMPONENTS];
    prc_sparse_sums(chain, &v.prior, sums);
    update_slab(v.state, sums, &chain->random);
    prc_degree_law_update(&v.law, v.prior.degree, &chain->random);
    return status;
}

const prc_model prc_mixture_model = {.id = PRC_MODEL_MIXTURE,
                                     .tallies_signs = true,
                                     .state_size = state_size,
                                     .work_size = prc_sparse_work_size,
                                     .start = start,
                                     .sweep = sweep};
