/* Tables too wide for the full posterior, with a known answer. */
#include "support/scratch.h"

#include <gsl/gsl_randist.h>

#include "base/random.h"

enum { P = 610 };
#define CHAIN "model=chain p=610 "
#define BRIEFLY "warmup=20 draws=60 chains=2"

static double summarized(const precisio_value *result, const char *name)
{
    return test_at(test_at(result, "summary"), name)->numbers[0];
}

static long end_of(const precisio_value *edges, const char *side, size_t k)
{
    return strtol(test_at(edges, side)->texts[k] + 1, NULL, 10) - 1;
}

static void assert_recovers(const precisio_value *result, const precisio_value *truth)
{
    const precisio_value *edges = test_at(result, "edges");
    const size_t count = test_at(edges, "source")->count;
    double right = 0, covered = 0;
    for (size_t k = 0; k < count; k++) {
        const double pcor =
            test_at(truth, "pcor")
                ->numbers[end_of(edges, "source", k) * P + end_of(edges, "target", k)];
        right += pcor * test_at(edges, "pcor")->numbers[k] > 0;
        covered += pcor != 0 && test_at(edges, "lower")->numbers[k] <= pcor &&
                   pcor <= test_at(edges, "upper")->numbers[k];
    }
    assert_true(summarized(result, "wide"));
    assert_between(right / summarized(truth, "edges"), 0.9, 1);
    assert_between(right / (double)count, 0.95, 1);
    assert_between(covered / right, 0.88, 0.995);
}

TEST(a_chain_is_found_without_square_matrices)
{
    const precisio_value *truth = test_run("simulate", NULL, CHAIN "n=120");
    const precisio_value *result = test_run("network", test_at(truth, "data"), BRIEFLY);
    assert_recovers(result, truth);
    for (size_t k = 0; k < result->count; k++) {
        assert_true(result->items[k]->count < (size_t)P * P);
    }
}

TEST(threads_that_share_a_chain_change_no_draw)
{
    const precisio_value *table = scratch_table(CHAIN "n=60");
    const precisio_value *alone =
        test_at(test_run("network", table, "warmup=4 draws=8 chains=1 threads=1"), "pairs/pcor");
    const precisio_value *shared =
        test_at(test_run("network", table, "warmup=4 draws=8 chains=1 threads=3"), "pairs/pcor");
    assert_true(alone->count > P);
    assert_int_equal(alone->count, shared->count);
    assert_memory_equal(alone->numbers, shared->numbers, alone->count * sizeof(double));
}

TEST(missing_cells_are_drawn)
{
    const precisio_value *truth = test_run("simulate", NULL, CHAIN "n=140 missing=0.05");
    const precisio_value *result = test_run("network", test_at(truth, "data"), BRIEFLY);
    assert_true(summarized(result, "missing") > 0);
    assert_recovers(result, truth);
}

/* Replaces a table's values by counts, with a depth for each row and a mean for each variable. */
static const precisio_value *counted(const precisio_value *table, double spread)
{
    prc_random random;
    prc_random_seed(&random, 1);
    const gsl_rng generator = prc_random_gsl(&random);
    for (size_t j = 0; j < table->count; j++) {
        double *x = table->items[j]->numbers;
        for (size_t i = 0; i < table->items[j]->count; i++) {
            const double rate = exp(spread * x[i] + sin((double)i) + cos(2.0 * j));
            x[i] = gsl_ran_poisson(&generator, rate);
        }
    }
    return table;
}

/* Under two reads in a cell leave half of a correlation, and tie a chain's second neighbours. */
TEST(edges_among_small_counts_have_the_size_of_those_among_their_rates)
{
    const precisio_value *truth = test_run("simulate", NULL, CHAIN "n=1600");
    assert_recovers(test_run("network", counted(test_at(truth, "data"), 0.8), BRIEFLY), truth);
}

TEST(rare_counts_beside_a_factor_keep_the_false_discovery_rate)
{
    const precisio_value *table = scratch_table("model=chain p=410 n=3000");
    for (size_t j = 0; j < 410; j++) {
        for (size_t i = 0; i < 3000; i++) {
            table->items[j]->numbers[i] += 2 * sin((double)(j * j)) * cos((double)(i * i)) - 3;
        }
    }
    const precisio_value *edges = test_at(test_run("network", counted(table, 1), BRIEFLY), "edges");
    const size_t count = test_at(edges, "source")->count;
    double right = 0;
    for (size_t k = 0; k < count; k++) {
        right += labs(end_of(edges, "source", k) - end_of(edges, "target", k)) == 1;
    }
    assert_between(right / 409, 0.6, 1);
    assert_between(right / (double)count, 0.9, 1);
}

/* Any tree of five near copies fits about as well as another, and chains must pass between them. */
TEST(chains_agree_among_near_copies)
{
    const precisio_value *table = scratch_table("model=noise p=610 n=40");
    for (size_t j = 0; j < 100; j++) {
        for (size_t i = 0; i < 40; i++) {
            table->items[j]->numbers[i] += 6 * table->items[100 + j / 5]->numbers[i];
        }
    }
    const precisio_value *result =
        test_run("network", table, "hidden=0 warmup=30 draws=150 chains=2");
    assert_between(summarized(result, "diagnostics/probability_error"), 0, 0.1);
}

TEST(factors_leave_no_edges_behind_missing_cells)
{
    const precisio_value *table = scratch_table("model=noise p=610 n=100 missing=0.25");
    for (size_t j = 0; j < P; j++) {
        for (size_t i = 0; i < 100; i++) {
            table->items[j]->numbers[i] += 2 * sin((double)(j * j)) * cos((double)(i * i));
        }
    }
    assert_between(summarized(test_run("network", table, BRIEFLY), "edges"), 0, 3);
}

TEST(noise_gives_at_most_two_edges)
{
    const precisio_value *result =
        test_run("network", scratch_table("model=noise p=610 n=50"), BRIEFLY);
    assert_true(summarized(result, "wide"));
    assert_between(summarized(result, "edges"), 0, 2);
}

/* No edge joins two blocks, and the edges that close no cycle leave as many parts as blocks. */
TEST(blocks_are_the_connected_parts)
{
    const precisio_value *result =
        test_run("blocks", scratch_table(CHAIN "n=120 blocks=10"), BRIEFLY);
    const precisio_value *edges = test_at(result, "edges");
    const double *block = test_at(result, "nodes/block")->numbers;
    int part[P], parts = P;
    for (int j = 0; j < P; j++) {
        part[j] = j;
    }
    for (size_t k = 0; k < test_at(edges, "source")->count; k++) {
        const long source = end_of(edges, "source", k), target = end_of(edges, "target", k);
        const int kept = part[source], merged = part[target];
        assert_true(block[source] == block[target]);
        parts -= kept != merged;
        for (int j = 0; j < P; j++) {
            part[j] = part[j] == merged ? kept : part[j];
        }
    }
    assert_true(summarized(result, "wide"));
    assert_int_equal(summarized(result, "blocks"), parts);
    assert_between(parts, 8, 30);
}

TEST(equal_groups_show_no_difference)
{
    const precisio_value *result = test_run("compare", scratch_table(CHAIN "n=80 groups=2"),
                                            "group=group shuffles=39 " BRIEFLY);
    assert_true(summarized(result, "wide"));
    assert_between(summarized(result, "p_value"), 0.05, 1);
    assert_int_equal(summarized(result, "differences"), 0);
}

/* Twenty times the reads make every correlation of the counts stronger. */
TEST(other_depths_are_no_difference)
{
    const precisio_value *table = scratch_table("model=chain p=410 n=500 groups=2");
    const precisio_value genes = {.items = table->items, .count = 410};
    for (size_t j = 0; j < genes.count; j++) {
        for (size_t i = 0; i < 500; i++) {
            genes.items[j]->numbers[i] -= j == 7 ? 30 : 3; /* one gene is in one group alone */
        }
    }
    counted(&genes, 1);
    const precisio_value *result = test_run("compare", table, "group=group shuffles=39 " BRIEFLY);
    assert_between(summarized(result, "p_value"), 0.05, 1);
}

TEST(exact_asks_for_the_full_posterior)
{
    const precisio_value *result =
        test_run("network", scratch_table(CHAIN "n=40"), "exact warmup=1 draws=4 chains=1");
    assert_null(precisio_value_get(test_at(result, "summary"), "wide"));
    assert_int_equal(test_at(result, "pcor")->count, P * P);
}

RUN_TESTS(CASE(a_chain_is_found_without_square_matrices),
          CASE(threads_that_share_a_chain_change_no_draw), CASE(missing_cells_are_drawn),
          CASE(edges_among_small_counts_have_the_size_of_those_among_their_rates),
          CASE(rare_counts_beside_a_factor_keep_the_false_discovery_rate),
          CASE(chains_agree_among_near_copies), CASE(factors_leave_no_edges_behind_missing_cells),
          CASE(noise_gives_at_most_two_edges), CASE(blocks_are_the_connected_parts),
          CASE(equal_groups_show_no_difference), CASE(other_depths_are_no_difference),
          CASE(exact_asks_for_the_full_posterior))
