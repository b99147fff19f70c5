#include "table/square.h"

#include <string.h>

#include "base/matrix.h"
#include "base/phrase.h"
#include "table/doubts.h"

/* The sheet's width without empty columns at its end. */
static int filled_width(const prc_sheet *sheet)
{
    int width = sheet->width;
    while (width > 1 && sheet->columns[width - 1].unnamed && !sheet->columns[width - 1].numeric) {
        width--;
    }
    return width;
}

/* How many columns of names come first, or -1 unless the rest is square. */
static int name_columns(const prc_sheet *sheet)
{
    const prc_sheet_column *first = sheet->columns;
    const int extra = filled_width(sheet) - sheet->rows;
    if (extra == 1 && (!first->numeric || (first->unnamed && !first[1].unnamed))) {
        return 1;
    }
    return extra == 0 && first->numeric ? 0 : -1;
}

static double entry(const prc_sheet_column *columns, int i, int j)
{
    return isnan(columns[j].numbers[i]) ? columns[i].numbers[j] : columns[j].numbers[i];
}

/* Printed matrices are rounded, and each triangle may be rounded on its own. */
static bool is_mirrored(double a, double b, double variance_i, double variance_j)
{
    return fabs(a - b) <= 1e-4 * sqrt(variance_i) * sqrt(variance_j);
}

precisio_status prc_check_not_covariance(const prc_sheet *sheet)
{
    const int skipped = name_columns(sheet), p = sheet->rows;
    if (skipped < 0 || p < 2) {
        return PRECISIO_OK;
    }
    const prc_sheet_column *columns = sheet->columns + skipped;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (!is_mirrored(entry(columns, i, j), entry(columns, j, i), entry(columns, i, i),
                             entry(columns, j, j))) {
                return PRECISIO_OK;
            }
        }
    }
    return prc_sheet_doubt(
        sheet,
        (prc_doubt){.message =
                        "the table is square and symmetric, so it is a covariance or correlation "
                        "matrix and not data: give --covariance -n N, where N rows lie behind it"});
}

static precisio_status read_names(const prc_sheet *sheet, int skipped, prc_grid *grid)
{
    const bool above = !sheet->columns[sheet->width > skipped ? skipped : 0].unnamed;
    for (int j = 0; j < grid->p; j++) {
        const char *beside = skipped ? prc_sheet_label(sheet, sheet->columns, j) : NULL;
        const int column = beside ? prc_lookup_find(&sheet->names, beside) : -1;
        /* R numbers the rows from 1, and pandas the columns from 0. */
        if (above && column >= skipped && column != j + skipped && !sheet->columns->numeric) {
            return PRC_REFUSE(sheet->context,
                              "%s is named %s, but that is column %d: put the rows and the columns "
                              "in the same order",
                              prc_sheet_place(sheet, j), prc_phrase_quote(sheet->pool, beside),
                              column - skipped + 1);
        }
        grid->names[j] = above || !beside ? grid->columns[j]->name : beside;
    }
    grid->names = above || skipped ? grid->names : NULL;
    return PRC_CHECK(sheet->context, sheet->pool);
}

precisio_status prc_grid_read(const prc_sheet *sheet, prc_grid *grid)
{
    const int skipped = name_columns(sheet), p = sheet->rows;
    if (skipped < 0) {
        return PRC_REFUSE(sheet->context, "a square matrix is needed, not %d rows by %d columns%s",
                          p, filled_width(sheet) - !sheet->columns->numeric,
                          sheet->options->covariance ? ": omit --covariance if these are data"
                                                     : "");
    }
    if (p > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(sheet->context, "the matrix has %d variables, and the limit is %d", p,
                          PRECISIO_MAX_VARIABLES);
    }
    const prc_sheet_column *columns = sheet->columns + skipped;
    *grid = (prc_grid){p, PRC_NEW(sheet->pool, const prc_sheet_column *, p),
                       PRC_NEW(sheet->pool, const char *, p),
                       PRC_NEW(sheet->pool, double, prc_square(p))};
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int j = 0; j < p; j++) {
        grid->columns[j] = &columns[j];
        for (int i = 0; i < p; i++) {
            const char *word = prc_sheet_is_below(&columns[j], i) ? columns[j].texts[i]
                                                                  : prc_sheet_word(&columns[j], i);
            grid->numbers[i * p + j] = entry(columns, i, j);
            if (word || isnan(grid->numbers[i * p + j])) {
                return PRC_REFUSE(sheet->context, "%s, column %s: %s is not a number",
                                  prc_sheet_place(sheet, i),
                                  prc_phrase_quote(sheet->pool, columns[j].name),
                                  word ? prc_phrase_quote(sheet->pool, word) : "an empty cell");
            }
        }
    }
    return read_names(sheet, skipped, grid);
}

static precisio_status check_options(const prc_sheet *sheet)
{
    const prc_table_options *s = sheet->options;
    const char *option = s->group                            ? "group"
                         : s->where                          ? "where"
                         : s->adjust                         ? "adjust"
                         : s->samples                        ? "samples"
                         : s->long_form                      ? "long"
                         : s->subject                        ? "subject"
                         : s->level >= 0                     ? "level"
                         : s->series                         ? "series"
                         : s->time                           ? "time"
                         : s->ordinal                        ? "ordinal"
                         : s->top > 0                        ? "top"
                         : s->relative                       ? "relative"
                         : s->transform > PRC_TRANSFORM_NONE ? "transform"
                                                             : NULL;
    if (option) {
        return PRC_REFUSE(sheet->context, "--%s needs rows of data, so not --covariance", option);
    }
    if (s->n < 0) {
        return PRC_REFUSE(sheet->context, "--covariance needs -n, the number of rows behind it");
    }
    return PRECISIO_OK;
}

/* Lists the variables to use, and checks their part of the matrix. */
static precisio_status choose(const prc_sheet *sheet, const prc_grid *grid, int *chosen,
                              prc_covariance *matrix)
{
    const double *s = grid->numbers;
    const int p = grid->p;
    for (int i = 0; i < p; i++) {
        prc_sheet_column *column = sheet->columns + (grid->columns[i] - sheet->columns);
        const unsigned uses = column->uses;
        const char *name = grid->names ? grid->names[i] : grid->columns[i]->name;
        prc_sheet_cast(column, PRC_IGNORED, s[i * p + i] == 0 ? "constant" : "declared");
        if ((uses & (PRC_DROPPED | PRC_AS_LABEL)) || (sheet->options->keep && !(uses & PRC_KEPT))) {
            continue;
        }
        if (s[i * p + i] == 0) {
            prc_note(sheet->context, "Left out as constant: %s.",
                     prc_phrase_quote(sheet->pool, name));
            continue;
        }
        if (!(s[i * p + i] > 1e-305 && s[i * p + i] < 1e305)) {
            return PRC_REFUSE(sheet->context,
                              "the variance of %s is %g: omit --covariance if these are data",
                              prc_phrase_quote(sheet->pool, name), s[i * p + i]);
        }
        for (int k = 0; k < matrix->p; k++) {
            const int j = chosen[k];
            if (!is_mirrored(s[i * p + j], s[j * p + i], s[i * p + i], s[j * p + j])) {
                return PRC_REFUSE(sheet->context,
                                  "the matrix is not symmetric, with %g and %g for %s and %s: omit "
                                  "--covariance if these are data",
                                  s[i * p + j], s[j * p + i], prc_phrase_quote(sheet->pool, name),
                                  prc_phrase_quote(sheet->pool, matrix->names[k]));
            }
        }
        prc_sheet_cast(column, PRC_VARIABLE, "covariances");
        matrix->names[matrix->p] = name;
        chosen[matrix->p++] = i;
    }
    if (matrix->p < 2) {
        return PRC_REFUSE(sheet->context, "the matrix has %d variable%s, and at least 2 are needed",
                          matrix->p, prc_plural((size_t)matrix->p));
    }
    return PRECISIO_OK;
}

/* Rounding leaves the correlations of few rows slightly indefinite. Finds the least that must be
 * added to their diagonal, or refuses a matrix that no data could have given. */
static precisio_status find_ridge(const prc_sheet *sheet, int p, const double *correlation,
                                  double *ridge)
{
    static const double RIDGES[] = {1e-10, 1e-6, 1e-4, 1e-3, 1e-2};
    double *factor = PRC_NEW(sheet->pool, double, prc_square(p));
    for (size_t k = 0; factor && k < sizeof RIDGES / sizeof *RIDGES; k++) {
        memcpy(factor, correlation, prc_square(p) * sizeof(double));
        for (int j = 0; j < p; j++) {
            factor[j * p + j] += RIDGES[k];
        }
        if (prc_matrix_cholesky(p, factor, NULL)) {
            *ridge = k > 0 ? RIDGES[k] : 0;
            return PRECISIO_OK;
        }
    }
    return PRC_REFUSE(
        sheet->context,
        "the matrix is not positive semidefinite, so no data have it as their "
        "covariance; pairwise correlations do that: give the data, missing cells and all");
}

precisio_status prc_covariance_read(const prc_sheet *sheet, prc_covariance *matrix)
{
    precisio_status status;
    prc_grid grid;
    double ridge;
    PRC_TRY(check_options(sheet));
    PRC_TRY(prc_grid_read(sheet, &grid));
    int *chosen = PRC_NEW(sheet->pool, int, grid.p);
    *matrix = (prc_covariance){.names = PRC_NEW(sheet->pool, const char *, grid.p)};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    prc_sheet_cast(sheet->columns, PRC_LABEL, "names");
    PRC_TRY(choose(sheet, &grid, chosen, matrix));
    const int p = matrix->p;
    double *correlation = matrix->correlation = PRC_NEW(sheet->pool, double, prc_square(p));
    double *scale = matrix->scale = PRC_NEW(sheet->pool, double, p);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int i = 0; i < p; i++) {
        scale[i] = sqrt(grid.numbers[chosen[i] * grid.p + chosen[i]]);
        for (int j = 0; j <= i; j++) {
            correlation[i * p + j] = correlation[j * p + i] =
                grid.numbers[chosen[i] * grid.p + chosen[j]] / scale[i] / scale[j];
        }
    }
    PRC_TRY(find_ridge(sheet, p, correlation, &ridge));
    if (ridge > 0) {
        prc_note(sheet->context, "Shrank the correlations by %g%%, since they were indefinite.",
                 100 * ridge);
    }
    for (int k = 0; k < p * p; k++) {
        correlation[k] /= k % (p + 1) == 0 ? 1 : 1 + ridge;
    }
done:
    return status;
}
