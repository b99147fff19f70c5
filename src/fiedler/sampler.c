/* The exact sampler. A batch of entries is updated as if the penalty were the weighted lasso with
 * the Rayleigh-quotient weights, and a Metropolis step then corrects for the difference. That is
 * exact for any fixed weights, and takes one eigenvalue solve a batch and no eigenvectors. Warm-up
 * averages the weights and finds the size of a batch: whole sweeps where the partition is clear,
 * down to single entries where it is not. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "fiedler/axes.h"
#include "fiedler/fiedler.h"
#include "fiedler/labels.h"
#include "fiedler/proposal.h"
#include "fiedler/spectrum.h"

#define TARGET_ACCEPTANCE 0.6
/* Uncorrected sweeps that carry a chain from its start to the mode that the weights describe. */
#define APPROACH 30

typedef struct state {
    double eta;
    bool cube;
    int axes;
    double log_batch; /* of the number of entries */
    double excess;    /* of the weighted lasso over the penalty, for the present matrix */
    double numbers[]; /* p deltas, then p by p weights, then p for each axis */
} state;

typedef struct sampler {
    prc_context *context;
    prc_chain *chain;
    prc_workspace *work;
    state *state;
    double *delta, *weights;
    prc_proposal proposal;
    prc_spectrum spectrum;
    double *saved;
    int *order;
} sampler;

static void bind_work(sampler *s, int p, prc_arena *arena)
{
    prc_spectrum_bind(&s->spectrum, p, arena);
    s->saved = PRC_TAKE(arena, double, prc_square(p));
    s->proposal.rates = PRC_TAKE(arena, double, prc_padded(p));
    s->order = PRC_TAKE(arena, int, p);
}

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    (void)parameters;
    const int p = chain->p;
    return sizeof(state) + sizeof(double) * ((size_t)p * (1 + prc_most_axes(p)) + prc_square(p));
}

static size_t work_size(const prc_chain *chain)
{
    const int p = chain->p;
    prc_arena arena = {0};
    bind_work(&(sampler){0}, p, &arena);
    return arena.used;
}

static precisio_status no_eigenvalues(prc_context *context)
{
    return PRC_FAIL(context, "the eigenvalues of the Laplacian did not converge");
}

/* Takes the edges between blocks out of a dense start, and shrinks it until its penalty is of a
 * likely size. From further out, a chain would inflate the diagonal to escape the penalty. */
static void tame_start(int p, const int *block, const double *weights, double *precision)
{
    for (int e = 0; e < p * p; e++) {
        precision[e] *= block[e / p] == block[e % p];
    }
    double factor = p * p / fmax(prc_weighted_lasso(p, precision, weights), p * p);
    for (int e = 0; e < p * p; e++) {
        precision[e] *= e / p == e % p ? 1 : factor;
    }
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    const prc_fiedler_prior *prior = parameters;
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_spectrum spectrum;
    int p = chain->p;
    state *own = chain->state;
    double *weights = own->numbers + p;
    own->eta = prior->eta;
    own->log_batch = 2 * log(p);
    own->cube = prior->cube;
    chain->indefinite = chain->lanes->data.n == 0; /* the prior alone has no mean covariance */
    memcpy(own->numbers, prior->delta, (size_t)p * sizeof(double));
    if (!prior->start) { /* the weights' mean over all eigenvectors */
        for (int l = 1; l < p; l++) {
            weights[0] += 2 * prior->delta[l] / (p - 1);
        }
        for (size_t e = 1; e < prc_square(p); e++) {
            weights[e] = weights[0];
        }
    } else if (!prc_spectrum_init(&pool, p, &spectrum)) {
        status = PRC_NO_MEMORY(context);
    } else if (isnan(prc_spectrum_penalty(&spectrum, p, prior->start, prior->delta, weights))) {
        status = no_eigenvalues(context);
    } else {
        tame_start(p, prior->block, weights, chain->lanes->precision);
        status = prc_axes_find(context, p, prior->start, weights + prc_square(p), &own->axes);
    }
    prc_pool_free(&pool);
    return status;
}

static double excess(sampler *s)
{
    int p = s->chain->p;
    return prc_weighted_lasso(p, s->proposal.precision, s->weights) -
           prc_spectrum_penalty(&s->spectrum, p, s->proposal.precision, s->delta, NULL);
}

static precisio_status propose(sampler *s, int count, const int *columns, int length)
{
    precisio_status status = PRECISIO_OK;
    for (int c = 0; c < count && status == PRECISIO_OK; c++) {
        (s->state->cube ? prc_propose_cube : prc_propose_definite)(&s->proposal, columns[c],
                                                                   length);
        status = c % 256 == 255 ? prc_progress(s->context, s->work->fraction) : PRECISIO_OK;
    }
    return status;
}

static precisio_status reload(sampler *s)
{
    s->work->stale = true;
    return s->state->cube ? PRECISIO_OK : prc_chain_refresh(s->context, s->chain, s->work);
}

static void save(const sampler *s)
{
    memcpy(s->saved, s->proposal.precision, prc_square(s->chain->p) * sizeof(double));
}

/* Goes back to the saved matrix unless the Metropolis step accepts. `acceptance` gets its chance.
 */
static bool keep(sampler *s, double *acceptance)
{
    double proposed = excess(s);
    *acceptance = isnan(proposed) ? 0 : exp(fmin(proposed - s->state->excess, 0));
    if (prc_random_uniform(&s->chain->random) < *acceptance) {
        s->state->excess = proposed;
        return true;
    }
    memcpy(s->proposal.precision, s->saved, prc_square(s->chain->p) * sizeof(double));
    return false;
}

static precisio_status try_axes(sampler *s)
{
    double acceptance;
    save(s);
    prc_propose_along(&s->proposal, s->state->axes, s->weights + prc_square(s->chain->p),
                      s->work->scratch);
    return keep(s, &acceptance) ? reload(s) : PRECISIO_OK;
}

static precisio_status try_batch(sampler *s, int count, const int *columns, int length)
{
    precisio_status status = PRECISIO_OK;
    prc_chain *chain = s->chain;
    double acceptance;
    save(s);
    PRC_TRY(propose(s, count, columns, length));
    PRC_TRY(keep(s, &acceptance) ? PRECISIO_OK : reload(s));
    if (chain->sweep < chain->warmup) {
        double gain = 0.5 * (1 - (double)chain->sweep / (double)chain->warmup);
        double log_batch = s->state->log_batch + gain * (acceptance - TARGET_ACCEPTANCE);
        s->state->log_batch = fmax(0, fmin(log_batch, 2 * log(chain->p) + 0.5));
    }
done:
    return status;
}

/* Visits every column, unless the batches are so small that their eigenvalues would take too long.
 */
static precisio_status corrected_sweep(sampler *s)
{
    precisio_status status = PRECISIO_OK;
    int p = s->chain->p;
    int entries = (int)fmin(round(exp(s->state->log_batch)), (double)prc_square(p));
    int length = entries < p ? entries : p;
    int needed = (p + entries / length - 1) / (entries / length);
    int count = (p + needed - 1) / needed;
    int most = (int)fmax(12, 4e6 / pow(p, 3));
    for (int first = 0; first < p && most > 0 && status == PRECISIO_OK; first += count, most--) {
        status = try_batch(s, count < p - first ? count : p - first, s->order + first, length);
    }
    return status;
}

static precisio_status average_weights(sampler *s)
{
    int p = s->chain->p;
    double share = 2 / ((double)s->chain->sweep + 10);
    if (isnan(prc_spectrum_penalty(&s->spectrum, p, s->proposal.precision, s->delta, s->saved))) {
        return no_eigenvalues(s->context);
    }
    for (size_t e = 0; e < prc_square(p); e++) {
        s->weights[e] += share * (s->saved[e] - s->weights[e]);
    }
    return PRECISIO_OK;
}

/* Without data all variables are alike, so they may change places, weights and all. That carries
 * the chain between the modes that differ only in which variables are cut off. */
static void relabel(sampler *s)
{
    int p = s->chain->p;
    prc_random_shuffle(&s->chain->random, p, s->order);
    double *matrices[] = {s->proposal.precision, s->weights};
    for (int m = 0; m < 2; m++) {
        prc_gather(p, matrices[m], p, s->order, s->saved);
        memcpy(matrices[m], s->saved, prc_square(p) * sizeof(double));
    }
    s->work->stale = true;
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    precisio_status status = PRECISIO_OK;
    int p = chain->p;
    state *own = chain->state;
    sampler s = {.context = context,
                 .chain = chain,
                 .work = work,
                 .state = own,
                 .delta = own->numbers,
                 .weights = own->numbers + p,
                 .proposal = {&chain->lanes->data, own->eta, own->numbers + p,
                              chain->lanes->precision, work->columns, NULL, &chain->random}};
    bind_work(&s, p, &(prc_arena){.base = work->own});
    for (int j = 0; j < p; j++) {
        s.order[j] = j;
    }
    if (chain->lanes->data.n == 0) {
        relabel(&s);
    }
    prc_random_shuffle(&chain->random, p, s.order);
    if (work->stale) {
        PRC_TRY(reload(&s));
    }
    for (int round = 0; chain->sweep == 0 && round < APPROACH; round++) {
        PRC_TRY(propose(&s, p, s.order, p));
    }
    if (prc_spectrum_rank(p, s.delta) == 0) { /* the penalty is the weighted lasso */
        return propose(&s, p, s.order, p);
    }
    /* The weights are frozen first, so that the batches can adapt to them. */
    if (3 * chain->sweep < 2 * chain->warmup) {
        PRC_TRY(average_weights(&s));
    }
    if (3 * chain->sweep < 2 * chain->warmup || chain->sweep == 0) {
        own->excess = excess(&s);
    }
    PRC_TRY(own->axes > 0 ? try_axes(&s) : PRECISIO_OK);
    status = corrected_sweep(&s);
done:
    return status;
}

const prc_model prc_fiedler_model = {.id = PRC_MODEL_FIEDLER,
                                     .state_size = state_size,
                                     .work_size = work_size,
                                     .start = start,
                                     .sweep = sweep};
