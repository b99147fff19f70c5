/* What a result keeps in order to judge new rows. Its size does not grow with the rows that were
 * fitted. docs/predict.md gives the method, and docs/files.md the tables. */
#ifndef PRC_PREDICT_MODEL_H
#define PRC_PREDICT_MODEL_H

#include "observe/dataset.h"
#include "predict/scale.h"
#include "table/sheet.h"

/* One form in which a covariate enters. */
typedef struct prc_term {
    const char *covariate;
    const char *level; /* the category that it marks; NULL for a number */
    prc_scale scale;
    double centre;
    double *slopes; /* for each variable */
} prc_term;

/* Student's law is normal for all purposes by then, and its functions still converge. */
enum { PRC_MOST_DEGREES = 10000 };

/* Of each variable of a series, as spreads of its score: its departures, the subjects' means, its
 * trend, what that adds in one step, and any cycles that new rows cannot be placed in. */
enum { PRC_WITHIN, PRC_BETWEEN, PRC_TREND, PRC_DRIFT, PRC_UNPLACED, PRC_SERIES_SPREADS };

typedef struct prc_dynamics {
    double *spreads[PRC_SERIES_SPREADS];
    const double *lagged; /* standardised, with a row for each source */
    int cycles;
    double periods[PRC_MOST_CYCLES]; /* in the units of time */
    double *waves[PRC_MOST_CYCLES];  /* for each variable, the weights of a cosine and a sine */
} prc_dynamics;

/* The variables' normal scores follow Student's law around means that the terms move. */
typedef struct prc_population {
    double rows, degrees;
    prc_scale *scales;
    double *means, *spreads;
    prc_term *terms;
    const double *precision; /* gives the correlations */
    /* A new row's squared distance in each of k dimensions is this scale times F(k, degrees). */
    double distance_scale, distance_degrees;
    /* Until the model is stored: the residuals of some fitted rows, variable by variable. */
    int sampled;
    double *sample;
    prc_dynamics dynamics; /* of a series, whose `spreads` and `precision` are those of its news */
} prc_population;

typedef struct prc_kept_model {
    int p, group_count, term_count;
    const char *const *names, *const *labels; /* the second is NULL without groups */
    int *composition;                         /* of each variable, from 1; or 0 */
    int compositions;
    prc_population *groups;
    double step;                        /* of time, in a series; else 0 */
    const char *subject, *clock, *days; /* the names of its columns; each may be NULL */
} prc_kept_model;

/* All that the table says: everything but the degrees, `precision`, the distances, and those
 * `spreads` that are left as NaN for the posterior to give. The rows must be single ones: of a
 * series, the whole. */
precisio_status prc_model_measure(const prc_sheet *sheet, const prc_dataset *dataset,
                                  prc_pool *pool, prc_kept_model *model);

/* The same for the variables that are not nominal, of which there must be one. The nominal ones are
 * their covariates. */
precisio_status prc_model_measure_given(const prc_sheet *sheet, const prc_dataset *dataset,
                                        prc_pool *pool, prc_kept_model *model);
/* Closes up a p by p matrix over the nominal variables' rows and columns. */
void prc_model_leave_nominals(const prc_dataset *dataset, double *matrix);

/* The steps of that. `scales` gets one for each group; `variable` is -1 for a covariate. */
precisio_status prc_scales_measure(const prc_sheet *sheet, const prc_sheet_column *column,
                                   const prc_dataset *dataset, int variable, prc_pool *pool,
                                   prc_scale *scales);
/* A little below the least positive number of the rows in use. */
double prc_log_floor(const prc_sheet *sheet, const prc_sheet_column *column);
precisio_status prc_means_measure(const prc_sheet *sheet, const prc_dataset *dataset, int group,
                                  prc_kept_model *model);

/* What the table says of a series, and then what its posterior does. */
precisio_status prc_dynamics_measure(const prc_sheet *sheet, const prc_dataset *dataset,
                                     prc_pool *pool, prc_kept_model *model);
void prc_dynamics_finish(const prc_trends *trends, const prc_group *data, const double *covariance,
                         prc_population *group);

/* A term's value in a row, less its centre; NaN where the covariate is missing. `label` is the
 * row's, and matters only to a category. */
double prc_term_value(const prc_term *term, double number, const char *label);

/* Adds the model's tables to a result. */
void prc_model_store(const prc_kept_model *model, precisio_value *result);
/* Reads them back, or says why the result has none. The model points into `result`. */
precisio_status prc_model_load(prc_context *context, prc_pool *pool, const precisio_value *result,
                               prc_kept_model *model);

/* A result's matrix of that name for one group, or NULL unless it is p by p. A negative p is any
 * size. */
const precisio_value *prc_stored_matrix(const precisio_value *result, const char *name, int group,
                                        int p);

#endif
