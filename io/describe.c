/* A result in plain language: its findings, its strongest edges and differences, and its notes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/value.h"
#include "io/text.h"

enum { MOST_ROWS = 10, ROWS_FOR_A_GROUP = 5, MOST_GROUPS = 4, MOST_COLUMNS = 9, CELL_SIZE = 160 };
enum { MOST_DESCRIBED = 40 };

/* A column to show, if the table has it. One with `upper` is an interval. */
typedef struct field {
    const char *title, *name, *format, *upper;
} field;

static const field EDGE_FIELDS[MOST_COLUMNS] = {
    {"group", "group", NULL, NULL},           {"source", "source", NULL, NULL},
    {"target", "target", NULL, NULL},         {"pcor", "pcor", "%.2f", NULL},
    {"95% interval", "lower", NULL, "upper"}, {"status", "status", NULL, NULL}};

static const field DIFFERENCE_FIELDS[MOST_COLUMNS] = {
    {"source", "source", NULL, NULL},       {"target", "target", NULL, NULL},
    {"group a", "group_a", NULL, NULL},     {"group b", "group_b", NULL, NULL},
    {"pcor a", "pcor_a", "%.2f", NULL},     {"pcor b", "pcor_b", "%.2f", NULL},
    {"a - b, 95%", "lower", NULL, "upper"}, {"q", "q_value", "%.2g", NULL}};

static const field LAG_FIELDS[MOST_COLUMNS] = {{"group", "group", NULL, NULL},
                                               {"earlier", "source", NULL, NULL},
                                               {"later", "target", NULL, NULL},
                                               {"effect", "effect", "%.2f", NULL},
                                               {"95% interval", "lower", NULL, "upper"}};

static const field COLUMN_FIELDS[MOST_COLUMNS] = {{"column", "name", NULL, NULL},
                                                  {"role", "role", NULL, NULL},
                                                  {"kind", "kind", NULL, NULL},
                                                  {"transform", "transform", NULL, NULL},
                                                  {"reason", "reason", NULL, NULL}};

typedef struct choice {
    size_t count, rows[MOST_DESCRIBED];
} choice;

/* NaN where the table has no such number. */
static double number_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->numbers && row < column->count ? column->numbers[row] : NAN;
}

static const char *text_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->texts && row < column->count ? column->texts[row] : NULL;
}

static size_t count_of(const precisio_value *parent, const char *name)
{
    const precisio_value *item = precisio_value_get(parent, name);
    return item ? item->count : 0;
}

static double edge_size(const precisio_value *edges, size_t row)
{
    return fabs(number_at(edges, "pcor", row));
}

static double difference_size(const precisio_value *differences, size_t row)
{
    return fabs(number_at(differences, "pcor_a", row) - number_at(differences, "pcor_b", row));
}

/* Adds the largest rows, in order. `group` may be NULL for all. */
static void choose(const precisio_value *table, double (*size)(const precisio_value *, size_t),
                   const char *group, size_t most, choice *chosen)
{
    size_t *rows = chosen->rows + chosen->count, count = 0;
    for (size_t row = 0, all = count_of(table, "source"); row < all; row++) {
        const char *own = text_at(table, "group", row);
        if (group && own && strcmp(own, group) != 0) {
            continue;
        }
        size_t place = count;
        while (place > 0 && size(table, row) > size(table, rows[place - 1])) {
            place--;
        }
        if (place < most) {
            count += count < most;
            memmove(rows + place + 1, rows + place, (count - 1 - place) * sizeof *rows);
            rows[place] = row;
        }
    }
    chosen->count += count;
}

/* The cell's text, which may be put in `room`. A missing cell is empty. */
static const char *spell(const precisio_value *table, const field *shown, size_t row,
                         char room[CELL_SIZE])
{
    const char *text = text_at(table, shown->name, row);
    const double number = number_at(table, shown->name, row);
    if (!isfinite(number) || !(shown->upper || shown->format)) {
        return text ? text : "";
    }
    if (shown->upper) {
        snprintf(room, CELL_SIZE, "%5.2f to %5.2f", number, number_at(table, shown->upper, row));
    } else {
        snprintf(room, CELL_SIZE, shown->format, number);
    }
    return room;
}

/* 0 for a column that has nothing to show. */
static int measure(const precisio_value *table, const field *shown, const choice *chosen)
{
    char room[CELL_SIZE];
    int width = 0;
    for (size_t i = 0; shown->name && i < chosen->count; i++) {
        const int length = prc_text_show(NULL, spell(table, shown, chosen->rows[i], room));
        width = length > width ? length : width;
    }
    return width && width < (int)strlen(shown->title) ? (int)strlen(shown->title) : width;
}

/* Numbers are set to the right and names to the left. Line 0 is the header. */
static void show_table(FILE *file, const precisio_value *table, const field *fields,
                       const choice *chosen)
{
    int widths[MOST_COLUMNS];
    for (int j = 0; j < MOST_COLUMNS; j++) {
        widths[j] = measure(table, &fields[j], chosen);
    }
    for (size_t line = 0; line <= chosen->count; line++) {
        int owed = 0;
        for (int j = 0; j < MOST_COLUMNS; j++) {
            if (widths[j] == 0) {
                continue;
            }
            char room[CELL_SIZE];
            const char *cell =
                line ? spell(table, &fields[j], chosen->rows[line - 1], room) : fields[j].title;
            const int spare = widths[j] - prc_text_show(NULL, cell);
            const bool right = fields[j].format || fields[j].upper;
            fprintf(file, "%*s", 2 + owed + (right ? spare : 0), "");
            prc_text_show(file, cell);
            owed = right ? 0 : spare;
        }
        fputc('\n', file);
    }
}

static void show_edges(FILE *file, const precisio_value *edges, const precisio_value *summary)
{
    choice chosen = {0};
    const size_t groups = count_of(edges, "group") ? count_of(summary, "groups") : 0;
    const bool apart = groups > 1 && groups <= MOST_GROUPS;
    for (size_t g = 0; g < (apart ? groups : 1); g++) {
        choose(edges, edge_size, apart ? text_at(summary, "groups", g) : NULL,
               apart ? ROWS_FOR_A_GROUP : MOST_ROWS, &chosen);
    }
    if (chosen.count) {
        fprintf(file, "\n%s, by partial correlation (pcor):\n",
                chosen.count < count_of(edges, "source") ? "The strongest edges" : "The edges");
        show_table(file, edges, EDGE_FIELDS, &chosen);
    }
}

/* A variable's effect on itself is seldom the news, so those come last. */
static double lag_size(const precisio_value *lags, size_t row)
{
    const char *source = text_at(lags, "source", row), *target = text_at(lags, "target", row);
    const bool own = source && target && strcmp(source, target) == 0;
    const double size = fabs(number_at(lags, "effect", row));
    return own ? -1 / size : size;
}

static void show_lags(FILE *file, const precisio_value *lags)
{
    choice chosen = {0};
    choose(lags, lag_size, NULL, MOST_ROWS, &chosen);
    if (chosen.count) {
        fprintf(file, "\n%s, standardised:\n",
                chosen.count < count_of(lags, "source")
                    ? "The strongest lagged effects, those on other variables first"
                    : "The lagged effects");
        show_table(file, lags, LAG_FIELDS, &chosen);
    }
}

static void show_differences(FILE *file, const precisio_value *differences)
{
    choice chosen = {0};
    choose(differences, difference_size, NULL, MOST_ROWS, &chosen);
    if (chosen.count) {
        fprintf(file, "\nThe %sdifferences:\n",
                chosen.count < count_of(differences, "source") ? "largest " : "");
        show_table(file, differences, DIFFERENCE_FIELDS, &chosen);
    }
}

/* Of a long table, the columns whose role or kind differs from the one before. */
static void show_columns(FILE *file, const precisio_value *columns)
{
    choice chosen = {0};
    char room[CELL_SIZE];
    const size_t all = count_of(columns, "name");
    for (size_t row = 0; row < all && chosen.count < MOST_DESCRIBED; row++) {
        bool differs = row == 0 || all <= MOST_DESCRIBED;
        for (const field *f = COLUMN_FIELDS + 1; f <= COLUMN_FIELDS + 2 && !differs; f++) {
            differs = strcmp(spell(columns, f, row, room), spell(columns, f, row - 1, room)) != 0;
        }
        chosen.rows[chosen.count] = row;
        chosen.count += differs;
    }
    if (chosen.count < all) {
        fprintf(file, "\nSome of the %zu columns, each the first of a run of its kind:\n", all);
    } else {
        fputs("\nThe columns:\n", file);
    }
    show_table(file, columns, COLUMN_FIELDS, &chosen);
}

static void show_doubts(FILE *file, const precisio_value *doubts)
{
    for (size_t row = 0; row < count_of(doubts, "doubt"); row++) {
        if (row == 0 || number_at(doubts, "doubt", row) != number_at(doubts, "doubt", row - 1)) {
            fprintf(file, "%s  %.0f. ", row ? "" : "\nDoubts:\n", number_at(doubts, "doubt", row));
            prc_text_show(file,
                          spell(doubts, &(field){.name = "message"}, row, (char[CELL_SIZE]){0}));
            fputc('\n', file);
        }
    }
}

static void show_sentences(FILE *file, const precisio_value *summary, const char *name,
                           const char *heading, const char *bullet)
{
    for (size_t i = 0; i < count_of(summary, name); i++) {
        fprintf(file, "%s%s", i ? "" : heading, bullet);
        prc_text_show(file, text_at(summary, name, i));
        fputc('\n', file);
    }
}

/* Memory for the caller to free, or NULL. */
static char *describe(const precisio_value *result, const precisio_value *summary)
{
    prc_text_stream stream;
    if (!prc_text_stream_open(&stream)) {
        return NULL;
    }
    FILE *file = stream.file;
    show_sentences(file, summary, "findings", "", "");
    if (precisio_value_get(result, "doubts")) {
        show_doubts(file, precisio_value_get(result, "doubts"));
        show_columns(file, precisio_value_get(result, "columns"));
    }
    show_edges(file, precisio_value_get(result, "edges"), summary);
    show_lags(file, precisio_value_get(result, "temporal"));
    show_differences(file, precisio_value_get(result, "differences"));
    show_sentences(file, summary, "notes", "\nNotes:\n", "  - ");
    return prc_text_stream_close(&stream);
}

precisio_status precisio_result_describe(const precisio_value *result, precisio_value **text,
                                         precisio_error *error)
{
    prc_context context = {.error = error};
    const precisio_value *summary = precisio_value_get(result, "summary");
    *text = NULL;
    if (!summary) {
        return PRC_REFUSE(&context, "this is not a result: it has no summary");
    }
    prc_locale locale;
    precisio_value *made = prc_locale_enter(&locale) ? precisio_value_new(PRECISIO_TEXTS) : NULL;
    if (made) {
        made->texts[0] = describe(result, summary);
    }
    prc_locale_leave(&locale);
    if (!made || !made->texts[0]) {
        precisio_value_free(made);
        return PRC_NO_MEMORY(&context);
    }
    *text = made;
    return PRECISIO_OK;
}
