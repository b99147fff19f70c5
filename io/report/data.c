#include "io/report/data.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/value.h"

/* Together these hold the page under 2 MB, however dense a network of a few hundred variables. */
enum { MOST_EDGES = 16000, MOST_DIFFERENCES = 4000, MOST_RANKED = 16000, MOST_DELTA_ROWS = 5000 };

typedef struct packer {
    prc_pool pool;
    precisio_value *tables, *texts;
    json_t *codes; /* from a text to its index in `texts` */
} packer;

/* Sets a score for each row of a table that is too long. The rows that score highest are kept. */
typedef void score_rows(packer *pack, const precisio_value *table, size_t rows, double *scores);

static size_t count_rows(const precisio_value *table)
{
    return table && table->count > 0 ? table->items[0]->count : 0;
}

/* 0 where the table has no such column, or the cell is missing. */
static double number_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->numbers && !isnan(column->numbers[row]) ? column->numbers[row] : 0;
}

static const char *text_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->texts && column->texts[row] ? column->texts[row] : "";
}

static size_t code_of(packer *pack, const char *text)
{
    const json_t *known = json_object_get(pack->codes, text);
    if (known) {
        return (size_t)json_integer_value(known);
    }
    const size_t code = json_object_size(pack->codes);
    if (json_object_set_new_nocheck(pack->codes, text, json_integer((json_int_t)code)) != 0) {
        pack->pool.failed = true;
    }
    prc_value_append_text(pack->texts, text);
    return code;
}

static void score_by_size(packer *pack, const precisio_value *table, size_t rows, double *scores)
{
    (void)pack;
    for (size_t row = 0; row < rows; row++) {
        const double difference = number_at(table, "pcor_a", row) - number_at(table, "pcor_b", row);
        scores[row] = fabs(number_at(table, "pcor", row)) + fabs(difference);
    }
}

/* Keeps the start of each group's and rule's ranking. */
static void score_by_rank(packer *pack, const precisio_value *table, size_t rows, double *scores)
{
    (void)pack;
    for (size_t row = 1; row < rows; row++) {
        const bool continues =
            strcmp(text_at(table, "rule", row), text_at(table, "rule", row - 1)) == 0 &&
            strcmp(text_at(table, "group", row), text_at(table, "group", row - 1)) == 0;
        scores[row] = continues ? scores[row - 1] - 1 : 0;
    }
}

/* Keeps whole curves: the large ones, and above all those that delta shrinks. */
static void score_by_curve(packer *pack, const precisio_value *table, size_t rows, double *scores)
{
    size_t *ends = PRC_NEW(&pack->pool, size_t, 2 * rows);
    double last_delta = 0;
    for (size_t row = 0; ends && row < rows; row++) {
        ends[2 * row] = code_of(pack, text_at(table, "source", row));
        ends[2 * row + 1] = code_of(pack, text_at(table, "target", row));
        last_delta = fmax(last_delta, number_at(table, "delta", row));
    }
    const size_t count = json_object_size(pack->codes);
    struct curve {
        float peak, last;
    } *curves = PRC_NEW(&pack->pool, struct curve, count * count);
    if (!ends || pack->pool.failed) {
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        struct curve *curve = &curves[ends[2 * row] * count + ends[2 * row + 1]];
        const float size = (float)fabs(number_at(table, "pcor", row));
        curve->peak = fmaxf(curve->peak, size);
        curve->last = number_at(table, "delta", row) == last_delta ? size : curve->last;
    }
    for (size_t row = 0; row < rows; row++) {
        const struct curve *curve = &curves[ends[2 * row] * count + ends[2 * row + 1]];
        scores[row] = curve->peak + 2 * (curve->peak - curve->last);
    }
}

static int descending(const void *one, const void *other)
{
    const double a = *(const double *)one;
    const double b = *(const double *)other;
    return (a < b) - (a > b);
}

/* Marks at most `most` rows to keep. Rows with equal scores stay or go together. */
static bool *choose_rows(packer *pack, const precisio_value *table, size_t most, score_rows *score)
{
    const size_t rows = count_rows(table);
    double *scores = PRC_NEW(&pack->pool, double, rows);
    bool *kept = PRC_NEW(&pack->pool, bool, rows);
    if (!scores || !kept) {
        return NULL;
    }
    score(pack, table, rows, scores);
    double *sorted = prc_pool_copy(&pack->pool, scores, rows, sizeof *scores);
    if (!sorted) {
        return NULL;
    }
    qsort(sorted, rows, sizeof *sorted, descending);
    for (size_t row = 0; row < rows; row++) {
        kept[row] = scores[row] > sorted[most];
    }
    return kept;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names;
}

/* What would round to zero keeps its sign, since an exact zero means that there is no edge. */
static double to_three_decimals(double number)
{
    const double rounded = round(1000 * number) / 1000;
    return rounded == 0 && number != 0 ? copysign(1e-4, number) : rounded;
}

/* `kept` is NULL for all rows. */
static void pack_column(packer *pack, precisio_value *columns, const precisio_value *column,
                        const bool *kept)
{
    /* The page prints these to three decimals. */
    static const char *const ROUNDED[] = {"pcor",  "posterior_pcor", "pcor_a",  "pcor_b", "lower",
                                          "upper", "probability",    "q_value", NULL};
    const bool texts = column->kind == PRECISIO_TEXTS;
    const bool rounded = is_one_of(column->name, ROUNDED);
    precisio_value *packed =
        texts ? prc_value_add_vector(prc_value_branch(columns, column->name, PRECISIO_RECORD),
                                     "codes", PRECISIO_INTEGERS, 0, NULL)
              : prc_value_add_vector(columns, column->name, column->kind, 0, NULL);
    for (size_t row = 0; row < column->count; row++) {
        if (kept && !kept[row]) {
            continue;
        }
        if (texts) {
            const char *text = column->texts[row];
            prc_value_append_number(packed, text ? (double)code_of(pack, text) : NAN);
        } else {
            const double number = column->numbers[row];
            prc_value_append_number(packed, rounded ? to_three_decimals(number) : number);
        }
    }
}

/* `table` may be NULL, and so may `score`, which keeps all rows. */
static void pack_table(packer *pack, const char *name, const precisio_value *table, size_t most,
                       score_rows *score)
{
    static const char *const UNDRAWN[] = {"weight", "precision", NULL};
    const size_t rows = count_rows(table);
    const bool *kept = score && rows > most ? choose_rows(pack, table, most, score) : NULL;
    precisio_value *packed = prc_value_branch(pack->tables, name, PRECISIO_RECORD);
    precisio_value_add_number(packed, "total", PRECISIO_INTEGERS, (double)rows);
    precisio_value *columns = prc_value_branch(packed, "columns", PRECISIO_RECORD);
    for (size_t c = 0; table && c < table->count && !pack->pool.failed; c++) {
        if (!is_one_of(table->items[c]->name, UNDRAWN)) {
            pack_column(pack, columns, table->items[c], kept);
        }
    }
}

/* R and Python may hand back a result that their users have edited, so its shape is checked. */
static const precisio_value *table_in(const precisio_value *record, const char *name)
{
    const precisio_value *table = precisio_value_get(record, name);
    if (!table || table->kind != PRECISIO_TABLE) {
        return NULL;
    }
    for (size_t c = 0; c < table->count; c++) {
        const precisio_value *column = table->items[c];
        if (!column->name || column->kind > PRECISIO_TEXTS || column->count != count_rows(table)) {
            return NULL;
        }
    }
    return table;
}

static void pack_tables(packer *pack, const precisio_value *result)
{
    static const char *const WHOLE[] = {"nodes", "partitions", "sensitivity", "spectrum", "search"};
    for (size_t t = 0; t < sizeof WHOLE / sizeof *WHOLE; t++) {
        pack_table(pack, WHOLE[t], table_in(result, WHOLE[t]), 0, NULL);
    }
    const precisio_value *path = table_in(result, "path");
    const bool over_delta = precisio_value_get(path, "delta");
    pack_table(pack, "path", over_delta ? NULL : path, 0, NULL);
    pack_table(pack, "delta_path", over_delta ? path : table_in(result, "delta_path"),
               MOST_DELTA_ROWS, score_by_curve);
    pack_table(pack, "edges", table_in(result, "edges"), MOST_EDGES, score_by_size);
    pack_table(pack, "differences", table_in(result, "differences"), MOST_DIFFERENCES,
               score_by_size);
    const precisio_value *details = precisio_value_get(result, "details");
    pack_table(pack, "traces", table_in(details, "traces"), 0, NULL);
    pack_table(pack, "ranking", table_in(details, "ranking"), MOST_RANKED, score_by_rank);
}

static void pack_comembership(packer *pack, precisio_value *data, const precisio_value *result)
{
    const precisio_value *matrix = precisio_value_get(result, "comembership");
    const size_t p = count_rows(table_in(result, "nodes"));
    if (!matrix || !matrix->numbers || matrix->count != p * p) {
        return;
    }
    char *letters = PRC_NEW(&pack->pool, char, matrix->count / 2 + 1);
    char *next = letters;
    for (size_t j = 1; letters && j < p; j++) {
        for (size_t i = 0; i < j; i++) {
            *next++ = (char)('a' + lround(20 * fmin(1, fmax(0, matrix->numbers[j * p + i]))));
        }
    }
    precisio_value_add_text(data, "comembership", letters);
}

/* Every option of a command that has a report is one of `analyze`'s, or has no default. */
static void pack_defaults(precisio_value *data)
{
    precisio_value *defaults = prc_value_branch(data, "defaults", PRECISIO_RECORD);
    const precisio_option *option;
    for (size_t i = 0; (option = precisio_option_at("analyze", i)); i++) {
        if (option->fallback) {
            precisio_value_add_text(defaults, option->name, option->fallback);
        }
    }
}

precisio_value *prc_report_data(const precisio_value *result)
{
    precisio_value *data = precisio_value_new(PRECISIO_RECORD);
    precisio_value_add_copy(data, "summary", precisio_value_get(result, "summary"));
    packer pack = {.tables = prc_value_branch(data, "tables", PRECISIO_RECORD),
                   .texts = prc_value_add_texts(data, "texts", 0, NULL),
                   .codes = json_object()};
    pack_defaults(data);
    pack_tables(&pack, result);
    pack_comembership(&pack, data, result);
    if (!data || data->failed || !pack.codes || pack.pool.failed) {
        precisio_value_free(data);
        data = NULL;
    }
    json_decref(pack.codes);
    prc_pool_free(&pack.pool);
    return data;
}
