/* The verb `blocks` on tables with a known answer. */
#include "support/check.h"

#include <stdio.h>

#include "base/random.h"
#include "support/scratch.h"
#include "support/tables.h"

/* The choice does not depend on the edges within blocks, so they get only a few draws. */
#define QUICK "chains=1 warmup=15 draws=25"

static double figure(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers[0];
}

static double adjusted_rand(const precisio_value *a, const precisio_value *b)
{
    double pairs = 0, in_a = 0, in_b = 0, in_both = 0;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < i; j++) {
            const bool x = a->numbers[i] == a->numbers[j], y = b->numbers[i] == b->numbers[j];
            pairs++, in_a += x, in_b += y, in_both += x && y;
        }
    }
    const double chance = in_a * in_b / pairs, most = (in_a + in_b) / 2;
    return most == chance ? 1 : (in_both - chance) / (most - chance);
}

static const precisio_value *simulated(const char *design, int seed)
{
    char words[160];
    snprintf(words, sizeof words, "%s seed=%d", design, seed);
    return test_run("simulate", NULL, words);
}

TEST(every_kind_of_block_is_recovered)
{
    static const char *const DESIGNS[] = {"model=fiedler p=6 n=250",
                                          "model=fiedler blocks=4 p=40 n=200",
                                          "model=dense blocks=8 p=56 n=70",
                                          "model=ar1 blocks=5 p=50 n=100 strength=0.5",
                                          "model=ar1 blocks=4 p=100 n=49",
                                          "model=block blocks=3 p=60 n=60 strength=0.25",
                                          "model=factor sizes=40,20,12,8 singles=2 n=49",
                                          "model=random blocks=3 singles=3 p=60 n=200 degree=4",
                                          "model=mixed singles=6 p=66 n=100"};
    enum { COUNT = sizeof DESIGNS / sizeof *DESIGNS, SEEDS = 4 };
    double overall = 0;
    for (int d = 0; d < COUNT; d++) {
        double mean = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            const precisio_value *truth = simulated(DESIGNS[d], seed);
            const precisio_value *result = test_run("blocks", test_at(truth, "data"), QUICK);
            mean += adjusted_rand(test_at(truth, "nodes/block"), test_at(result, "nodes/block"));
        }
        assert_between(mean / SEEDS, 0.8, 1);
        overall += mean / SEEDS / COUNT;
    }
    assert_between(overall, 0.92, 1);
}

TEST(noise_stays_single_and_a_connected_graph_whole)
{
    static const struct {
        const char *design;
        int blocks;
    } CASES[] = {{"model=noise p=100 n=50", 100}, {"model=noise p=10 n=500", 10},
                 {"model=noise p=40 n=8", 40},    {"model=noise p=150 n=6", 150},
                 {"model=ar1 p=60 n=100", 1},     {"model=tree p=140 n=150", 1},
                 {"model=circle p=30 n=60", 1},   {"model=grid p=36 n=400", 1},
                 {"model=ar2 p=30 n=300", 1}};
    for (size_t c = 0; c < sizeof CASES / sizeof *CASES; c++) {
        const precisio_value *table = test_at(simulated(CASES[c].design, 1), "data");
        assert_int_equal(figure(test_run("blocks", table, QUICK), "summary/blocks"),
                         CASES[c].blocks);
    }
}

/* Groups of equal size, each with its own factor, and one factor under all. */
static precisio_value *linked_factors(int groups, int size, int rows, double shared)
{
    char words[128];
    snprintf(words, sizeof words, "model=block blocks=%d p=%d n=%d strength=0.6", groups,
             groups * size, rows);
    precisio_value *table = scratch_table(words);
    prc_random random;
    prc_random_seed(&random, 5);
    for (int r = 0; r < rows; r++) {
        const double common = shared * prc_random_normal(&random);
        for (int j = 0; j < groups * size; j++) {
            table_column(table, j)[r] += common;
        }
    }
    return table;
}

TEST(correlated_factors_are_one_block_of_modules)
{
    static const int SIZES[][3] = {{5, 5, 1500}, {3, 25, 70}};
    for (int c = 0; c < 2; c++) {
        const int groups = SIZES[c][0], size = SIZES[c][1];
        const precisio_value *table = linked_factors(groups, size, SIZES[c][2], c ? 1 : 0.5);
        const precisio_value *result = test_run("blocks", table, QUICK " hidden=0");
        const double *module = test_at(result, "nodes/module")->numbers;
        assert_int_equal(figure(result, "summary/blocks"), 1);
        assert_non_null(
            strstr(test_at(result, "summary/findings")->texts[0], "Nothing is exactly"));
        for (int j = 0; j < groups * size; j++) {
            assert_int_equal(module[j], j / size + 1);
        }
    }
    const precisio_value *table = linked_factors(5, 5, 1500, 0.5);
    assert_near(
        adjusted_rand(test_at(test_run("blocks", table, QUICK " hidden=0 blocks=5"), "nodes/block"),
                      test_at(test_run("blocks", table, QUICK " hidden=0"), "nodes/module")),
        1, 0);
}

/* Two variables of correlation r share -log2(1 - r^2) / 2 bits. */
TEST(coupling_is_the_mutual_information)
{
    const precisio_value *result =
        test_run("blocks", scratch_table("model=ar1 p=8 n=20000 strength=0.6"), "blocks=2");
    const double *bits = test_at(result, "partitions/coupling_bits")->numbers;
    assert_near(bits[0], 0, 1e-12);
    assert_near(bits[1], -log2(1 - 0.36) / 2, 0.02);
    assert_near(test_at(result, "partitions/coupling_share")->numbers[1], 1.0 / 7, 0.01);
}

static void assert_consistent(const precisio_value *result)
{
    const precisio_value *block = test_at(result, "nodes/block");
    const double *precision = test_at(result, "precision")->numbers;
    const double *together = test_at(result, "comembership")->numbers;
    const int p = (int)block->count, count = (int)figure(result, "summary/blocks");
    int *size = NEW(int, p + 2);
    for (int i = 0; i < p; i++) {
        assert_between(block->numbers[i], 1, count);
        size[(int)block->numbers[i]]++;
        assert_true(together[i * p + i] == 1 && precision[i * p + i] > 0);
        for (int j = 0; j < i; j++) {
            assert_true(block->numbers[i] == block->numbers[j] || precision[i * p + j] == 0);
            assert_between(together[i * p + j], 0, 1);
            assert_near(together[i * p + j], together[j * p + i], 1e-12);
        }
    }
    for (int b = 1; b <= count; b++) {
        assert_true(size[b] > 0 && size[b] >= size[b + 1]);
    }
    const precisio_value *lower = test_at(result, "edges/lower");
    for (size_t row = 0; row < lower->count; row++) {
        assert_between(lower->numbers[row], -1, test_at(result, "edges/upper")->numbers[row]);
    }
}

static bool says(const precisio_value *result, const char *words)
{
    const precisio_value *findings = test_at(result, "summary/findings");
    bool found = false;
    for (size_t f = 0; f < findings->count; f++) {
        found = found || strstr(findings->texts[f], words);
    }
    return found;
}

/* What holds of the blocks that the data choose. */
static void assert_one_story(const precisio_value *result)
{
    const precisio_value *block = test_at(result, "nodes/block");
    const double *module = test_at(result, "nodes/module")->numbers;
    const double *together = test_at(result, "comembership")->numbers;
    const int p = (int)block->count;
    for (int e = 0; e < p * p; e++) {
        const bool shared = block->numbers[e / p] == block->numbers[e % p];
        assert_int_equal(together[e] > 0.5, shared);
        assert_true(shared || module[e / p] != module[e % p]);
        assert_between(test_at(result, "nodes/module_probability")->numbers[e % p], 0, 1);
    }
    assert_int_equal(figure(result, "summary/blocks_independent"), !says(result, "too few rows"));
    assert_false(says(result, "0.00 bits") || says(result, "forced"));
}

TEST(any_table_gives_any_number_of_blocks_consistently)
{
    static const char *const MODELS[] = {"noise", "ar1", "factor", "dense", "random"};
    prc_random random;
    prc_random_seed(&random, 1);
    for (int trial = 0; trial < 60; trial++) {
        char words[128];
        const int p = 2 + prc_random_index(&random, 30), asked = 1 + prc_random_index(&random, p);
        snprintf(words, sizeof words, "model=%s p=%d blocks=%d n=%d seed=%d", MODELS[trial % 5], p,
                 1 + prc_random_index(&random, p / 2), 8 + prc_random_index(&random, 120), trial);
        const precisio_value *table = scratch_table(words);
        const precisio_value *chosen = test_run("blocks", table, QUICK);
        assert_consistent(chosen);
        assert_one_story(chosen);
        snprintf(words, sizeof words, QUICK " blocks=%d", asked);
        const precisio_value *result = test_run("blocks", table, words);
        assert_int_equal(figure(result, "summary/blocks"), asked);
        assert_consistent(result);
        assert_int_equal(says(result, "forced"), asked != figure(chosen, "summary/blocks"));
        if (asked > figure(chosen, "summary/blocks")) {
            assert_true(says(result, "not independent"));
            assert_int_equal(figure(result, "summary/blocks_independent"), false);
        }
    }
}

/* Every cut of a chain misses a correlation of its strength. */
TEST(a_chain_with_few_rows_is_not_called_independent_blocks)
{
    int cut = 0;
    for (int seed = 1; seed <= 10; seed++) {
        const precisio_value *truth = simulated("model=ar1 p=40 n=30 strength=0.45", seed);
        const precisio_value *result = test_run("blocks", test_at(truth, "data"), QUICK);
        if (figure(result, "summary/blocks") > 1) {
            cut++;
            assert_true(says(result, "too few rows to tell"));
            assert_between(figure(result, "summary/missed_correlation"), 0.45, 1);
        }
    }
    assert_between(cut, 5, 10);
    const precisio_value *ample =
        test_run("blocks", scratch_table("model=ar1 blocks=4 p=40 n=300 strength=0.45"), QUICK);
    assert_true(says(ample, "4 independent blocks"));
    assert_between(figure(ample, "summary/missed_correlation"), 0.1, 0.35);
}

/* Chance ties between their ends can make one long chain of several. */
TEST(several_chains_with_few_rows_are_seldom_called_one_block)
{
    int whole = 0;
    for (int seed = 1; seed <= 10; seed++) {
        const precisio_value *truth =
            simulated("model=chain blocks=6 p=174 n=49 strength=0.45", seed);
        whole += says(test_run("blocks", test_at(truth, "data"), "prior=fiedler"), "one block");
    }
    assert_between(whole, 0, 1);
}

TEST(blocks_under_a_dilution_are_called_independent_only_given_it)
{
    const precisio_value *table = linked_factors(5, 5, 1500, 0.5);
    static const char *const OPTIONS[] = {QUICK " hidden=1", QUICK " hidden=1 blocks=3",
                                          QUICK " hidden=1 blocks=8"};
    for (int c = 0; c < 3; c++) {
        const precisio_value *result = test_run("blocks", table, OPTIONS[c]);
        const precisio_value *findings = test_at(result, "summary/findings");
        assert_true(figure(result, "summary/blocks_given_hidden") != 0);
        assert_true(says(result, "5 independent blocks"));
        for (size_t f = 0; f < findings->count; f++) {
            const char *text = findings->texts[f];
            assert_true(!strstr(text, " blocks") || strstr(text, "given the hidden factors"));
        }
    }
}

TEST(the_order_and_units_of_columns_do_not_matter)
{
    precisio_value *table = scratch_table("model=mixed singles=4 p=52 n=150");
    const precisio_value *before = test_at(test_run("blocks", table, QUICK), "nodes/block");
    for (int j = 0; j < 26; j++) {
        for (int r = 0; r < 150; r++) {
            const double kept = table_column(table, j)[r];
            table_column(table, j)[r] = 1e6 * table_column(table, 51 - j)[r];
            table_column(table, 51 - j)[r] = kept;
        }
    }
    const double *after = test_at(test_run("blocks", table, QUICK), "nodes/block")->numbers;
    for (int e = 0; e < 52 * 52; e++) {
        assert_int_equal(before->numbers[e / 52] == before->numbers[e % 52],
                         after[51 - e / 52] == after[51 - e % 52]);
    }
}

TEST(sure_comembership_is_seldom_wrong)
{
    double sure = 0, wrong = 0, unsure = 0;
    for (int seed = 1; seed <= 5; seed++) {
        const precisio_value *truth =
            simulated("model=block blocks=3 p=45 n=50 strength=0.25", seed);
        const double *together =
            test_at(test_run("blocks", test_at(truth, "data"), QUICK), "comembership")->numbers;
        for (int e = 0; e < 45 * 45; e++) {
            const bool is_sure = fabs(together[e] - 0.5) > 0.45;
            sure += is_sure;
            unsure += !is_sure;
            wrong += is_sure && (together[e] > 0.5) != (e / 45 / 15 == e % 45 / 15);
        }
    }
    assert_between(wrong / sure, 0, 0.05);
    assert_between(unsure / sure, 0.01, 2);
}

TEST(missing_cells_and_groups_keep_the_blocks)
{
    const precisio_value *truth =
        simulated("model=ar1 blocks=3 p=12 n=120 groups=2 missing=0.1", 1);
    const precisio_value *result = test_run("blocks", test_at(truth, "data"), "group=group");
    assert_near(adjusted_rand(test_at(truth, "nodes/block"), test_at(result, "nodes/block")), 1, 0);
    assert_int_equal(test_at(result, "precision")->count, 2);
    const precisio_value *pcor = test_at(result, "edges/pcor");
    assert_in_range(pcor->count, 2 * 3 * 3, 2 * 3 * 3 + 2);
    for (size_t row = 0; row < pcor->count; row++) {
        assert_between(pcor->numbers[row], test_at(result, "edges/lower")->numbers[row],
                       test_at(result, "edges/upper")->numbers[row]);
    }
}

TEST(an_edge_that_pooling_cancels_still_joins_its_block)
{
    const precisio_value *table =
        scratch_table("model=chain p=12 n=300 blocks=2 groups=2 flipped=1");
    assert_int_equal(figure(test_run("blocks", table, "group=group"), "summary/blocks"), 2);
    const precisio_value *pair =
        test_run("blocks", scratch_table("model=ar1 p=2 n=4000 strength=0.6 groups=2 flipped=1"),
                 "group=group blocks=2");
    assert_near(test_at(pair, "partitions/coupling_bits")->numbers[1], -log2(1 - 0.36) / 2, 0.03);
}

TEST(single_variables_stay_out_of_large_sparse_blocks)
{
    const precisio_value *table = scratch_table("model=tree blocks=2 singles=15 p=135 n=400");
    assert_between(figure(test_run("blocks", table, QUICK), "summary/blocks"), 15, 17);
}

TEST(a_block_with_few_rows_gets_a_sparse_estimate)
{
    const precisio_value *result = test_run("blocks", scratch_table("model=ar1 p=30 n=40"), "");
    assert_between(figure(result, "summary/edges"), 24, 36);
    assert_true(figure(result, "summary/converged") != 0);
}

TEST(bad_options_are_refused)
{
    const precisio_value *table = scratch_table("model=fiedler p=6 n=100");
    assert_refused(test_try("blocks", table, "blocks=7"), "only 6 variables");
    assert_refused(test_try("blocks", table, "delta=0,25,0"), "--delta has 3 values");
    assert_refused(test_try("blocks", table, "delta=0,-1,0,0,0,0"), "--delta");
    assert_refused(test_try("blocks", table, "blocks=3 delta=0,9,0,0,0,0"), "ask for 2");
    assert_refused(test_try("blocks", scratch_table("model=noise p=201 n=20"), "path"),
                   "up to 200");
    assert_refused(test_try("blocks", scratch_table("model=ar1 p=20 n=10"), "blocks=1 eta=0"),
                   "raise --eta");
}

RUN_TESTS(CASE(every_kind_of_block_is_recovered),
          CASE(noise_stays_single_and_a_connected_graph_whole),
          CASE(correlated_factors_are_one_block_of_modules),
          CASE(coupling_is_the_mutual_information),
          CASE(any_table_gives_any_number_of_blocks_consistently),
          CASE(a_chain_with_few_rows_is_not_called_independent_blocks),
          CASE(several_chains_with_few_rows_are_seldom_called_one_block),
          CASE(blocks_under_a_dilution_are_called_independent_only_given_it),
          CASE(the_order_and_units_of_columns_do_not_matter),
          CASE(sure_comembership_is_seldom_wrong), CASE(missing_cells_and_groups_keep_the_blocks),
          CASE(an_edge_that_pooling_cancels_still_joins_its_block),
          CASE(single_variables_stay_out_of_large_sparse_blocks),
          CASE(a_block_with_few_rows_gets_a_sparse_estimate), CASE(bad_options_are_refused))
