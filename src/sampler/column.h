/* The column kernel: it keeps Sigma, the inverse of a precision matrix K, current while one column
 * of K changes at a time, in O(p^2) a column.
 *
 * For the open column j, beta is that column without its diagonal, Q is the inverse of K without
 * row and column j, and gamma = K_jj - beta' Q beta. K is positive definite whenever gamma is
 * positive. Vectors have `stride` elements, are indexed by variable, and are zero at j and past p.
 */
#ifndef PRC_COLUMN_H
#define PRC_COLUMN_H

#include "base/memory.h"
#include "base/random.h"

/* Rank-one changes that may wait before they are applied to the tiles together. */
#define PRC_COLUMN_PENDING 16

typedef struct prc_column {
    int p, stride;
    int j;
    double log_det;   /* of K; while a column is open, of K without it */
    double gamma;     /* of the open column, when it was opened */
    double *beta;     /* of the open column */
    double *z;        /* Q beta */
    double *diagonal; /* of Q while a column is open, else of Sigma */
    /* The matrix held is tiles + sum_k weights[k] vectors[k] vectors[k]'. */
    double *tiles; /* the lower triangle, in squares of PRC_LANES */
    double *vectors;
    double weights[PRC_COLUMN_PENDING];
    int pending;
    double *work;
    const struct prc_column_kernels *kernels;
} prc_column;

void prc_column_bind(prc_column *column, int p, prc_arena *arena);

/* Inverts K afresh. Returns false unless it is positive definite. `scratch` is p by p. */
bool prc_column_load(prc_column *column, const double *precision, double *scratch);
/* Writes the lower triangle of Sigma, p by p. No column may be open. */
void prc_column_lower_covariance(prc_column *column, double *covariance);

void prc_column_open(prc_column *column, const double *precision, int j);
/* Row i of Q while a column is open, else of Sigma. O(p). */
void prc_column_row(const prc_column *column, int i, double *row);
/* One entry of the same, for i != k. O(1). */
double prc_column_entry(const prc_column *column, int i, int k);
/* Adds `step` to beta_i and keeps z current. O(p). */
void prc_column_move(prc_column *column, int i, double step);
/* beta' Q beta */
double prc_column_quadratic(const prc_column *column);
/* Writes beta and K_jj = gamma + beta' Q beta into K. */
void prc_column_close(prc_column *column, double *precision, double gamma);

/* A symmetric block of two variables. */
typedef struct prc_entries {
    double ii, ij, jj;
} prc_entries;

/* With no column open: the inverse of Sigma's block for i and j, in O(1), and its replacement,
 * which changes only that block of K. `entry` is the new K_ij, given so that a zero is exact. */
prc_entries prc_column_marginal(const prc_column *column, int i, int j);
void prc_column_set_marginal(prc_column *column, double *precision, int i, int j, prc_entries next,
                             double entry);

/* The vector loops behind these, for the files of this folder. */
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
