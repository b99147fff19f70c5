#include <stdio.h>

#include "base/matrix.h"
#include "support/check.h"

static precisio_value *simulate(const char *words)
{
    return test_run("simulate", NULL, words);
}

static double number(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers[0];
}

static double *covariance_of(const precisio_value *precision)
{
    double *covariance = NEW(double, precision->count);
    assert_true(prc_matrix_invert((int)precision->shape[0], precision->numbers, covariance, NULL));
    return covariance;
}

TEST(every_model_works_at_every_size)
{
    const char *models[] = {"ar1",   "ar2",     "block", "star",   "circle", "full",
                            "noise", "random",  "chain", "band",   "grid",   "hub",
                            "tree",  "fiedler", "dense", "factor", "mixed"};
    const int sizes[] = {2, 3, 4, 7, 31, 100};
    for (size_t m = 0; m < sizeof models / sizeof *models; m++) {
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
            char words[64];
            snprintf(words, sizeof words, "model=%s p=%d n=3", models[m], sizes[s]);
            const precisio_value *result = simulate(words);
            assert_int_equal(test_at(result, "data")->count, sizes[s]);
            assert_int_equal(test_at(result, "edges/pcor")->count, number(result, "summary/edges"));
            covariance_of(test_at(result, "precision"));
        }
    }
}

TEST(covariance_models_have_their_correlations)
{
    const double *ar1 = covariance_of(test_at(simulate("model=ar1 p=8"), "precision"));
    const double *block = covariance_of(test_at(simulate("model=block p=8"), "precision"));
    const double *tree = covariance_of(test_at(simulate("model=tree p=8"), "precision"));
    const double *factor = covariance_of(test_at(simulate("model=factor p=8"), "precision"));
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) {
            assert_near(ar1[i * 8 + j], pow(0.7, abs(i - j)), 1e-12);
            assert_near(block[i * 8 + j], i == j ? 1 : (i < 4) == (j < 4) ? 0.5 : 0, 1e-12);
        }
        assert_near(tree[i * 9], 1, 1e-12);
        assert_near(factor[i * 9], 1, 1e-12);
    }
    assert_near(factor[1] * factor[2 * 8 + 3], factor[2] * factor[8 + 3], 1e-12);
}

TEST(graphs_have_their_edges_and_blocks)
{
    const struct {
        const char *words;
        int edges, blocks;
    } cases[] = {{"model=ar2 p=10", 17, 1},
                 {"model=circle p=10", 10, 1},
                 {"model=hub p=100", 90, 10},
                 {"model=grid p=16", 24, 1},
                 {"model=band p=10 degree=4", 17, 1},
                 {"model=noise p=5", 0, 5},
                 {"model=fiedler p=6", 6, 2},
                 {"model=ar1 p=62 blocks=6 singles=2", 54, 8},
                 {"model=factor sizes=3,5 singles=1", 13, 3}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        const precisio_value *result = simulate(cases[c].words);
        assert_int_equal(number(result, "summary/edges"), cases[c].edges);
        assert_int_equal(number(result, "summary/blocks"), cases[c].blocks);
    }
    const double largest_first[] = {2, 2, 1, 1, 1, 3};
    assert_memory_equal(test_at(simulate("sizes=2,3 singles=1"), "nodes/block")->numbers,
                        largest_first, sizeof largest_first);
    assert_near(number(simulate("model=random p=400 n=1"), "summary/edges"), 600, 100);
}

TEST(each_group_follows_its_own_covariance)
{
    enum { P = 5, N = 20000 };
    const precisio_value *result = simulate("model=chain p=5 n=20000 groups=2 removed=1 flipped=2");
    precisio_value *const *columns = test_at(result, "data")->items;
    assert_int_equal(number(result, "summary/differences"), 3);
    assert_int_equal(test_at(result, "edges/group")->count, 4 + 3);
    for (int g = 0; g < 2; g++) {
        const double *sigma = covariance_of(test_at(result, "precision")->items[g]);
        assert_string_equal(columns[P]->texts[g * N], g ? "g2" : "g1");
        for (int i = 0; i < P; i++) {
            for (int j = 0; j <= i; j++) {
                double sum = 0;
                for (int r = g * N; r < (g + 1) * N; r++) {
                    sum += columns[i]->numbers[r] * columns[j]->numbers[r];
                }
                const double variance =
                    sigma[i * P + i] * sigma[j * P + j] + pow(sigma[i * P + j], 2);
                assert_near(sum / N, sigma[i * P + j], 4.5 * sqrt(variance / N));
            }
        }
    }
}

TEST(missing_cells_hide_the_same_table)
{
    const double *whole = test_at(simulate("p=2 n=4000 seed=3"), "data/V2")->numbers;
    const double *gaps = test_at(simulate("p=2 n=4000 seed=3 missing=0.1"), "data/V2")->numbers;
    int missing = 0;
    for (int r = 0; r < 4000; r++) {
        missing += isnan(gaps[r]) != 0;
        assert_true(isnan(gaps[r]) || gaps[r] == whole[r]);
    }
    assert_near(missing, 400, 80);
    assert_true(number(simulate("p=2 n=4000 seed=4"), "data/V2") != whole[0]);
}

TEST(impossible_designs_are_refused)
{
    assert_refused(test_try("simulate", NULL, "model=star p=101"), "not positive definite");
    assert_refused(test_try("simulate", NULL, "model=chain strength=0.6"), "--strength");
    assert_refused(test_try("simulate", NULL, "model=ar1 strength=1"), "--strength");
    assert_refused(test_try("simulate", NULL, "model=block strength=-0.5"), "--strength");
    assert_refused(test_try("simulate", NULL, "model=full strength=0.5"), "--strength");
    assert_refused(test_try("simulate", NULL, "degree=2"), "--degree");
    assert_refused(test_try("simulate", NULL, "p=5 groups=2 removed=5"), "4 edges");
    assert_refused(test_try("simulate", NULL, "flipped=1"), "--groups");
    assert_refused(test_try("simulate", NULL, "p=5 blocks=6"), "raise -p");
    assert_refused(test_try("simulate", NULL, "p=5 sizes=2,2"), "add up to 4");
    assert_refused(test_try("simulate", NULL, "sizes=2.5"), "whole");
    assert_refused(test_try("simulate", NULL, "p=5000 n=1e8 groups=64"), "memory");
}

RUN_TESTS(CASE(every_model_works_at_every_size), CASE(covariance_models_have_their_correlations),
          CASE(graphs_have_their_edges_and_blocks), CASE(each_group_follows_its_own_covariance),
          CASE(missing_cells_hide_the_same_table), CASE(impossible_designs_are_refused))
