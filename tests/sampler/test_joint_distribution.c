/* Geweke's (2004) test: drawing data given K and then K given the data must leave the prior as it
 * is. Ten variables span more than one tile on every path. */
#include "support/check.h"

#include "base/blas.h"
#include "base/matrix.h"
#include "sampler/pair.h"
#include "support/reference_priors.h"

enum { P = 10, ROWS = 3, STATISTICS = 3, BATCHES = 20 };

/* Bounded or light-tailed summaries, in equal batches for their standard errors. */
typedef struct moments {
    double batch[STATISTICS][BATCHES];
} moments;

static void add_draw(moments *m, const double *k, int draw, int draws)
{
    double pcor[P * P], values[STATISTICS] = {0};
    prc_matrix_pcor(P, k, pcor);
    for (int i = 0; i < P; i++) {
        values[0] += log(k[i * P + i]);
        for (int j = 0; j < i; j++) {
            values[1] += fabs(pcor[i * P + j]);
            values[2] += fabs(pcor[i * P + j]) > 0.05;
        }
    }
    for (int s = 0; s < STATISTICS; s++) {
        m->batch[s][draw * BATCHES / draws] += values[s] * BATCHES / draws;
    }
}

static void assert_same(const moments *a, const moments *b)
{
    for (int s = 0; s < STATISTICS; s++) {
        double gap = 0, squares = 0, level = 0;
        for (int k = 0; k < BATCHES; k++) {
            const double d = a->batch[s][k] - b->batch[s][k];
            gap += d / BATCHES;
            squares += d * d / BATCHES;
            level += b->batch[s][k] / BATCHES;
        }
        const double error = sqrt((squares - gap * gap) / (BATCHES - 1));
        assert_near(gap, 0, 4 * error);
        assert_between(error, 0, 0.1 * fmax(fabs(level), 2)); /* else the test would be blind */
    }
}

static void draw_data(prc_lane *lane, prc_random *random)
{
    double factor[P * P], x[ROWS * P + PRC_LANES];
    prc_background_subtract(&lane->background, lane->precision, factor);
    assert_true(prc_matrix_cholesky(P, factor, NULL));
    prc_random_normals(random, (size_t)ROWS * P, x);
    dtrsm_("L", "U", "N", "N", &(int){P}, &(int){ROWS}, &(double){1}, factor, &(int){P}, x,
           &(int){P}, 1, 1, 1, 1);
    prc_matrix_scatter(ROWS, P, x, lane->data.scatter);
    memset(lane->partners, 0, sizeof(prc_partner) * P * PRC_PARTNERS);
    prc_partners_find(&lane->data, lane->partners);
}

/* With no rows, the chain samples the prior itself. */
static moments run_chain(const reference_prior *prior, int factors, int rows, int draws)
{
    const prc_group empty = {
        .p = P, .scatter = NEW(double, P *P), .scale = NEW(double, P), .hidden.drawn = factors};
    const prc_target target = {
        {prc_prior_model(prior->id), NULL}, &prior->parameters, 1, &empty, 7 + rows};
    prc_chain *chain;
    moments m = {0};
    assert_ok(prc_chain_new(&context, &pool, &target, NULL, 0, 0, &chain));
    chain->lanes->data.n = rows;
    for (int d = -500; d < draws; d++) {
        if (rows > 0) {
            draw_data(chain->lanes, &chain->random);
        }
        chain->stop++;
        assert_ok(prc_chain_resume(&context, &target.program, chain));
        if (d >= 0) {
            double k[P * P];
            prc_background_subtract(&chain->lanes->background, chain->lanes->precision, k);
            add_draw(&m, k, d, draws);
        }
    }
    return m;
}

static moments reject_from_prior(const reference_prior *prior, int draws)
{
    prc_random random;
    prc_random_seed(&random, 11);
    const gsl_rng rng = prc_random_gsl(&random);
    moments m = {0};
    for (int d = 0; d < draws;) {
        double k[P * P], factor[P * P];
        reference_draw(prior, P, &rng, k);
        if (prc_matrix_cholesky(P, memcpy(factor, k, sizeof k), NULL)) {
            add_draw(&m, k, d++, draws);
        }
    }
    return m;
}

TEST(the_prior_is_left_as_rejection_sampling_gives_it)
{
    const reference_prior priors[] = {
        {PRC_MODEL_LASSO, {.lambda = 4, .diagonal_rate = 0.7}, 0, NULL},
        {PRC_MODEL_HORSESHOE, {NAN, 1, NULL, NULL}, 0, NULL},
        {PRC_MODEL_SPIKE_SLAB, {NAN, 1, NULL, NULL}, 0, NULL}};
    for (size_t k = 0; k < sizeof priors / sizeof *priors; k++) {
        const moments chain = run_chain(&priors[k], 0, ROWS, 20000),
                      truth = reject_from_prior(&priors[k], 4000);
        assert_same(&chain, &truth);
    }
}

/* Rejection would almost never accept a draw of these. */
TEST(the_prior_is_left_as_a_chain_without_data_gives_it)
{
    const prc_model_id ids[] = {PRC_MODEL_MIXTURE, PRC_MODEL_MIXTURE, PRC_MODEL_ADAPTIVE};
    for (size_t k = 0; k < sizeof ids / sizeof *ids; k++) {
        const reference_prior prior = {ids[k], {NAN, NAN, NULL, NULL}, 0, NULL};
        const int factors = k == 0 ? P / 3 : 0;
        const moments chain = run_chain(&prior, factors, ROWS, 20000),
                      alone = run_chain(&prior, factors, 0, 20000);
        assert_same(&chain, &alone);
    }
}

RUN_TESTS(CASE(the_prior_is_left_as_rejection_sampling_gives_it),
          CASE(the_prior_is_left_as_a_chain_without_data_gives_it))
