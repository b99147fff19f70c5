/* A network that is taken to be true, from a result or from the user, and rows drawn from it. */
#ifndef PRC_TRUTH_H
#define PRC_TRUTH_H

#include "predict/model.h"
#include "simulate/series.h"

/* In the order of the choices of --matrix. */
typedef enum prc_matrix_kind { PRC_MATRIX_PRECISION, PRC_MATRIX_PCOR } prc_matrix_kind;

typedef struct prc_truth {
    prc_design design;
    const char *const *names, *const *labels; /* the second is NULL for one group */
    /* NULL, or the design with variances of 1, and each group's p standard deviations. */
    double *standardised, *spreads;
    const prc_kept_model *model;  /* NULL, or what turns standardised rows into the data's units */
    const prc_kept_model *series; /* NULL, or in place of that, the model of a series */
    prc_course course;            /* all zero for independent rows */
} prc_truth;

/* `source` is a result, a list of edges, a square matrix, or a list of matrices. `kind` is -1 if
 * it was not given. */
precisio_status prc_truth_read(prc_context *context, prc_pool *pool, const precisio_value *source,
                               int kind, prc_truth *truth);

/* Adds n rows for each group, or each of its subjects, to an empty table. Its last columns have any
 * groups, subjects and times. */
precisio_status prc_truth_draw(prc_context *context, const prc_truth *truth, int n,
                               prc_random *random, precisio_value *table);

#endif
