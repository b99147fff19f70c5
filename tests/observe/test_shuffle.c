#include "support/tables.h"

enum { P = 4 };

/* Two groups with one network, but their own means and scales. */
static precisio_value *two_groups(int rows, uint64_t seed, bool skewed)
{
    precisio_value *table = table_of_chains(rows, P, seed);
    for (int k = 0; k < rows * P; k++) {
        double *x = &table_column(table, k % P)[k / P];
        *x = skewed ? exp(*x) : *x;
        *x = k / P % 2 ? 100 + (1 + k % P) * 7 * *x : *x;
    }
    table_add_cycle(table, "g", "a|b");
    return table;
}

/* Under the null the real groups' distance has a uniform rank among those of the shuffles. */
static void check_exchangeable(int rows, bool skewed, bool holes, const char *options)
{
    enum { TABLES = 400, SHUFFLES = 9 };
    int extreme = 0;
    double mean_rank = 0;
    prc_random random;
    prc_random_seed(&random, 1);
    for (int t = 0; t < TABLES; t++) {
        precisio_value *table = two_groups(rows, t, skewed);
        precisio_value_add_copy(table, "z", table_of_chains(rows, 1, TABLES + t)->items[0]);
        for (int j = 0; holes && j < P; j++) {
            table_column(table, j)[prc_random_index(&random, rows)] = NAN;
        }
        prc_dataset dataset;
        prc_group groups[2];
        int reached = 0;
        assert_ok(table_prepare(table, options, &dataset));
        const double real = table_distance(dataset.groups, dataset.groups + 1);
        for (int s = 0; s < SHUFFLES; s++) {
            assert_ok(prc_dataset_shuffle(&context, &pool, &dataset, &random, groups));
            assert_true(groups[1].n == dataset.groups[1].n);
            assert_int_equal(groups[0].latent.cells + groups[1].latent.cells, holes * P);
            reached += table_distance(groups, groups + 1) >= real;
        }
        extreme += reached == 0;
        mean_rank += (double)reached / SHUFFLES / TABLES;
    }
    assert_between(extreme, 20, 60); /* 40, with a standard deviation of 6 */
    assert_near(mean_rank, 0.5, 0.06);
}

TEST(groups_that_differ_in_means_and_scales_are_exchangeable)
{
    check_exchangeable(12, false, false, "group=g drop=z");
    check_exchangeable(24, true, false, "group=g drop=z transform=rank no-checks");
    check_exchangeable(30, false, true, "group=g adjust=z");
}

TEST(pooling_adds_the_scatter_matrices)
{
    precisio_value *table = two_groups(40, 1, false);
    prc_dataset dataset;
    prc_group pooled;
    assert_ok(table_prepare(table, "group=g", &dataset));
    assert_ok(prc_dataset_pool(&context, &pool, &dataset, &pooled));
    assert_true(pooled.n == 38);
    for (int k = 0; k < P * P; k++) {
        assert_near(pooled.scatter[k], dataset.groups[0].scatter[k] + dataset.groups[1].scatter[k],
                    1e-12);
    }
    table_column(table, 0)[0] = table_column(table, 1)[1] = NAN;
    assert_ok(table_prepare(table, "group=g", &dataset));
    assert_ok(prc_dataset_pool(&context, &pool, &dataset, &pooled));
    assert_int_equal(pooled.latent.cells, 2);
    assert_near(pooled.scatter[P * P - 1], 38, 1e-12);
}

RUN_TESTS(CASE(groups_that_differ_in_means_and_scales_are_exchangeable),
          CASE(pooling_adds_the_scatter_matrices))
