#include "tables.h"

#include <stdio.h>

#include "analysis/settings.h"
#include "base/blas.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "base/value.h"
#include "support/scratch.h"

static const precisio_value *last_notes;

precisio_value *table_of_chains(int rows, int p, uint64_t seed)
{
    precisio_value *table = test_keep(precisio_value_new(PRECISIO_TABLE));
    prc_random random;
    prc_random_seed(&random, seed);
    for (int j = 0; j < p; j++) {
        const char *name = prc_phrase(&pool, "v%d", j + 1);
        double *x = prc_value_add_vector(table, name, PRECISIO_NUMBERS, rows, NULL)->numbers;
        for (int i = 0; i < rows; i++) {
            const double noise = prc_random_normal(&random);
            x[i] = j % 4 ? 0.6 * table_column(table, j - 1)[i] + 0.8 * noise : noise;
        }
    }
    return table;
}

double *table_add_numbers(precisio_value *table, const char *name)
{
    return prc_value_add_vector(table, name, PRECISIO_NUMBERS, table->items[0]->count, NULL)
        ->numbers;
}

precisio_value *table_add_cycle(precisio_value *table, const char *name, const char *texts)
{
    precisio_value *column = prc_value_add_texts(table, name, table->items[0]->count, NULL);
    const char *next = texts;
    for (size_t i = 0; i < column->count; i++) {
        const int length = (int)strcspn(next, "|");
        precisio_value_set_text(column, i, prc_phrase(&pool, "%.*s", length, next));
        next = next[length] ? next + length + 1 : texts;
    }
    return column;
}

precisio_value *table_add_spelled(precisio_value *table, const char *name, const double *numbers,
                                  const char *format)
{
    precisio_value *column = prc_value_add_texts(table, name, table->items[0]->count, NULL);
    for (size_t i = 0; i < column->count; i++) {
        precisio_value_set_text(column, i, prc_phrase(&pool, format, numbers[i]));
    }
    return column;
}

const char *table_file(const void *bytes, size_t size)
{
    static char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/table", scratch_root());
    remove(path); /* ext4 forces a file to disk if it is truncated and written again */
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

precisio_status table_read(const char *text, const char *options, precisio_value **table)
{
    const precisio_status status = precisio_read_table(table_file(text, strlen(text)),
                                                       test_options(options), table, context.error);
    if (*table) {
        test_keep(*table);
    }
    return status;
}

precisio_status table_prepare(const precisio_value *table, const char *options,
                              prc_dataset *dataset)
{
    precisio_value *record = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_context own = {.error = context.error,
                       .notes = prc_value_add_texts(record, "notes", 0, NULL)};
    prc_settings settings;
    last_notes = own.notes;
    assert_ok(prc_settings_read(&own, PRC_NETWORK, test_options(options), record, &settings));
    prc_blas_enter();
    const precisio_status status = prc_dataset_prepare(
        &own, &pool, table, &settings.table, &(prc_observing){.tails = PRC_TAILS_NORMAL}, dataset);
    prc_blas_leave();
    return status;
}

bool table_noted(const char *words)
{
    for (size_t k = 0; k < last_notes->count; k++) {
        if (strstr(last_notes->texts[k], words)) {
            return true;
        }
    }
    return false;
}

const char *table_names(const prc_dataset *dataset)
{
    const char *list = dataset->names[0];
    for (int j = 1; j < dataset->p; j++) {
        list = prc_phrase(&pool, "%s,%s", list, dataset->names[j]);
    }
    return list;
}

double table_distance(const prc_group *a, const prc_group *b)
{
    double largest = 0;
    assert_int_equal(a->p, b->p);
    for (size_t k = 0; k < prc_square(a->p); k++) {
        const double difference = fabs(a->scatter[k] / a->n - b->scatter[k] / b->n);
        largest = difference <= largest ? largest : isnan(difference) ? INFINITY : difference;
    }
    return largest;
}
