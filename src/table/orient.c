/* Whether the samples are in rows or in columns. Each sign adds to a score that is positive for
 * columns. The numbers alone suffice only in long tables, since a questionnaire's rows also
 * differ more than its columns do. */
#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "table/axes.h"
#include "table/cell.h"
#include "table/declared.h"
#include "table/doubts.h"
#include "table/exports.h"

enum { NAMES_TO_READ = 200, MANY_VARIABLES = 200, PLAIN = 2, DOUBTFUL = 2, SURE = 3 };

/* What a list of names suggests. */
typedef struct roll {
    bool serial; /* most share their stem with another, as S1 and S2 do */
    int samples; /* 1 if most are called samples, and -1 if variables */
} roll;

static roll read_roll(const char *const *names, int count)
{
    int serial = 0, samples = 0, variables = 0;
    for (int k = 0; k < count; k++) {
        int other = 0;
        while (other < count && (other == k || !prc_names_share_stem(names[k], names[other]))) {
            other++;
        }
        serial += other < count;
        samples += prc_names_a_sample(names[k]) || prc_names_a_cell(names[k]);
        variables += prc_names_a_variable(names[k]);
    }
    return (roll){4 * serial > 3 * count, (2 * samples > count) - (2 * variables > count)};
}

static int score_names(const prc_sheet *sheet, const prc_axes *axes)
{
    const char *names[NAMES_TO_READ];
    int count = 0;
    for (int i = 0; i < sheet->rows && count < NAMES_TO_READ; i++) {
        names[count] = prc_sheet_label(sheet, &sheet->columns[axes->names], i);
        count += names[count] != NULL;
    }
    const roll rows = read_roll(names, count);
    count = 0;
    for (int j = 0; j < sheet->width && count < NAMES_TO_READ; j++) {
        names[count] = sheet->columns[j].name;
        count += axes->samples[j];
    }
    const roll columns = read_roll(names, count);
    if (rows.samples > 0 || columns.samples < 0) {
        return -PLAIN;
    }
    const int shape = columns.serial - (rows.serial && rows.samples == 0);
    return columns.samples - rows.samples +
           (columns.samples || rows.samples ? shape > 0 && !rows.serial : shape);
}

/* Variables differ in level, and samples hardly. */
static int score_numbers(const prc_axes *axes)
{
    const double rows = axes->between_rows, columns = axes->between_columns;
    if (columns > 3 * rows && columns > axes->residual / 3) {
        return -PLAIN;
    }
    return rows > 3 * columns ? (rows > axes->residual / 3) + (rows > 4 * axes->residual) : 0;
}

/* Whether the first row has a title and then a few words again and again, which are no units. */
static bool starts_with_groups(const prc_sheet *sheet, const prc_axes *axes)
{
    const char *title = prc_sheet_word(&sheet->columns[axes->names], 0), *words[NAMES_TO_READ];
    int count = 0, asked = 0, repeats = 0;
    if (!title || strncasecmp(title, "unit", 4) == 0 || strchr("([#{", *title) ||
        prc_cell_is_one_of(title, "text|string|id|name") ||
        strcmp(title, sheet->columns[axes->names].name) == 0) {
        return false;
    }
    for (int j = 0; j < sheet->width && count < NAMES_TO_READ; j++) {
        words[count] = axes->samples[j] ? prc_sheet_word(&sheet->columns[j], 0) : NULL;
        asked += axes->samples[j];
        count += words[count] != NULL;
    }
    const prc_lookup sorted = prc_lookup_make(sheet->pool, words, count);
    for (int k = 1; k < sorted.count; k++) {
        repeats += prc_label_compare(sorted.entries[k].text, sorted.entries[k - 1].text) == 0;
    }
    return prc_cell_is_one_of(title, "group|groups|class|label|condition|factors") ||
           (2 * count > asked && 2 * repeats >= count);
}

/* Whether most columns have a row in --samples. */
static bool are_listed_as_samples(const prc_sheet *sheet, const prc_axes *axes)
{
    const precisio_value *table = sheet->options->samples;
    for (size_t k = 0; table && table->kind == PRECISIO_TABLE && k < table->count; k++) {
        const precisio_value *names = table->items[k];
        const prc_lookup listed = prc_lookup_make(sheet->pool, (const char *const *)names->texts,
                                                  names->texts ? (int)names->count : 0);
        int found = 0;
        for (int j = 0; j < sheet->width; j++) {
            found += axes->samples[j] && prc_lookup_find(&listed, sheet->columns[j].name) >= 0;
        }
        if (2 * found > axes->count) {
            return true;
        }
    }
    return false;
}

/* What says in so many words that the rows are variables, or NULL. */
static const char *find_plain_sign(const prc_sheet *sheet, const prc_axes *axes)
{
    if (are_listed_as_samples(sheet, axes)) {
        return "--samples lists the names of the columns";
    }
    /* In R and Python, the last column holds the rows' names. */
    if (prc_names_a_cell(sheet->columns[sheet->width / 2].name) &&
        prc_names_a_cell(sheet->columns[sheet->width - 2].name)) {
        return "the columns are named by the barcodes of cells";
    }
    if (starts_with_groups(sheet, axes)) {
        return prc_phrase(sheet->pool, "%s, %s, seems to give each column's group",
                          prc_sheet_place(sheet, 0),
                          prc_phrase_quote(sheet->pool, sheet->columns[axes->names].texts[0]));
    }
    for (int j = 0; j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        const bool labels = !column->numeric || (j == axes->names);
        if (labels && prc_names_variables(column->name) &&
            prc_share_distinct(sheet, column) > 0.8) {
            return prc_phrase(sheet->pool, "column %s seems to name the variables",
                              prc_phrase_quote(sheet->pool, column->name));
        }
        if (labels && prc_names_subjects(column->name)) {
            break;
        }
    }
    return NULL;
}

static bool names_rows_as_samples(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const char *first = prc_sheet_label(sheet, column, sheet->rows / 2);
    return prc_names_subjects(column->name) || prc_names_dates(column->name) ||
           (first && prc_cell_date(first, &(double){0}));
}

static precisio_status weigh(prc_sheet *sheet, const prc_axes *axes)
{
    const prc_sheet_column *names = &sheet->columns[axes->names];
    const char *sign = find_plain_sign(sheet, axes);
    const int by_names = sign && axes->quantities ? PLAIN : score_names(sheet, axes),
              by_numbers = score_numbers(axes);
    const int score = (sign ? PLAIN : 0) + by_names + by_numbers;
    if (sign && score >= SURE && by_numbers >= 0 && by_names >= 0) {
        prc_note(sheet->context,
                 "Took the samples to be in columns, since %s  (--no-transpose overrides this).",
                 sign);
        return prc_sheet_transpose(sheet, axes);
    }
    const bool hinted = !axes->categories && (by_names > 0 || sheet->rows >= MANY_VARIABLES);
    if (!sign && (score < DOUBTFUL || !hinted || names->numeric ||
                  names_rows_as_samples(sheet, names) || prc_share_distinct(sheet, names) < 0.8)) {
        return PRECISIO_OK;
    }
    const char *row = prc_sheet_label(sheet, names, 0);
    const char *message = prc_phrase(
        sheet->pool,
        "%s: give --transpose if the samples are in columns, or --no-transpose if they are in rows",
        sign
            ? sign
            : prc_phrase(sheet->pool, "the rows, such as %s, seem by their names%s to be variables",
                         prc_phrase_quote(sheet->pool, row ? row : ""),
                         by_numbers > 0 ? " and levels" : ""));
    return prc_sheet_doubt(
        sheet, (prc_doubt){message, NULL, {{"transpose", NULL}, {"no-transpose", NULL}}});
}

/* What --columns says of each name in the header or, from 0, in a column. */
static prc_declaration **declared_in(const prc_sheet *sheet, int column)
{
    const int count = !sheet->declared ? 0 : column < 0 ? sheet->width : sheet->rows;
    const char **names = PRC_NEW(sheet->pool, const char *, count);
    for (int k = 0; names && k < count; k++) {
        names[k] = column < 0 ? sheet->columns[k].name
                              : prc_sheet_label(sheet, &sheet->columns[column], k);
    }
    return count > 0 && names ? prc_declarations_match(sheet, names, count) : NULL;
}

static bool has_most_variables(const prc_sheet *sheet, prc_declaration *const *items, int count)
{
    int balance = 0;
    for (int k = 0; items && k < count; k++) {
        balance += 2 * (items[k] && items[k]->role == PRC_VARIABLE);
    }
    for (int k = 0; items && k < sheet->declared->count; k++) {
        balance -= sheet->declared->items[k].role == PRC_VARIABLE;
    }
    return balance > 0;
}

/* Of a table that is turned, --columns may also describe the file's own columns: its first label
 * names the variables, and its variables are the samples. */
static precisio_status find_axes(const prc_sheet *sheet, prc_declaration *const *header,
                                 bool wanted, prc_axes *axes)
{
    precisio_status status;
    PRC_TRY(prc_axes_find_names(sheet, axes));
    for (int j = sheet->width - 1; header && j >= 0; j--) {
        axes->names = header[j] && header[j]->role == PRC_LABEL ? j : axes->names;
    }
    if (!wanted && axes->names < 0) {
        return status;
    }
    PRC_TRY(prc_axes_find_samples(sheet, axes));
    for (int j = 0; header && j < sheet->width; j++) {
        if (header[j] && header[j]->role != PRC_NO_ROLE) {
            axes->count += (header[j]->role == PRC_VARIABLE) - axes->samples[j];
            axes->samples[j] = header[j]->role == PRC_VARIABLE;
        }
    }
done:
    return status;
}

precisio_status prc_sheet_orient(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    const prc_table_options *options = sheet->options;
    const bool transpose =
        options->transpose || sheet->listed || prc_export_has_samples_in_columns(sheet);
    prc_declaration **header = declared_in(sheet, -1);
    prc_axes axes;
    if (options->transpose && options->no_transpose) {
        return PRC_REFUSE(sheet->context, "give only one of --transpose and --no-transpose");
    }
    if (options->no_transpose ||
        (!transpose && (options->no_checks || options->covariance ||
                        has_most_variables(sheet, header, sheet->width)))) {
        return PRECISIO_OK;
    }
    PRC_TRY(find_axes(sheet, header, transpose, &axes));
    if (transpose || (axes.names >= 0 &&
                      has_most_variables(sheet, declared_in(sheet, axes.names), sheet->rows))) {
        status = prc_sheet_transpose(sheet, &axes);
    } else if (axes.count >= 3) {
        status = weigh(sheet, &axes);
    }
done:
    return status;
}
