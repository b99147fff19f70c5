/* The means of a group's scores, their slopes on the covariates, and the spreads that the posterior
 * does not give. */
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/vector.h"
#include "predict/model.h"

/* For terms of unit length. It settles those that repeat each other, as categories do. */
static const double RIDGE = 1e-8;
/* Missing cells are filled from the fit, round after round. */
enum { MISSING_ROUNDS = 30 };
/* However coarse its values, this much of a score's residual variance is taken to be real. */
static const double LEAST_SIGNAL = 0.1;

typedef struct regression {
    int rows, terms;
    bool centred;
    double *design, *lengths; /* centred columns of unit length, and the lengths that they had */
    double *factor, *slopes, *filled;
    /* Those of the rows' survey weights, whose mean is 1. The design's rows are multiplied by them.
     */
    double *roots;
} regression;

double prc_term_value(const prc_term *term, double number, const char *label)
{
    if (term->level) {
        return label ? (prc_label_compare(label, term->level) == 0) - term->centre : NAN;
    }
    return isnan(number) ? NAN : prc_scale_score(&term->scale, number, &(double){0}) - term->centre;
}

/* `roots` may be NULL. */
static double mean_of(int count, const double *roots, const double *x)
{
    double mean = 0, seen = 0;
    for (int i = 0; i < count; i++) {
        const double weight = roots ? roots[i] * roots[i] : 1;
        mean += isnan(x[i]) ? 0 : weight * (x[i] - mean) / (seen += weight);
    }
    return mean;
}

static void make_design(const prc_sheet *sheet, const prc_rows *rows, prc_term *terms,
                        const char **labels, regression *r)
{
    for (int a = 0; a < r->terms; a++) {
        const prc_sheet_column *column =
            &sheet->columns[prc_lookup_find(&sheet->names, terms[a].covariate)];
        const bool first = a == 0 || terms[a].covariate != terms[a - 1].covariate;
        double *x = r->design + (size_t)a * r->rows;
        for (int i = 0; i < r->rows; i++) {
            if (first && terms[a].level) {
                labels[i] = prc_sheet_label(sheet, column, rows->origin[i]);
            }
            x[i] = prc_term_value(&terms[a], column->numbers[rows->origin[i]], labels[i]);
        }
        terms[a].centre = r->centred ? mean_of(r->rows, r->roots, x) : 0;
        for (int i = 0; i < r->rows; i++) {
            x[i] = isnan(x[i]) ? 0 : (x[i] - terms[a].centre) * r->roots[i];
        }
        const double length = prc_norm(r->rows, x);
        r->lengths[a] = length > 0 ? length : 1;
        for (int i = 0; i < r->rows; i++) {
            x[i] /= r->lengths[a];
        }
    }
    if (r->terms > 0) {
        prc_matrix_gram(r->terms, r->rows, r->design, r->factor);
        for (int a = 0; a < r->terms; a++) {
            r->factor[a * r->terms + a] += RIDGE;
        }
        prc_matrix_cholesky(r->terms, r->factor, NULL);
    }
}

/* Replaces `y` by its residuals, and returns its mean at the terms' centres. */
static double regress(const regression *r, double *y, bool complete)
{
    const size_t rows = (size_t)r->rows;
    double mean = r->centred ? mean_of(r->rows, r->roots, y) : 0, *fit = r->filled;
    memset(fit, 0, rows * sizeof *fit);
    for (int round = 0; r->terms > 0 && round < (complete ? 1 : MISSING_ROUNDS); round++) {
        for (size_t i = 0; i < rows; i++) {
            fit[i] = isnan(y[i]) ? fit[i] : y[i] - mean;
        }
        mean += r->centred ? mean_of(r->rows, r->roots, fit) : 0;
        for (size_t i = 0; i < rows; i++) {
            fit[i] *= r->roots[i];
        }
        for (int a = 0; a < r->terms; a++) {
            r->slopes[a] = prc_vector()->dot(rows, r->design + a * rows, fit);
        }
        dpotrs_("U", &r->terms, &(int){1}, r->factor, &r->terms, r->slopes, &r->terms, &(int){0},
                1);
        memset(fit, 0, rows * sizeof *fit);
        for (int a = 0; a < r->terms; a++) {
            prc_vector()->axpy(rows, r->slopes[a], r->design + a * rows, fit);
        }
        for (size_t i = 0; i < rows; i++) {
            fit[i] /= r->roots[i];
        }
    }
    for (size_t i = 0; i < rows; i++) {
        y[i] -= mean + fit[i];
    }
    return mean;
}

/* Writes the scores of these rows, or without `origin` of all in use. Returns how many have one. */
static int take_scores(const prc_sheet *sheet, int j, const prc_scale *scale, int count,
                       const int *origin, double *y)
{
    const prc_sheet_column *column = sheet->variables[j];
    int observed = 0;
    for (int i = 0; i < count; i++) {
        const int row = origin ? origin[i] : i;
        const bool floored = prc_sheet_is_below(column, row) && scale->count > 0;
        const double x = floored ? scale->knots->value : column->numbers[row];
        y[i] = isnan(x) || sheet->member[row] < 0 ? NAN : prc_scale_score(scale, x, &(double){0});
        observed += !isnan(y[i]);
    }
    return observed;
}

/* What the totals add to each cell's score. */
static precisio_status find_totals(const prc_sheet *sheet, const prc_rows *rows,
                                   const prc_population *group, prc_pool *pool, double **shifts)
{
    prc_rows scored = *rows;
    const size_t p = (size_t)rows->p;
    scored.cells = PRC_NEW(pool, double, p * rows->count);
    scored.totals.directions = PRC_NEW(pool, double, p * sheet->compositions);
    *shifts = PRC_NEW(pool, double, p * rows->count);
    if (pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int j = 0; j < rows->p; j++) {
        const int composition = sheet->variables[j]->composition;
        take_scores(sheet, j, &group->scales[j], rows->count, rows->origin,
                    prc_rows_column(&scored, j));
        if (composition > 0) {
            scored.totals.directions[(composition - 1) * p + j] = 1;
        }
    }
    return prc_rows_find_totals(sheet->context, &scored, *shifts);
}

/* The posterior's spread serves where the scores are those that the fit had. */
static bool fit_saw_scores(const prc_dataset *dataset, const prc_kept_model *model, int g, int j)
{
    const prc_cells *cells = &dataset->groups[g].latent.cells;
    for (size_t c = cells->first[j]; model->composition[j] > 0 && c < cells->first[j + 1]; c++) {
        if (cells->level[c] != PRC_MISSING) {
            return false;
        }
    }
    return model->composition[j] > 0 ? !dataset->ranked[j]
                                     : model->groups[g].scales[j].reliability == 1;
}

static bool is_absent(const prc_rows *rows, int j)
{
    const double *x = prc_rows_column(rows, j);
    for (int i = 0; i < rows->count; i++) {
        if (!isnan(x[i])) {
            return false;
        }
    }
    return true;
}

/* A variable that does not vary in a group is taken to be there as in the whole table. */
static void borrow_moments(const prc_sheet *sheet, int j, prc_population *group, double *y)
{
    const int observed = take_scores(sheet, j, &group->scales[j], sheet->rows, NULL, y);
    group->means[j] = group->scales[j].count > 0 ? 0 : mean_of(sheet->rows, NULL, y);
    prc_center(sheet->rows, y);
    group->spreads[j] = group->scales[j].count > 0 ? 1 : prc_norm(sheet->rows, y) / sqrt(observed);
}

/* At even steps through the rows' weights. */
static void keep_sample(const regression *r, prc_population *group, int j, const double *residuals)
{
    const size_t count = (size_t)group->sampled;
    double passed = 0;
    for (size_t k = 0, end = 0; k < count; k++) {
        for (; passed <= (double)k * r->rows / (double)count && end < (size_t)r->rows; end++) {
            passed += r->roots[end] * r->roots[end];
        }
        group->sample[j * count + k] = residuals[end - 1];
    }
}

precisio_status prc_means_measure(const prc_sheet *sheet, const prc_dataset *dataset, int g,
                                  prc_kept_model *model)
{
    precisio_status status;
    prc_pool pool = {0};
    const prc_rows *rows = &dataset->rows[g];
    prc_population *group = &model->groups[g];
    const int n = rows->count, q = model->term_count;
    regression r = {n,
                    q,
                    rows->predictors.blocks > 0,
                    PRC_NEW(&pool, double, (size_t)n *q),
                    PRC_NEW(&pool, double, q),
                    PRC_NEW(&pool, double, prc_square(q)),
                    PRC_NEW(&pool, double, q),
                    PRC_NEW(&pool, double, n),
                    PRC_NEW(&pool, double, n)};
    const char **labels = PRC_NEW(&pool, const char *, n);
    double *y = PRC_NEW(&pool, double, sheet->rows), *shifts = NULL;
    PRC_TRY(PRC_CHECK(sheet->context, &pool));
    const prc_group *data = &dataset->groups[g];
    for (int i = 0; i < n; i++) {
        r.roots[i] = data->latent.weights ? sqrt(data->latent.weights[i] * n / data->n) : 1;
    }
    make_design(sheet, rows, group->terms, labels, &r);
    if (sheet->compositions > 0) {
        PRC_TRY(find_totals(sheet, rows, group, &pool, &shifts));
    }
    for (int j = 0; j < model->p; j++) {
        if (is_absent(rows, j)) {
            borrow_moments(sheet, j, group, y);
            keep_sample(&r, group, j, prc_rows_column(rows, j));
            continue;
        }
        const int observed = take_scores(sheet, j, &group->scales[j], n, rows->origin, y);
        if (shifts) {
            prc_vector()->axpy((size_t)n, -1, shifts + (size_t)j * n, y);
        }
        group->means[j] = regress(&r, y, observed == n);
        keep_sample(&r, group, j, y);
        for (int a = 0; a < q; a++) {
            group->terms[a].slopes[j] = r.slopes[a] / r.lengths[a];
        }
        for (int i = 0; i < n; i++) {
            y[i] *= r.roots[i];
        }
        const double variance =
            pow(prc_norm(n, y), 2) / fmax(observed - (n - prc_rows_freedom(rows)), 1);
        const double signal =
            fmax(variance - prc_scale_noise(&group->scales[j]), LEAST_SIGNAL * fmin(variance, 1));
        group->spreads[j] =
            fit_saw_scores(dataset, model, g, j) || signal == 0 ? NAN : sqrt(signal);
        PRC_TRY(prc_progress(sheet->context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}
