/* The vector loops behind column.h and scan.h, for the files that implement those. */
#ifndef PRC_COLUMN_KERNELS_H
#define PRC_COLUMN_KERNELS_H

#include "sampler/column.h"

typedef struct prc_column_kernels {
    void (*pack)(prc_column *column, const double *covariance);
    void (*unpack)(const prc_column *column, double *covariance); /* the lower triangle */
    double (*entry)(const prc_column *column, int i, int j);      /* for i > j */
    void (*row)(const prc_column *column, int i, double *row);
    /* Adds the last of `vectors` to those that wait, and to `diagonal`. */
    void (*push)(prc_column *column, double weight);
    void (*flush)(prc_column *column);
    /* For each i in turn: step_i -= gain_i z_i, and z moves by step_i times row i of Q. */
    void (*relax)(prc_column *column, const double *gain, double *step);
} prc_column_kernels;

/* While the tiles fit the cache, letting more changes wait would only make rows dearer. */
static inline int prc_column_most_pending(const prc_column *column)
{
    return column->p > 256 ? PRC_COLUMN_PENDING : PRC_COLUMN_PENDING / 4;
}

#endif
