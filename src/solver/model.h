/* The subproblem of a Newton step D: the quadratic model of the smooth part, plus the penalty,
 *
 *     sum_c n_c [tr((S_c - W_c) D_c) + tr(W_c D_c W_c D_c) / 2] + penalty(G + D),
 *
 * over a working set of entries. An entry has one slot for each condition, side by side. */
#ifndef PRC_SOLVER_MODEL_H
#define PRC_SOLVER_MODEL_H

#include "solver/methods.h"

/* The entries in the lower triangle, row by row, with the diagonal last in each row. */
typedef struct prc_working_set {
    int p, count;
    int *row_start, *row, *column;
    int *link_start, *link_column, *link_entry; /* each row's entries in both triangles */
} prc_working_set;

typedef struct prc_newton_model {
    const prc_problem *problem;
    const prc_solution *solution; /* G and W */
    prc_working_set set;
    size_t slots;
    double *start, *point; /* G and G + D */
    double *curved;        /* n W D W */
    double *product;       /* D W, one dense matrix for each condition */
    double *column;
    prc_terms terms;
} prc_newton_model;

/* How often the entry counts in a sum over the whole matrix. */
static inline double prc_entry_copies(const prc_working_set *set, int e)
{
    return set->row[e] == set->column[e] ? 1 : 2;
}

static inline int prc_entry_cell(const prc_working_set *set, int e)
{
    return set->row[e] * set->p + set->column[e];
}

/* The model at D = 0, over the nonzero entries and the zeros whose violation is above `threshold`.
 * `product` is workspace that it borrows. */
prc_newton_model prc_newton_model_new(prc_pool *pool, const prc_problem *problem,
                                      const prc_solution *solution, const float *violation,
                                      float threshold, double *product);

/* The slope of the smooth part at D = 0, and its second derivative, in one entry alone. */
double prc_newton_model_slope(const prc_newton_model *model, int e, int c);
double prc_newton_model_curvature(const prc_newton_model *model, int e, int c);

/* out = M X M for each condition's matrix M, in the slots where `wanted` (may be NULL) is not 0.
 * Leaves X M in `product`. O(p) a slot. */
void prc_newton_model_sandwich(prc_newton_model *model, const double *matrices, const double *x,
                               const double *wanted, double *out);

/* Brings `curved` and `product` up to date with `point`, and returns the model's change from D = 0.
 * `work` holds a number for each slot. */
double prc_newton_model_evaluate(prc_newton_model *model, double *work);

/* One pass of coordinate descent, which needs `product` up to date. Returns the decrease that its
 * steps promise, twice over. */
double prc_newton_model_descend(prc_newton_model *model);

/* Moves `point` to the minimum, to about the relative accuracy given, and evaluates it. */
precisio_status prc_newton_model_minimise(prc_context *context, prc_newton_model *model,
                                          double accuracy);

#endif
