/* A table with one measurement in each row: making it wide, and telling when that is needed. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/doubts.h"

enum { MOST_KEYS = 8, FEWEST_VARIABLES = 3, FEWEST_SAMPLES = 5 };

/* Numbers the pairs of a row's level and its label in the column. */
static precisio_status refine(const prc_sheet *sheet, const prc_sheet_column *column,
                              prc_levels *levels)
{
    prc_sheet_column pairs = {.numbers = PRC_NEW(sheet->pool, double, sheet->rows)};
    prc_levels own;
    const precisio_status status = prc_sheet_levels(sheet, column, &own);
    for (int i = 0; status == PRECISIO_OK && i < sheet->rows; i++) {
        const double before = levels->of_row[i];
        ((double *)pairs.numbers)[i] =
            before < 0 || own.of_row[i] < 0 ? NAN : before * own.count + own.of_row[i];
    }
    return status ? status : prc_sheet_levels(sheet, &pairs, levels);
}

/* Whether the rows of each level agree in the column, where they have a cell. `first` gets such a
 * row of each level, or -1. */
static bool follows(const prc_sheet *sheet, const prc_sheet_column *column,
                    const prc_levels *levels, int *first)
{
    memset(first, -1, (size_t)levels->count * sizeof *first);
    for (int i = 0; i < sheet->rows; i++) {
        const int level = levels->of_row[i];
        if (level < 0 || (isnan(column->numbers[i]) && !(column->texts && column->texts[i]))) {
            continue;
        }
        first[level] = first[level] < 0 ? i : first[level];
        if (!prc_sheet_agree(column, first[level], i)) {
            return false;
        }
    }
    return true;
}

/* The columns of --long: those of the sample, and then the variable's and the value's. */
static precisio_status find_keys(const prc_sheet *sheet, int *keys, int *count)
{
    const precisio_value *lists = sheet->options->long_form;
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->width), *name;
    for (int j = 0; names && j < sheet->width; j++) {
        names[j] = sheet->columns[j].name;
    }
    const prc_lookup lookup = prc_lookup_make(sheet->pool, names, sheet->width);
    for (size_t k = 0; k < lists->count && !sheet->pool->failed; k++) {
        for (const char *list = lists->texts[k]; *list && *count <= MOST_KEYS; ++*count) {
            keys[*count] = prc_lookup_next(sheet->pool, &lookup, &list, &name);
            if (keys[*count] < 0) {
                return PRC_REFUSE(sheet->context,
                                  "--long names %s, which is not a column; the columns are %s",
                                  prc_phrase_quote(sheet->pool, name),
                                  prc_phrase_names(sheet->pool, names, (size_t)sheet->width,
                                                   PRC_NAMES_IN_MESSAGE));
            }
        }
    }
    return *count >= 3 && *count <= MOST_KEYS && !sheet->options->transpose
               ? PRECISIO_OK
               : PRC_REFUSE(sheet->context,
                            "--long takes the columns SAMPLE,VARIABLE,VALUE, of which "
                            "SAMPLE may be several, and no --transpose");
}

/* Finds the row of each variable and sample, or -1. */
static precisio_status place_cells(const prc_sheet *sheet, const prc_levels *samples,
                                   const prc_levels *variables, int *cells)
{
    memset(cells, -1, (size_t)samples->count * variables->count * sizeof *cells);
    for (int i = 0; i < sheet->rows; i++) {
        if (samples->of_row[i] < 0 || variables->of_row[i] < 0) {
            return PRC_REFUSE(sheet->context,
                              "%s lacks its sample or its variable: name it, or remove the row",
                              prc_sheet_place(sheet, i));
        }
        int *cell = cells + (size_t)variables->of_row[i] * samples->count + samples->of_row[i];
        if (*cell >= 0) {
            return PRC_REFUSE(
                sheet->context,
                "%s and %s both give %s of one sample: keep one, or put the column "
                "that tells them apart first in --long",
                prc_sheet_place(sheet, *cell), prc_sheet_place(sheet, i),
                prc_phrase_quote(sheet->pool, variables->labels[variables->of_row[i]]));
        }
        *cell = i;
    }
    return PRECISIO_OK;
}

/* The columns that are constant within samples come along, and describe them. */
static int carry_labels(const prc_sheet *sheet, const prc_levels *samples, int value, int *first,
                        prc_sheet_column *columns)
{
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->width);
    int width = 0;
    size_t others = 0;
    for (int j = 0; names && j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        if (j != value && follows(sheet, column, samples, first)) {
            columns[width] = prc_sheet_pick(sheet->pool, column, first, samples->count);
            columns[width++].aside = true;
        } else if (*column->name) {
            names[others++] = column->name;
        }
    }
    prc_note(sheet->context, "Made one row of each of %d samples, with no column for %s.",
             samples->count, prc_phrase_names(sheet->pool, names, others, PRC_NAMES_IN_MESSAGE));
    return width;
}

precisio_status prc_sheet_widen(prc_sheet *sheet)
{
    precisio_status status;
    int keys[MOST_KEYS + 1] = {0}, count = 0;
    prc_levels samples, variables;
    PRC_TRY(find_keys(sheet, keys, &count));
    PRC_TRY(prc_sheet_levels(sheet, &sheet->columns[keys[0]], &samples));
    for (int k = 1; k < count - 2; k++) {
        PRC_TRY(refine(sheet, &sheet->columns[keys[k]], &samples));
    }
    PRC_TRY(prc_sheet_levels(sheet, &sheet->columns[keys[count - 2]], &variables));
    const size_t size = (size_t)samples.count * variables.count;
    PRC_TRY(prc_check_first_memory(sheet->context, 5.0 * sizeof(double) * (double)size,
                                   "check the columns of --long"));
    int *cells = PRC_NEW(sheet->pool, int, size + samples.count);
    prc_sheet_column *columns =
        PRC_NEW(sheet->pool, prc_sheet_column, sheet->width + variables.count);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(place_cells(sheet, &samples, &variables, cells));
    int width = carry_labels(sheet, &samples, keys[count - 1], cells + size, columns);
    for (int j = 0; j < variables.count; j++) {
        columns[width] = prc_sheet_pick(sheet->pool, &sheet->columns[keys[count - 1]],
                                        cells + (size_t)j * samples.count, samples.count);
        columns[width++].name = variables.labels[j];
    }
    sheet->columns = columns;
    sheet->width = width;
    sheet->rows = samples.count;
    sheet->lines = NULL;
    status = PRC_CHECK(sheet->context, sheet->pool);
done:
    return status;
}

static bool heads_variables(const char *name)
{
    return prc_names_variables(name) ||
           prc_cell_is_one_of(name, "item|measure|parameter|key|marker");
}

/* The variable that is left to vary once the sample and the name are known, if these two tell the
 * rows apart and cross each other. Several may be left only beside a `plain` name. */
static const prc_sheet_column *find_value(const prc_sheet *sheet, const prc_levels *samples,
                                          const prc_levels *names, bool plain, int *first)
{
    const prc_sheet_column *value = NULL;
    const size_t size = (size_t)samples->count * names->count;
    bool *seen = size <= 2 * (size_t)sheet->rows && samples->count >= FEWEST_SAMPLES
                     ? PRC_NEW(sheet->pool, bool, size)
                     : NULL;
    for (int i = 0; seen && i < sheet->rows; i++) {
        if (samples->of_row[i] >= 0 && names->of_row[i] >= 0) {
            bool *cell = seen + (size_t)names->of_row[i] * samples->count + samples->of_row[i];
            if (*cell) {
                return NULL;
            }
            *cell = true;
        }
    }
    for (int j = 0; seen && j < sheet->p; j++) {
        const prc_sheet_column *column = sheet->variables[j];
        if (!follows(sheet, column, samples, first) && !follows(sheet, column, names, first)) {
            if (value && !plain) {
                return NULL;
            }
            value = value ? value : column;
        }
    }
    return value;
}

precisio_status prc_sheet_check_wide(const prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    const prc_sheet_column *labels[MOST_KEYS];
    prc_levels levels[MOST_KEYS];
    int count = 0, *first = PRC_NEW(sheet->pool, int, sheet->rows);
    if (sheet->options->no_checks || sheet->options->long_form || sheet->transposed) {
        return status;
    }
    for (const prc_sheet_column *c = sheet->columns;
         c < sheet->columns + sheet->width && count < MOST_KEYS; c++) {
        if ((c->role == PRC_LABEL && !(c->uses & PRC_AS_LABEL)) || c->role == PRC_SUBJECT) {
            PRC_TRY(prc_sheet_levels(sheet, labels[count] = c, &levels[count]));
            count +=
                levels[count].count >= FEWEST_VARIABLES && 2 * levels[count].count <= sheet->rows;
        }
    }
    for (int k = 0; first && k < 2 * count * count; k++) { /* the plain names first */
        const int name = k / count % count, sample = k % count;
        const bool plain = k < count * count;
        const bool may_name = labels[name]->content == PRC_WORDS &&
                              !prc_names_identifiers(labels[name]->name, false) &&
                              !prc_names_occasions(labels[name]->name);
        const prc_sheet_column *value =
            (plain ? heads_variables(labels[name]->name) : may_name)
                ? find_value(sheet, &levels[sample], &levels[name], plain, first)
                : NULL;
        if (value) {
            const char *keys[] = {labels[sample]->name, labels[name]->name, value->name};
            const char *list = prc_list(sheet->pool, keys, 3);
            const char *message = prc_phrase(sheet->pool,
                                             "the table seems to be long, with one measurement in "
                                             "each row: give --long %s, which names the "
                                             "columns of the sample, the variable and the value; "
                                             "or --no-checks if each row is a sample",
                                             prc_argument(sheet->pool, keys, 3));
            return prc_sheet_doubt(
                sheet, (prc_doubt){message, list, {{"long", list}, {"no-checks", NULL}}});
        }
    }
done:
    return status;
}
