/* A model's verdict on rows: their density, how far out they are, their group, and their missing
 * cells. O(p^2 + m^3) for each row and group, where m cells are missing. */
#ifndef PRC_LAW_H
#define PRC_LAW_H

#include "predict/model.h"

/* A table in the model's terms. */
typedef struct prc_new_rows {
    int count;
    const int *member;          /* negative for a row that is no sample */
    const double **values;      /* of each variable; NaN where missing */
    const double **numbers;     /* of each term's covariate */
    const char *const **labels; /* the same for categories; NULL where missing or unknown */
} prc_new_rows;

/* The caller lends the arrays. Missing cells are counted row by row, in the model's order. */
typedef struct prc_verdicts {
    double *distance; /* NULL; or all that is wanted: in the first group, squared, per dimension */
    double *log_density, *p_value; /* NaN for a row with nothing to judge */
    int *group;
    double *probabilities[PRECISIO_MAX_GROUPS]; /* NULL without groups */
    const size_t *first_missing;                /* of each row, and past the last */
    double *median, *lower, *upper;
} prc_verdicts;

/* For `first_missing`; NULL without memory. */
const size_t *prc_new_rows_count_missing(prc_pool *pool, const prc_new_rows *rows, int p);

/* Writes a group's correlations, p by p; and the means of a row's scores, given its covariates. */
precisio_status prc_model_correlations(prc_context *context, int p, const prc_population *group,
                                       double *correlations);
void prc_model_find_means(const prc_kept_model *model, const prc_population *group,
                          const prc_new_rows *rows, int row, double *means);

/* Sets the law of a group's distances. `unknown` is the share that the fit's own error adds to
 * them. */
precisio_status prc_model_calibrate(prc_context *context, const prc_kept_model *model, int group,
                                    double unknown);

precisio_status prc_model_judge(prc_context *context, const prc_kept_model *model,
                                const prc_new_rows *rows, const prc_verdicts *verdicts);

/* Finds the model's columns in a table by name, and refuses cells that it cannot read. The sheet
 * starts with its context, pool and options. `columns` (p) gets each variable's. */
precisio_status prc_new_rows_read(prc_sheet *sheet, const precisio_value *input,
                                  const prc_kept_model *model, int *columns, prc_new_rows *rows);

/* One group's forecast of a missing cell, as a normal law on its scale. */
typedef struct prc_forecast {
    const prc_scale *scale;
    double weight, mean, spread;
} prc_forecast;

/* The value below which the forecasts put the probability of the normal score `z`. */
double prc_forecasts_quantile(int count, const prc_forecast *forecasts, double z);

#endif
