/* The columns that say how the rows were gathered: subjects, times and clusters. */
#include <string.h>

#include "base/phrase.h"
#include "base/sort.h"
#include "table/cell.h"
#include "table/sheet.h"

enum {
    FEWEST_SUBJECTS = 8, /* fewer levels, with no name to go by, are groups or batches */
    MOST_VISITS = 30,
    FEWEST_IN_CLUSTER = 3, /* rows, on average */
    VARIABLES_TO_ASK = 200
};

/* A number, a date, or a number after a word that every row has, as in T0 and T1. */
static bool read_time(const prc_sheet_column *column, int row, const char **word, double *time)
{
    const char *text = column->texts ? column->texts[row] : NULL;
    *time = column->numbers[row];
    if (!isnan(*time) || !text || prc_cell_date(text, time)) {
        return isfinite(*time);
    }
    const size_t length = strcspn(text, "0123456789");
    *word = *word ? *word : text;
    return length > 0 && length == strcspn(*word, "0123456789") &&
           strncmp(text, *word, length) == 0 && prc_cell_number(text + length, '.', time);
}

static precisio_status read_times(prc_sheet *sheet, const prc_sheet_column *column)
{
    double *times = PRC_NEW(sheet->pool, double, sheet->rows);
    const char *word = NULL;
    for (int i = 0; times && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !read_time(column, i, &word, &times[i])) {
            return PRC_REFUSE(sheet->context,
                              "%s, column %s: %s is not a time. --time takes numbers, or dates "
                              "such as 2024-03-09 and 2024-03-09 14:30",
                              prc_sheet_place(sheet, i),
                              prc_phrase_quote(sheet->pool, column->name),
                              prc_phrase_quote(sheet->pool, prc_sheet_label(sheet, column, i)));
        }
    }
    sheet->time = times;
    return PRC_CHECK(sheet->context, sheet->pool);
}

precisio_status prc_sheet_read_design(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    if (sheet->options->level >= 0 && !sheet->options->subject) {
        return PRC_REFUSE(sheet->context, "--level needs --subject, the column of subjects");
    }
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        prc_levels levels;
        if (c->uses & PRC_SUBJECTS) {
            PRC_TRY(prc_sheet_levels(sheet, c, &levels));
            sheet->subject = levels.of_row;
            sheet->subject_count = levels.count;
        }
        if (c->uses & PRC_TIMES) {
            PRC_TRY(read_times(sheet, c));
        }
    }
done:
    return status;
}

/* 2 for a column that is named as subjects, 1 for one that is only shaped so, and else 0. */
static int likeness_to_subjects(const prc_sheet *sheet, const prc_sheet_column *column)
{
    prc_levels levels;
    int rows = 0;
    if ((column->uses & ~(unsigned)PRC_JOINS) || column->content < PRC_WORDS ||
        prc_names_dates(column->name) || prc_sheet_levels(sheet, column, &levels) != PRECISIO_OK ||
        levels.count < 3 || prc_cell_date(levels.labels[0], &(double){0})) {
        return 0;
    }
    for (int i = 0; i < sheet->rows; i++) {
        rows += levels.of_row[i] >= 0;
    }
    if (prc_names_identifiers(column->name, false)) {
        return 10 * (rows - levels.count) >= rows ? 2 : 0; /* a few repeats are slips */
    }
    const double visits = (double)rows / levels.count;
    return levels.count >= FEWEST_SUBJECTS && visits >= 1.5 && visits <= MOST_VISITS &&
           visits <= levels.count && !prc_names_codes(column->name);
}

const prc_sheet_column *prc_sheet_likely_subjects(const prc_sheet *sheet)
{
    const prc_sheet_column *likeliest = NULL;
    for (int j = 0, best = 0; j < sheet->width; j++) {
        const int likeness = likeness_to_subjects(sheet, &sheet->columns[j]);
        likeliest = likeness > best ? &sheet->columns[j] : likeliest;
        best = likeness > best ? likeness : best;
    }
    return likeliest;
}

/* The rows that share one value of a covariate. */
typedef struct level {
    double value, count, mean;
} level;

/* How far each level's mean of x lies from the line through its neighbours': the mean square, in
 * standard errors. It is near 1 if x follows the covariate smoothly. `order` sorts the rows. */
static double roughness(const double *covariate, const double *x, const int *order, int rows,
                        level *levels)
{
    int count = 0, filled = 0;
    double within = 0, sum = 0;
    for (int k = 0; k < rows; k++) {
        const int i = order[k];
        if (isnan(x[i])) {
            continue;
        }
        if (count == 0 || covariate[i] != levels[count - 1].value) {
            levels[count++] = (level){covariate[i], 0, 0};
        }
        level *l = &levels[count - 1];
        const double step = x[i] - l->mean;
        l->mean += step / ++l->count;
        within += step * (x[i] - l->mean);
        filled++;
    }
    for (const level *l = levels + 1; l < levels + count - 1; l++) {
        const double w = (l[1].value - l->value) / (l[1].value - l[-1].value);
        const double miss = l->mean - w * l[-1].mean - (1 - w) * l[1].mean;
        sum += miss * miss / (1 / l->count + w * w / l[-1].count + (1 - w) * (1 - w) / l[1].count);
    }
    return count > 2 && within > 0 ? sum / (count - 2) / (within / (filled - count)) : 1;
}

/* Whether the variables jump from each of the covariate's values to the next, as between clinics.
 */
static bool marks_clusters(const prc_sheet *sheet, const double *covariate, prc_pool *pool)
{
    double *keys = PRC_NEW(pool, double, sheet->rows), mean = 0;
    int *order = PRC_NEW(pool, int, 2 * sheet->rows), rows = 0, values = 0;
    level *levels = PRC_NEW(pool, level, sheet->rows);
    if (pool->failed) {
        sheet->pool->failed = true;
        return false;
    }
    for (int i = 0; i < sheet->rows; i++) {
        keys[i] = sheet->member[i] >= 0 ? covariate[i] : INFINITY;
        rows += sheet->member[i] >= 0;
    }
    prc_sort_order((size_t)sheet->rows, keys, order, order + sheet->rows);
    for (int k = 0; k < rows; k++) {
        values += k == 0 || keys[order[k]] != keys[order[k - 1]];
    }
    if (values < 3 || rows < FEWEST_IN_CLUSTER * values) {
        return false;
    }
    const int asked = sheet->p < VARIABLES_TO_ASK ? sheet->p : VARIABLES_TO_ASK;
    for (int j = 0; j < asked; j++) {
        mean += roughness(covariate, sheet->variables[j]->numbers, order, rows, levels) / asked;
    }
    /* Four standard errors. Neighbouring misses overlap, which doubles their variance of 2, and
     * the variables may be worth only a few independent ones. */
    return mean > 1 + 4 * sqrt(4 / ((values - 2) * fmin(asked, 4)));
}

bool prc_sheet_is_numeric_covariate(const prc_sheet *sheet, const prc_sheet_column *column)
{
    bool finite = true, whole = true;
    for (int i = 0; i < sheet->rows; i++) {
        finite &= sheet->member[i] < 0 || isfinite(column->numbers[i]);
        whole &= sheet->member[i] < 0 || column->numbers[i] == floor(column->numbers[i]);
    }
    if (!finite || (column->uses & PRC_AS_CONTINUOUS)) {
        return finite;
    }
    prc_pool pool = {0};
    const bool numeric = (column->content == PRC_MEASURES || column->content == PRC_COUNTER) &&
                         !prc_sheet_is_coded(sheet, column) &&
                         !(whole && marks_clusters(sheet, column->numbers, &pool));
    prc_pool_free(&pool);
    return numeric;
}
