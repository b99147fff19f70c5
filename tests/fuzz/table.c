/* Any bytes, under the options that the last two choose, give a message or a sound dataset. */
#include <math.h>

#include "analysis/settings.h"
#include "base/matrix.h"
#include "input.h"
#include "observe/dataset.h"

static const char *const OPTIONS[16][2] = {
    {"group", "g"},       {"transpose", "true"}, {"adjust", "a"},        {"relative", "true"},
    {"transform", "log"}, {"transform", "rank"}, {"na", "-99,x"},        {"where", "g=u,v"},
    {"drop", "b"},        {"keep", "a,b,c"},     {"no-center", "true"},  {"no-checks", "true"},
    {"header", "no"},     {"decimal", "comma"},  {"encoding", "latin1"}, {"covariance", "true"}};

static void check_group(const prc_group *group)
{
    REQUIRE(group->n > 0);
    for (size_t k = 0; k < prc_square(group->p); k++) {
        REQUIRE(isfinite(group->scatter[k]));
    }
    for (int j = 0; j < group->p; j++) {
        REQUIRE(group->scale[j] > 0 && isfinite(group->scale[j]));
    }
}

static void prepare(const precisio_value *table, const precisio_value *options)
{
    precisio_error error;
    prc_context context = {.error = &error};
    prc_pool pool = {0};
    prc_settings settings;
    prc_dataset dataset;
    precisio_value *record = precisio_value_new(PRECISIO_RECORD);
    REQUIRE(!prc_settings_read(&context, PRC_NETWORK, options, record, &settings));
    const precisio_status status =
        prc_dataset_prepare(&context, &pool, table, &settings.table,
                            &(prc_observing){.hidden = PRC_HIDDEN_AUTO}, &dataset);
    REQUIRE(status == PRECISIO_OK || status == PRECISIO_BAD_INPUT);
    for (int g = 0; status == PRECISIO_OK && g < dataset.group_count; g++) {
        check_group(&dataset.groups[g]);
    }
    prc_pool_free(&pool);
    precisio_value_free(record);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2) {
        return 0;
    }
    const unsigned chosen = bytes[size - 2] | (unsigned)bytes[size - 1] << 8;
    const char *path = input_path(bytes, size - 2);
    precisio_error error;
    precisio_value *options = precisio_value_new(PRECISIO_RECORD), *value;
    for (int k = 0; k < 16; k++) {
        if (chosen >> k & 1) {
            precisio_value_add_text(options, OPTIONS[k][0], OPTIONS[k][1]);
        }
    }
    if (precisio_value_get(options, "covariance")) {
        precisio_value_add_text(options, "n", "50");
        precisio_read_matrix(path, &value, &error);
        precisio_value_free(value);
        precisio_read_names(path, &value, &error);
        precisio_value_free(value);
    }
    if (precisio_read_table(path, options, &value, &error) == PRECISIO_OK) {
        prepare(value, options);
    }
    precisio_value_free(value);
    precisio_value_free(options);
    return 0;
}
