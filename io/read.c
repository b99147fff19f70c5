#include <csv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/value.h"

typedef struct reader {
    precisio_value *table;
    size_t row, column;
} reader;

static void on_cell(void *text, size_t size, void *user)
{
    reader *r = user;
    if (r->row == 0) {
        prc_value_add_texts(r->table, size ? text : "", 0, NULL);
    } else if (r->column < r->table->count) {
        prc_value_append_text(r->table->items[r->column], size ? text : "NA");
    }
    r->column++;
}

static void on_row(int end, void *user)
{
    reader *r = user;
    (void)end;
    r->row++;
    r->column = 0;
}

precisio_status precisio_read_table(const char *path, const precisio_value *options,
                                    precisio_value **table, precisio_error *error)
{
    prc_context context = {.error = error};
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    (void)options;
    *table = NULL;
    if (!file) {
        return PRC_REFUSE(&context, "cannot be opened");
    }
    reader r = {.table = precisio_value_new(PRECISIO_TABLE)};
    struct csv_parser parser;
    char block[4096];
    csv_init(&parser, CSV_APPEND_NULL);
    for (size_t size; r.table && (size = fread(block, 1, sizeof block, file)) > 0;) {
        csv_parse(&parser, block, size, on_cell, on_row, &r);
    }
    csv_fini(&parser, on_cell, on_row, &r);
    csv_free(&parser);
    fclose(file);
    *table = precisio_value_new(PRECISIO_TABLE);
    for (size_t j = 0; r.table && j < r.table->count; j++) {
        const precisio_value *texts = r.table->items[j];
        precisio_value *numbers = prc_value_new_array(PRECISIO_NUMBERS, 1, &texts->count);
        bool numeric = numbers;
        for (size_t i = 0; numeric && i < texts->count; i++) {
            char *end;
            const bool missing = strcmp(texts->texts[i], "NA") == 0;
            numbers->numbers[i] = missing ? NAN : strtod(texts->texts[i], &end);
            numeric = missing || !*end;
        }
        precisio_value_add_copy(*table, texts->name, numeric ? numbers : texts);
        precisio_value_free(numbers);
    }
    precisio_value_free(r.table);
    return *table ? PRC_CHECK(&context, *table) : PRC_NO_MEMORY(&context);
}

precisio_status precisio_read_matrix(const char *path, precisio_value **matrix,
                                     precisio_error *error)
{
    prc_context context = {.error = error};
    precisio_value *table;
    *matrix = NULL;
    const precisio_status status = precisio_read_table(path, NULL, &table, error);
    const size_t p = status == PRECISIO_OK && table->count ? table->items[0]->count : 0;
    if (p > 0 && table->count == p + 1) {
        *matrix = prc_value_new_array(PRECISIO_NUMBERS, 2, (size_t[]){p, p});
        for (size_t k = 0; *matrix && k < p * p; k++) {
            const precisio_value *column = table->items[1 + k % p];
            (*matrix)->numbers[k] = column->numbers ? column->numbers[k / p] : NAN;
        }
        precisio_value_set_labels(*matrix, (const char *const *)table->items[0]->texts);
    }
    precisio_value_free(table);
    return *matrix ? PRECISIO_OK : PRC_REFUSE(&context, "is not a square matrix with names");
}

precisio_status precisio_read_draws(const char *path, precisio_value **draws, precisio_error *error)
{
    *draws = NULL;
    return PRC_FAIL(&(prc_context){.error = error}, "%s: draws cannot be read yet", path);
}

precisio_status precisio_read_names(const char *path, precisio_value **names, precisio_error *error)
{
    *names = NULL;
    return PRC_FAIL(&(prc_context){.error = error}, "%s: names cannot be read yet", path);
}
