/* The default prior, for one group or many: see docs/sampling.md. An entry is zero unless it is an
 * edge of a graph whose law of degrees is learned (degrees.h), as are the lifts that maps and
 * layers give (lifts.h). An edge comes from a slab of three normals with learned weights: a
 * negative and a positive one, each of learned size and spread, and a wide one for the exceptions.
 *
 * Groups share the graph and, but for a learned share of its edges, each edge's component.
 *
 * The prior is stated for K_ij / (u_i u_j), where u_j^2 is a fixed first estimate of K_jj. So the
 * slab is on the scale of partial correlations, however well the others predict a variable. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/walk.h"
#include "observe/neighbours.h"
#include "prior/degrees.h"
#include "prior/lifts.h"
#include "prior/priors.h"
#include "sampler/sparse.h"

enum { NEGATIVE, POSITIVE, WIDE };
enum { SIZE, SPREAD, PARAMETERS };

static const double WIDE_SD = 0.4;
/* A side's size is log-uniform from this many standard errors up to 1. A smaller slab could not be
 * told from the spike, and its weight would then be free to call noise edges. */
static const double LEAST_SIZE = 1.5, MOST_FLOOR = 0.5;
/* Its spread, as a share of its size, is log-uniform between these. */
static const double LEAST_SPREAD = 0.25, MOST_SPREAD = 0.8;
/* Where the chains start. */
static const double FIRST_SIZE = 0.3, FIRST_SPREAD = 0.5, AMPLE_ROWS = 5;
/* This gives K_jj the prior mean u_j^2. */
static const double DIAGONAL_RATE = 2;

/* The share of edges that the groups draw separately is Beta(1, this): studies compare like with
 * like. */
static const double SHARED_EDGES = 4;

typedef struct mixture {
    prc_slab slab;
    double sides[2][PARAMETERS]; /* as logs */
    double least_log_size;
} mixture;

typedef struct view {
    mixture *state;
    double *unit, *diagonal_rate;
    prc_degree_law law;
    prc_lifts lifts;
    prc_sparse prior;
} view;

/* `known` is needed until the state is started. */
static view bind_view(const prc_chain *chain, const prc_known *known, prc_arena *arena)
{
    const int p = chain->p, groups = chain->groups;
    view v = {.state = PRC_TAKE(arena, mixture, 1), .prior = {.base = 1, .per_edge = 2}};
    v.law = prc_degree_law_bind(p, arena);
    v.prior.unit = v.unit = PRC_TAKE(arena, double, groups *prc_padded(p));
    v.prior.diagonal_rate = v.diagonal_rate = PRC_TAKE(arena, double, groups *prc_padded(p));
    v.prior.labelling = prc_labelling_bind(chain, arena);
    v.lifts = prc_lifts_bind(&chain->layout, known, arena);
    v.prior.lifts = v.lifts.of_slot;
    v.prior.slab = (const prc_slab *)v.state;
    v.prior.odds = v.law.odds;
    return v;
}

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    prc_arena arena = {0};
    bind_view(chain, ((const prc_prior *)parameters)->known, &arena);
    return arena.used;
}

static void set_side(mixture *state, int side)
{
    const double *x = state->sides[side];
    state->slab.mean[side] = (side == POSITIVE ? 1 : -1) * exp(x[SIZE]);
    state->slab.sd[side] = exp(x[SIZE] + x[SPREAD]);
}

/* Gives all groups the edges of one group's regressions. */
static void add_guesses(const prc_sparse_matrix *guess, const prc_labelling *labelling)
{
    uint8_t labels[PRECISIO_MAX_GROUPS];
    for (int j = 0; j < guess->p; j++) {
        const prc_row row = prc_layout_row(labelling->layout, j);
        for (size_t e = guess->first[j]; e < guess->first[j + 1]; e++) {
            memset(labels, 1 + (guess->value[e] < 0 ? NEGATIVE : POSITIVE), sizeof labels);
            prc_labelling_set(labelling, &row, prc_row_find(&row, guess->column[e]), labels);
        }
    }
}

/* Sets the units and rates from each group's regressions, and if asked adds their edges. */
static precisio_status start_scales(prc_context *context, const prc_chain *chain, const view *v,
                                    double given_rate, bool edges)
{
    precisio_status status;
    const size_t p = (size_t)chain->p, stride = (size_t)prc_padded(chain->p);
    prc_pool pool = {0};
    prc_sparse_matrix guess;
    prc_sparse_matrix_new(&pool, chain->p, p * PRC_MOST_NEIGHBOURS, &guess);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t g = 0; g < (size_t)chain->groups; g++) {
        const prc_group *data = &chain->lanes[g].data;
        PRC_TRY(prc_neighbours_select(context, data, &guess));
        if (edges) {
            add_guesses(&guess, &v->prior.labelling);
        }
        PRC_TRY(prc_neighbours_complete(context, data, guess.diagonal));
        for (size_t j = 0; j < p; j++) {
            const double precision = guess.diagonal[j];
            v->unit[g * stride + j] = sqrt(precision);
            v->diagonal_rate[g * stride + j] =
                isnan(given_rate) ? DIAGONAL_RATE / precision : given_rate;
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* The complete graph finds dependence that no single pair shows, and a real clique forms far more
 * slowly than a false one decays. So with ample rows all chains start from it. Otherwise even ones
 * start with no edge, and odd ones from forward selection or, if no factor could take the place of
 * its weak edges, from the complete graph. */
static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    const prc_prior *given = parameters;
    const view v = bind_view(chain, given->known, &(prc_arena){chain->state, 0});
    const bool odd = chain->index % 2;
    bool complete = !chain->layout.listed;
    double n = 0;
    for (const prc_lane *lane = chain->lanes; lane < chain->lanes + chain->groups; lane++) {
        const double rows_each = odd && lane->data.hidden.drawn == 0 ? 1 : AMPLE_ROWS;
        complete &= lane->data.freedom > rows_each * chain->p && !lane->data.unseen;
        n += lane->data.freedom;
    }
    const precisio_status status =
        prc_lifts_start(&v.lifts, given->known)
            ? start_scales(context, chain, &v, given->diagonal_rate, odd && !complete)
            : PRC_NO_MEMORY(context);
    *v.state = (mixture){.slab = {.count = PRC_SLAB_COMPONENTS,
                                  .weight = {0.4, 0.4, 0.2},
                                  .sd[WIDE] = WIDE_SD,
                                  .separate = chain->groups > 1 ? 1 / (1 + SHARED_EDGES) : 0},
                         .least_log_size = log(fmin(MOST_FLOOR, LEAST_SIZE / sqrt(n + 1)))};
    for (int side = NEGATIVE; side <= POSITIVE; side++) {
        v.state->sides[side][SIZE] = fmax(v.state->least_log_size, log(FIRST_SIZE));
        v.state->sides[side][SPREAD] = log(FIRST_SPREAD);
        set_side(v.state, side);
    }
    for (int g = 0; status == PRECISIO_OK && g < chain->groups; g++) {
        prc_background_start(&chain->lanes[g].background, &chain->lanes[g].data,
                             v.unit + g * prc_padded(chain->p), chain->groups > 1);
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
        state->slab.weight[c] = prc_random_gamma(random, 1 + sums[c].draws);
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
    const view v = bind_view(chain, NULL, &(prc_arena){chain->state, 0});
    const precisio_status status = prc_sparse_sweep(context, chain, work, &v.prior);
    const prc_slab_census census = prc_sparse_census(chain, &v.prior);
    update_slab(v.state, census.components, &chain->random);
    if (chain->groups > 1) {
        const double separate = prc_random_gamma(&chain->random, 1 + census.separate);
        const double shared =
            prc_random_gamma(&chain->random, SHARED_EDGES + census.edges - census.separate);
        v.state->slab.separate = separate / (separate + shared);
    }
    prc_degree_law_update(&v.law, v.prior.labelling.degree, &chain->random);
    if (v.prior.lifts) {
        prc_lifts_update(&v.lifts, &v.prior.labelling, &chain->random,
                         work->tallying ? chain->lanes->tally.ratios : NULL);
    }
    return status;
}

const prc_model prc_mixture_model = {.id = PRC_MODEL_MIXTURE,
                                     .sparse = true,
                                     .tallies_signs = true,
                                     .state_size = state_size,
                                     .work_size = prc_sparse_work_size,
                                     .start = start,
                                     .sweep = sweep};
