#include "io/report/data.h"

#include <math.h>
#include <string.h>

#include "analysis/methods.h"
#include "base/memory.h"
#include "base/value.h"
#include "io/numbering.h"
#include "io/report/rows.h"

/* Together these hold the page under 2 MB, however dense a network of a few hundred variables. */
enum { MOST_EDGES = 16000, MOST_DIFFERENCES = 4000, MOST_RANKED = 16000, MOST_DELTA_ROWS = 5000 };
enum { MOST_TIES = 3000 };
/* Of each table that is only for looking things up. */
enum { MOST_LOOKED_UP = 1000 };
/* Past MOST_NODES the page draws one neighbourhood at a time. It then has all figures only of the
 * strongest variables, and more of the edges: 3 MB for 20,000 variables. */
enum { MOST_NODES = 1500, MOST_EDGES_OF_MANY = 40000 };
/* A letter for the evidence on each pair: enough for two groups of 500 variables. */
enum { MOST_LETTERS = 250000 };

typedef struct packer {
    prc_pool pool;
    precisio_value *tables, *texts;
    prc_numbering codes; /* of `texts` */
} packer;

static size_t code_of(packer *pack, const char *text)
{
    const int known = pack->codes.count;
    const size_t code = (size_t)prc_numbering_add(&pack->codes, text);
    if (pack->codes.count > known) {
        prc_value_append_text(pack->texts, text);
    }
    return code;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names;
}

static bool starts_with_one_of(const char *name, const char *const *stems)
{
    while (*stems && strncmp(*stems, name, strlen(*stems)) != 0) {
        stems++;
    }
    return *stems;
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
    static const char *const ROUNDED[] = {"pcor",
                                          "posterior_pcor",
                                          "lower",
                                          "upper",
                                          "probability",
                                          "q_value",
                                          "tie",
                                          "strength",
                                          "expected_influence",
                                          "bridge_strength",
                                          "predictability",
                                          "module_probability",
                                          NULL};
    const bool texts = column->kind == PRECISIO_TEXTS;
    const bool rounded = starts_with_one_of(column->name, ROUNDED);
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

/* `table` may be NULL, and so may `only`, which lists the columns to pack. */
static void pack_columns(packer *pack, const char *name, const precisio_value *table,
                         const bool *kept, const char *const *only)
{
    static const char *const UNDRAWN[] = {"weight", "precision", "difference", NULL};
    precisio_value *packed = prc_value_branch(pack->tables, name, PRECISIO_RECORD);
    precisio_value_add_number(packed, "total", PRECISIO_INTEGERS, (double)prc_report_rows(table));
    precisio_value *columns = prc_value_branch(packed, "columns", PRECISIO_RECORD);
    for (size_t c = 0; table && c < table->count && !pack->pool.failed; c++) {
        const char *column = table->items[c]->name;
        if (only ? is_one_of(column, only) : !is_one_of(column, UNDRAWN)) {
            pack_column(pack, columns, table->items[c], kept);
        }
    }
}

static void pack_table(packer *pack, const char *name, const precisio_value *table, size_t most,
                       prc_preference preference)
{
    pack_columns(pack, name, table, prc_report_choose(&pack->pool, table, most, preference), NULL);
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
        if (!column->name || column->kind > PRECISIO_TEXTS ||
            column->count != prc_report_rows(table)) {
            return NULL;
        }
    }
    return table;
}

static void pack_network(packer *pack, const precisio_value *result)
{
    static const char *const OF_EVERY_NODE[] = {"name",  "degree", "strength", "kind",
                                                "block", "module", "layer",    NULL};
    static const char *const OF_EVERY_EDGE[] = {"source", "target", "pcor",        "lower",
                                                "upper",  "group",  "probability", "q_value",
                                                "status", "known",  "maps",        NULL};
    const precisio_value *nodes = table_in(result, "nodes"), *edges = table_in(result, "edges");
    const bool many = prc_report_rows(nodes) > MOST_NODES;
    const bool *kept = prc_report_choose(&pack->pool, edges, many ? MOST_EDGES_OF_MANY : MOST_EDGES,
                                         PRC_KEEP_LARGEST);
    pack_columns(pack, "nodes", nodes, NULL, many ? OF_EVERY_NODE : NULL);
    pack_table(pack, "central", many ? nodes : NULL, MOST_LOOKED_UP, PRC_KEEP_LARGEST);
    pack_columns(pack, "edges", edges, kept, many ? OF_EVERY_EDGE : NULL);
    pack_table(pack, "ranking",
               many ? NULL : table_in(precisio_value_get(result, "details"), "ranking"),
               MOST_RANKED, PRC_KEEP_RANKED);
}

static void pack_tables(packer *pack, const precisio_value *result)
{
    static const struct {
        const char *name;
        size_t most;
        prc_preference preference;
    } TABLES[] = {{"partitions", 0, PRC_KEEP_ALL},
                  {"sensitivity", 0, PRC_KEEP_ALL},
                  {"spectrum", 0, PRC_KEEP_ALL},
                  {"search", 0, PRC_KEEP_ALL},
                  {"differences", MOST_DIFFERENCES, PRC_KEEP_LARGEST},
                  {"temporal", MOST_DIFFERENCES, PRC_KEEP_LARGEST},
                  {"temporal_differences", MOST_LOOKED_UP, PRC_KEEP_FIRST},
                  {"between", MOST_DIFFERENCES, PRC_KEEP_LARGEST},
                  {"within", MOST_DIFFERENCES, PRC_KEEP_LARGEST},
                  {"contrasts", MOST_LOOKED_UP, PRC_KEEP_FIRST},
                  {"tests", MOST_LOOKED_UP, PRC_KEEP_TESTS},
                  {"hidden", MOST_TIES, PRC_KEEP_TIES},
                  {"hidden_labels", MOST_TIES, PRC_KEEP_FIRST},
                  {"more_central", MOST_LOOKED_UP, PRC_KEEP_LEADERS},
                  {"larger_edges", MOST_LOOKED_UP, PRC_KEEP_LEADERS}};
    for (size_t t = 0; t < sizeof TABLES / sizeof *TABLES; t++) {
        pack_table(pack, TABLES[t].name, table_in(result, TABLES[t].name), TABLES[t].most,
                   TABLES[t].preference);
    }
    const precisio_value *path = table_in(result, "path");
    const bool over_delta = precisio_value_get(path, "delta");
    pack_table(pack, "path", over_delta ? NULL : path, 0, PRC_KEEP_ALL);
    pack_table(pack, "delta_path", over_delta ? path : table_in(result, "delta_path"),
               MOST_DELTA_ROWS, PRC_KEEP_CURVES);
    pack_table(pack, "undecided", table_in(result, "pairs"), MOST_LOOKED_UP, PRC_KEEP_UNDECIDED);
    pack_table(pack, "traces", table_in(precisio_value_get(result, "details"), "traces"), 0,
               PRC_KEEP_ALL);
}

/* The first letter of each pair's evidence, if `pairs` has all of them, in their usual order. */
static void pack_evidence(packer *pack, precisio_value *data, const precisio_value *result)
{
    const precisio_value *pairs = table_in(result, "pairs"), *nodes = table_in(result, "nodes");
    const precisio_value *groups = precisio_get(result, "summary/groups");
    const size_t rows = prc_report_rows(pairs), p = prc_report_rows(nodes);
    const size_t all = p * (p - 1) / 2 * (groups && groups->count > 1 ? groups->count : 1);
    char *letters =
        rows == all && rows <= MOST_LETTERS ? PRC_NEW(&pack->pool, char, rows + 1) : NULL;
    for (size_t row = 0, i = 0, j = 1; letters && row < rows; row++) {
        letters[row] = *prc_report_text(pairs, "evidence", row);
        if (!letters[row] || !strchr("pau", letters[row]) ||
            strcmp(prc_report_text(pairs, "source", row), prc_report_text(nodes, "name", i)) != 0 ||
            strcmp(prc_report_text(pairs, "target", row), prc_report_text(nodes, "name", j)) != 0) {
            return;
        }
        i = (i + 1) % j;
        j = i > 0 ? j : j % (p - 1) + 1;
    }
    if (letters) {
        precisio_value_add_text(data, "evidence", letters);
    }
}

static void pack_comembership(packer *pack, precisio_value *data, const precisio_value *result)
{
    const precisio_value *matrix = precisio_value_get(result, "comembership");
    const size_t p = prc_report_rows(table_in(result, "nodes"));
    if (!matrix || !matrix->numbers || matrix->count != p * p || p > MOST_NODES) {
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
                   .codes = {.pool = &pack.pool}};
    prc_methods_add(data, result, NULL);
    pack_defaults(data);
    pack_network(&pack, result);
    pack_tables(&pack, result);
    pack_evidence(&pack, data, result);
    pack_comembership(&pack, data, result);
    if (!data || data->failed || pack.pool.failed) {
        precisio_value_free(data);
        data = NULL;
    }
    prc_pool_free(&pack.pool);
    return data;
}
