/* Skewed groups whose margins are alike are shuffled from their raw rows. */
#include "analysis/settings.h"
#include "support/check.h"

#include <stdio.h>

#include "compare/deck.h"
#include "observe/sample.h"

enum { P = 8, ROWS = 15 };

/* Log-normal variables that are nearly equal, with the second group's first one times `factor`. */
static prc_dataset prepared(int seed, double factor)
{
    char words[96];
    snprintf(words, sizeof words, "model=ar1 strength=0.98 p=%d n=%d groups=2 seed=%d", P, ROWS,
             seed);
    precisio_value *table = test_at(test_run("simulate", NULL, words), "data");
    for (int k = 0; k < P * 2 * ROWS; k++) {
        double *cell = &table->items[k % P]->numbers[k / P];
        *cell = exp(*cell) * (k % P == 0 && k / P >= ROWS ? factor : 1);
    }
    prc_settings settings;
    prc_dataset dataset;
    assert_ok(prc_settings_read(&context, PRC_COMPARE,
                                test_options("group=group transform=rank no-checks"),
                                test_options(""), &settings));
    assert_ok(prc_dataset_prepare(&context, &pool, table, &settings.table, &dataset));
    return dataset;
}

static double neighbour_correlation(const prc_group *groups)
{
    double sum = 0;
    for (int k = 0; k < 2 * (P - 1); k++) {
        sum += groups[k % 2].scatter[k / 2 * (P + 1) + 1] / groups[k % 2].n;
    }
    return sum / (2 * (P - 1));
}

TEST(shuffles_keep_the_strength_of_the_real_correlations)
{
    enum { TABLES = 200 };
    prc_random random;
    prc_random_seed(&random, 1);
    double loss = 0;
    int raw = 0;
    for (int seed = 1; seed <= TABLES; seed++) {
        const prc_dataset dataset = prepared(seed, 1);
        prc_dataset deck;
        prc_group groups[2];
        assert_ok(prc_deck_make(&context, &pool, &dataset, &deck));
        assert_ok(prc_dataset_shuffle(&context, &pool, &deck, &random, groups));
        raw += deck.samples == dataset.raw;
        loss += (neighbour_correlation(dataset.groups) - neighbour_correlation(groups)) / TABLES;
    }
    assert_in_range(raw, 0.96 * TABLES, TABLES);
    assert_near(loss, 0, 0.002);
}

TEST(one_plainly_shifted_variable_rules_the_raw_rows_out)
{
    for (int seed = 1; seed <= 20; seed++) {
        const prc_dataset dataset = prepared(seed, 50);
        prc_dataset deck;
        assert_ok(prc_deck_make(&context, &pool, &dataset, &deck));
        assert_ptr_not_equal(deck.samples, dataset.raw);
    }
}

RUN_TESTS(CASE(shuffles_keep_the_strength_of_the_real_correlations),
          CASE(one_plainly_shifted_variable_rules_the_raw_rows_out))
