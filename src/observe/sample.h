/* One group's rows, and the arithmetic that turns them into a scatter matrix. */
#ifndef PRC_SAMPLE_H
#define PRC_SAMPLE_H

#include "base/moments.h"
#include "observe/dataset.h"
#include "table/sheet.h"

typedef struct prc_sample {
    int rows, p;
    double *cells;           /* column by column; NaN where missing */
    unsigned char *censored; /* NULL, or for each cell whether its true value lies below it */
    bool centred;            /* the basis spans the constant */
    int terms;
    const double *basis; /* `terms` orthonormal columns that span the intercept and covariates */
    double *direction;   /* for relative data, what a row's total adds to each cell; else NULL */
} prc_sample;

static inline double *prc_sample_column(const prc_sample *sample, int j)
{
    return sample->cells + (size_t)j * (size_t)sample->rows;
}

/* Copies that can be changed without changing the originals, unless the pool fails. */
prc_sample *prc_samples_copy(prc_pool *pool, const prc_sample *samples, int count);

/* Sets each group's `basis` and `terms`, from --adjust and --no-center. */
precisio_status prc_covariates_make(const prc_sheet *sheet, prc_pool *pool, prc_sample *samples);
/* Replaces a column by its residuals, and returns their degrees of freedom. `work` has room for
 * terms * (terms + 1) numbers. */
int prc_regress(const prc_sample *sample, double *x, double *work);

typedef struct prc_residual {
    int degrees;
    double norm;
    bool varies; /* by more than rounding */
} prc_residual;

/* The same, with what is left of the column. */
prc_residual prc_residualize(const prc_sample *sample, double *x, double *work);

/* Takes logarithms, with zeros censored below the column's smallest value. */
precisio_status prc_take_logs(const prc_sheet *sheet, prc_pool *pool, prc_sample *samples);
/* Takes the row totals, as far as they are known, out of relative data. */
precisio_status prc_remove_totals(prc_context *context, prc_sample *sample);
/* Marks the variables that are plainly not normal, by the residuals of all groups. Those with
 * censored cells are never marked, since their shape is not seen. */
precisio_status prc_find_non_normal(prc_context *context, const prc_sample *samples, int count,
                                    bool *found);
/* Replaces the marked variables by their normal scores. In relative data these keep the variable's
 * spread, so that a row's total still moves all its cells alike. */
precisio_status prc_take_scores(prc_context *context, prc_sample *sample, const bool *marked);

/* Replaces the cells by residuals, scaled if asked, and fills `scale`. `*explained` is a variable
 * that has no residual, or -1. */
precisio_status prc_sample_standardize(prc_context *context, prc_sample *sample, bool scaled,
                                       double *scale, int *explained);
/* Makes the group of a standardised sample. */
precisio_status prc_sample_reduce(prc_context *context, prc_pool *pool, const prc_sample *sample,
                                  const double *scale, prc_group *group);

#endif
