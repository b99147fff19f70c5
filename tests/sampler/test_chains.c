#include "support/tables.h"

#include "base/matrix.h"
#include "prior/priors.h"
#include "sampler/posterior.h"

static prc_group prepared(const char *design)
{
    prc_dataset dataset;
    assert_ok(table_prepare(test_at(test_run("simulate", NULL, design), "data"), "", &dataset));
    return dataset.groups[0];
}

static const prc_prior DEFAULTS = {NAN, NAN, NULL, NULL};

TEST(the_inverse_barely_drifts_between_inversions)
{
    enum { P = 30 };
    const prc_group group = prepared("model=circle p=30 n=20");
    for (prc_model_id id = 0; id < PRC_MODEL_FIEDLER; id++) {
        const prc_tally_plan plan = {.draws = 1, .saved = 1};
        const prc_target target = {{prc_prior_model(id), NULL}, &DEFAULTS, 1, &group, 1};
        prc_chain *chain;
        assert_ok(prc_chain_new(&context, &pool, &target, &plan, 1, 0, &chain));
        chain->stop = 256; /* just before the next inversion */
        chain->tally_from = chain->stop - 1;
        assert_ok(prc_chains_run(&context, &target.program, 1, &chain, 0, 1));
        double fresh[P * P], drift[P * P];
        assert_true(prc_matrix_invert(P, chain->lanes->precision, fresh, NULL));
        prc_triangle_add(P, -1, chain->lanes->tally.covariance, memcpy(drift, fresh, sizeof drift));
        for (int i = 0; i < P; i++) {
            for (int j = 0; j <= i; j++) {
                assert_near(drift[i * P + j], 0, 1e-9 * fresh[i * P + i]);
            }
        }
    }
}

TEST(memory_does_not_grow_with_the_draws)
{
    const prc_group group = prepared("model=noise p=20 n=20");
    size_t sizes[2];
    for (int k = 0; k < 2; k++) {
        const prc_tally_plan plan = {.draws = k ? 1000000000 : 10000};
        prc_chain *chain;
        assert_ok(prc_chain_new(&context, &pool,
                                &(prc_target){{&prc_mixture_model, NULL}, &DEFAULTS, 1, &group, 1},
                                &plan, 0, 0, &chain));
        sizes[k] = chain->size;
    }
    assert_int_equal(sizes[0], sizes[1]);
}

static prc_posterior sample(const prc_group *group, prc_schedule schedule)
{
    prc_posterior posterior;
    const prc_target target = {{&prc_mixture_model, NULL}, &DEFAULTS, 1, group, 1};
    assert_ok(prc_posterior_sample(&context, &pool, &target, &schedule, &posterior));
    return posterior;
}

TEST(a_thinned_trace_holds_evenly_spaced_draws)
{
    const prc_group group = prepared("model=full p=3 n=200");
    const prc_posterior posterior =
        sample(&group, (prc_schedule){1, 512, 1300, .save_draws = true});
    assert_int_equal(posterior.kept, 325);
    double trace[325];
    assert_true(prc_posterior_pair(&posterior, 0, trace));
    for (int r = 0; r < 325; r++) {
        const double *k = (const double *)posterior.tallies[0]->saved.rows + 4 * r * 6;
        assert_near(trace[r], -k[1] / sqrt(k[0] * k[2]), 1e-7);
    }
}

TEST(at_large_p_the_edges_are_among_the_pairs_traced)
{
    const prc_group group = prepared("model=ar1 p=270 n=100");
    const prc_posterior posterior =
        sample(&group, (prc_schedule){.chains = 1, .warmup = 10, .draws = 20});
    double draws[20];
    int traced = 0;
    for (int i = 1; i < 270; i++) {
        assert_true(prc_posterior_pair(&posterior, prc_pair_index(i - 1, i), draws));
        double mean = 0;
        for (int d = 0; d < 20; d++) {
            mean += draws[d] / 20;
        }
        assert_near(mean, posterior.pcor[prc_pair_index(i - 1, i)], 1e-6);
        for (int j = 0; j < i; j++) {
            traced += prc_posterior_pair(&posterior, prc_pair_index(i, j), draws);
        }
    }
    assert_int_equal(traced, 16 * 270);
    assert_non_null(posterior.convergence.failed);
    assert_false(posterior.convergence.capped);
}

/* At this n the posterior mean is the sample's own inverse. The graph is so dense that columns are
 * cut into ranges. */
TEST(a_dense_graph_with_many_rows_gives_the_maximum_likelihood_estimate)
{
    enum { P = 28 };
    const prc_group group = prepared("model=block blocks=1 strength=0.3 p=28 n=200000");
    const prc_posterior posterior =
        sample(&group, (prc_schedule){.chains = 2, .warmup = 100, .draws = 200});
    double inverse[P * P], pcor[P * P];
    assert_true(prc_matrix_invert(P, group.scatter, inverse, NULL));
    prc_matrix_pcor(P, inverse, pcor);
    for (size_t k = 0; k < posterior.pair_count; k++) {
        assert_near(posterior.pcor[k], pcor[posterior.pairs[k].i * P + posterior.pairs[k].j],
                    0.003);
    }
}

RUN_TESTS(CASE(the_inverse_barely_drifts_between_inversions),
          CASE(memory_does_not_grow_with_the_draws),
          CASE(a_thinned_trace_holds_evenly_spaced_draws),
          CASE(at_large_p_the_edges_are_among_the_pairs_traced),
          CASE(a_dense_graph_with_many_rows_gives_the_maximum_likelihood_estimate))
