/* What one chain remembers of its draws of one precision matrix. Its size does not depend on their
 * number: means are summed, and traces are thinned as they fill. */
#ifndef PRC_TALLY_H
#define PRC_TALLY_H

#include "base/random.h"
#include "base/sparse_matrix.h"
#include "observe/group.h"

/* Rows kept at even intervals. When it is full, every second row goes and the interval doubles. */
typedef struct prc_trace {
    int capacity, length;
    int64_t interval; /* row r is draw r * interval */
    size_t row_size;
    void *rows;
} prc_trace;

/* What a statistic is shown of one draw. */
typedef struct prc_network_draw {
    const prc_sparse_matrix *network; /* as a precision matrix */
    const double *inflations; /* each variable's variance, over what the others leave of it */
} prc_network_draw;

/* The hook for any figures of a draw whose posterior is wanted: so many for each variable. It is
 * called for the draws that the traces keep. */
typedef struct prc_statistic {
    int figures;
    void (*measure)(const prc_network_draw *draw,
                    float *values); /* p for each figure; zeros at first */
} prc_statistic;

/* The sizes of a tally. */
typedef struct prc_tally_plan {
    int64_t draws;   /* at most so many will come */
    int saved;       /* whole precision matrices to keep */
    double future_n; /* rows of the future sample in the actual fit; 0 for infinitely many */
    int watched;     /* the most pairs to trace */
    int figures;     /* of the statistic */
} prc_tally_plan;

/* What is summed of each lagged effect: its probabilities of being above and below zero, and of its
 * standardised draws the value, the square, and the count of those that are not zero. */
typedef struct prc_lag_sums {
    double positive, negative, effect, square, drawn;
} prc_lag_sums;

typedef struct prc_tally {
    int p;
    bool read;   /* the network is read from each draw, as reading.h says */
    bool lagged; /* its group has lagged effects */
    prc_layout layout;
    prc_tally_plan plan;
    int64_t count;
    /* Sums of the probabilities that K_ij is above and below zero, for each slot. A model that
     * knows them adds to entry (j, i) as it visits i in column j, so each pair gets two terms a
     * sweep. */
    double *positive, *negative;
    /* Sums, as lower triangles with their diagonals; none where the pairs are listed. */
    double *precision, *covariance, *scatter;
    double *pcor, *pcor_square; /* sums, for each pair */
    double *diagonal;           /* sums */
    /* If it is read, sums of: the precision given the factors, as a triangle; each pair's observed
     * partial correlation; and the one size above which a pair stands out. */
    double *given, *observed, *bound;
    prc_lag_sums *lags; /* in the order of prc_lags */
    /* For each map, sums of its log ratio and of the square. */
    double (*ratios)[2];
    /* The G of the loss tr(Sigma G), as such a triangle; with a future sample, its Cholesky factor.
     */
    double *reference;
    int watched;        /* pairs whose partial correlations are traced: all, unless p is large */
    int *pairs;         /* their places among the pairs, in rising order */
    prc_trace loss;     /* doubles */
    prc_trace strength; /* doubles: the sum of the sizes of the partial correlations */
    prc_trace pcors;    /* rows of `watched` floats */
    prc_trace figures;  /* rows of the statistic's floats */
    prc_trace flows;    /* floats: the summed sizes of the lags into each variable, then out */
    prc_trace saved;    /* triangles */
    double *work;
} prc_tally;

/* One draw. Of the last two matrices only the lower triangles are read. */
typedef struct prc_draw {
    /* Three precision matrices, which are one unless the network is read: that of the observed
     * variables, the same given the factors, and the network's. */
    const double *precision, *given, *network;
    double *covariance;    /* overwritten when there is a future sample; NULL if there is none */
    const double *scatter; /* NULL unless it varies */
    bool count_signs;
    const prc_group *data; /* for the variances, where the pairs are listed */
} prc_draw;

static inline size_t prc_triangle_size(int p)
{
    return (size_t)p * (size_t)(p + 1) / 2;
}

/* The most draws that the traces of a wide table keep. */
int prc_wide_draws_kept(int p);

/* Needs `p`, `layout` and `plan`, and keeps the counts, so it also serves a tally that has moved.
 */
void prc_tally_bind(prc_tally *tally, prc_arena *arena);
/* Forgets every draw. A new tally needs this and prc_tally_refer before use. */
void prc_tally_clear(prc_tally *tally);
/* Sets the G of the loss, p by p, which must be positive definite. It is overwritten. */
void prc_tally_refer(prc_tally *tally, double *reference);
/* Traces the statistic, which may be NULL, of the draw that is about to be added. `sparse` is room
 * for its matrix. */
void prc_tally_measure(prc_tally *tally, const prc_statistic *statistic, const prc_draw *draw,
                       prc_sparse_matrix *sparse);
void prc_tally_add(prc_tally *tally, const prc_draw *draw, prc_random *random);

/* Adds `factor` times a triangle to the lower triangle of a p by p matrix. */
void prc_triangle_add(int p, double factor, const double *triangle, double *matrix);

#endif
