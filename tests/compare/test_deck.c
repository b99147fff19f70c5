#include "analysis/settings.h"
#include "compare/deck.h"
#include "observe/sample.h"
#include "support/check.h"

TEST(an_outlier_does_not_shrink_the_rest_of_its_group)
{
    enum { ROWS = 2000 };
    const precisio_value *data =
        test_at(test_run("simulate", NULL, "model=noise p=2 n=2000 groups=2"), "data");
    prc_settings settings;
    prc_dataset dataset, deck;
    data->items[0]->numbers[0] = 100;
    assert_ok(prc_settings_read(&context, PRC_COMPARE,
                                test_options("group=group transform=none no-checks"),
                                test_keep(precisio_value_new(PRECISIO_RECORD)), &settings));
    assert_ok(prc_dataset_prepare(&context, &pool, data, &settings.table, &dataset));
    assert_ok(prc_deck_make(&context, &pool, &dataset, &deck));
    assert_between(dataset.samples[0].cells[0], 0, sqrt(ROWS));
    assert_near(deck.samples[0].cells[0], 100, 8);
    for (int g = 0; g < 2; g++) {
        assert_near(prc_norm(ROWS - 1, deck.samples[g].cells + 1) / sqrt(ROWS), 1, 0.08);
    }
}

RUN_TESTS(CASE(an_outlier_does_not_shrink_the_rest_of_its_group))
