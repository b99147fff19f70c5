/* The main job under default settings, on tables with a known answer. */
#include "support/check.h"

#include <stdio.h>

#include "base/value.h"

static int wrong_pairs(const precisio_value *result, const precisio_value *truth)
{
    const precisio_value *a = test_at(result, "pcor"), *b = test_at(truth, "pcor");
    int wrong = 0;
    for (size_t e = 0; e < a->count; e++) {
        wrong += (a->numbers[e] > 0) != (b->numbers[e] > 0) ||
                 (a->numbers[e] < 0) != (b->numbers[e] < 0);
    }
    return wrong / 2;
}

TEST(clear_graphs_are_recovered_with_their_signs)
{
    const char *const designs[] = {"model=ar1 p=50 n=40", "model=circle p=20 n=60",
                                   "model=hub p=20 n=400", "model=band p=12 n=600",
                                   "model=fiedler blocks=3 p=30 n=400"};
    for (size_t d = 0; d < sizeof designs / sizeof *designs; d++) {
        const precisio_value *truth = test_run("simulate", NULL, designs[d]);
        const precisio_value *result = test_run("network", test_at(truth, "data"), "");
        assert_true(test_at(result, "summary/converged")->numbers[0]);
        assert_in_range(wrong_pairs(result, truth), 0, 3);
    }
}

TEST(noise_gives_at_most_two_edges)
{
    const char *const designs[] = {"model=noise p=174 n=49", "model=noise p=30 n=8",
                                   "model=noise p=10 n=1000"};
    for (size_t d = 0; d < sizeof designs / sizeof *designs; d++) {
        const precisio_value *table = test_at(test_run("simulate", NULL, designs[d]), "data");
        const precisio_value *result =
            test_run("network", table, d ? "" : "warmup=50 draws=100 chains=2");
        assert_between(test_at(result, "summary/edges")->numbers[0], 0, 2);
    }
}

TEST(the_lasso_priors_own_up_to_their_edges_on_noise)
{
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=noise p=80 n=15"), "data");
    const precisio_value *notes =
        test_at(test_run("network", table, "prior=adaptive draws=100 chains=2"), "summary/notes");
    int said = 0;
    for (size_t k = 0; k < notes->count; k++) {
        said +=
            strstr(notes->texts[k], "pure noise of the same size (80 variables, 15 rows)") != NULL;
    }
    assert_int_equal(said, 1);
}

/* Factors turn freely, so with them a rounding error grows until the run is as another seed's. */
TEST(units_and_offsets_change_nothing)
{
    precisio_value *table = test_at(test_run("simulate", NULL, "model=random p=12 n=80"), "data");
    const precisio_value *before = test_run("network", table, "hidden=0");
    const precisio_value *usual = test_at(test_run("network", table, ""), "pairs/pcor");
    double unit[12];
    for (int j = 0; j < 12; j++) {
        unit[j] = pow(10, 3 * j - 15);
        for (int r = 0; r < 80; r++) {
            table->items[j]->numbers[r] = (table->items[j]->numbers[r] + 100 * j) * unit[j];
        }
    }
    const precisio_value *after = test_run("network", table, "hidden=0");
    const precisio_value *moved = test_at(test_run("network", table, ""), "pairs/pcor");
    double squares = 0;
    for (size_t pair = 0; pair < usual->count; pair++) {
        squares += pow(moved->numbers[pair] - usual->numbers[pair], 2);
    }
    assert_between(sqrt(squares / (double)usual->count), 0, 0.015);
    assert_int_equal(wrong_pairs(after, before), 0);
    for (int e = 0; e < 12 * 12; e++) {
        assert_near(test_at(after, "precision")->numbers[e] * unit[e / 12] * unit[e % 12],
                    test_at(before, "precision")->numbers[e], 1e-6);
    }
}

TEST(intervals_cover_the_true_partial_correlations)
{
    double covered = 0, edges = 0;
    for (int seed = 1; seed <= 6; seed++) {
        char words[80];
        snprintf(words, sizeof words, "model=tree p=25 n=500 seed=%d", seed);
        const precisio_value *truth = test_run("simulate", NULL, words);
        const precisio_value *found =
            test_at(test_run("network", test_at(truth, "data"), "draws=300"), "edges");
        for (size_t k = 0; k < found->items[0]->count; k++, edges++) {
            const long i = strtol(found->items[0]->texts[k] + 1, NULL, 10) - 1;
            const long j = strtol(found->items[1]->texts[k] + 1, NULL, 10) - 1;
            const double pcor = test_at(truth, "pcor")->numbers[i * 25 + j];
            covered += test_at(found, "lower")->numbers[k] <= pcor &&
                       pcor <= test_at(found, "upper")->numbers[k];
        }
    }
    assert_between(covered / edges, 0.89, 0.995);
}

static precisio_status try_reference(const precisio_value *table, const precisio_value *reference,
                                     precisio_value **result)
{
    precisio_value *options = test_options("prior=adaptive draws=4000");
    precisio_value_add_copy(options, "reference", reference);
    return precisio_run("sample", table, options, NULL, result, context.error);
}

TEST(a_reference_lifts_the_shrinkage_from_expected_edges)
{
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=chain p=4 n=30 strength=0.2"), "data");
    precisio_value *list = test_keep(precisio_value_new(PRECISIO_TABLE)), *informed, *twin;
    prc_table_text(list, "source", "V1");
    prc_table_text(list, "target", "V2");
    assert_ok(try_reference(table, list, &informed));
    test_keep(informed);
    const precisio_value *plain = test_run("sample", table, "prior=adaptive draws=4000");
    assert_true(fabs(test_at(informed, "posterior_pcor")->numbers[1]) >
                1.3 * fabs(test_at(plain, "posterior_pcor")->numbers[1]));

    /* The same rates as a matrix whose names are in another order. */
    precisio_value *matrix = prc_value_add_matrix(test_options(""), "rates", 4, NULL,
                                                  (const char *[]){"V4", "V3", "V2", "V1"});
    matrix->numbers[2 * 4 + 3] = matrix->numbers[3 * 4 + 2] = 0.01;
    assert_ok(try_reference(table, matrix, &twin));
    assert_memory_equal(test_at(test_keep(twin), "posterior_pcor")->numbers,
                        test_at(informed, "posterior_pcor")->numbers, 16 * sizeof(double));

    matrix->numbers[1] = -1;
    assert_refused(try_reference(table, matrix, &twin), "rates must be symmetric");
    prc_table_text(list, "source", "V1");
    prc_table_text(list, "target", "lactate");
    assert_refused(try_reference(table, list, &twin), "edge 2 of --reference names 'lactate'");
    assert_refused(test_try("sample", table, "lambda=2"), "add --prior lasso");
}

RUN_TESTS(CASE(clear_graphs_are_recovered_with_their_signs), CASE(noise_gives_at_most_two_edges),
          CASE(the_lasso_priors_own_up_to_their_edges_on_noise),
          CASE(units_and_offsets_change_nothing),
          CASE(intervals_cover_the_true_partial_correlations),
          CASE(a_reference_lifts_the_shrinkage_from_expected_edges))
