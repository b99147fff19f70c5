/* One group's rows, on their way from the table to a prc_group. */
#ifndef PRC_ROWS_H
#define PRC_ROWS_H

#include "base/context.h"
#include "observe/group.h"

/* A row of a series starts a run, follows the row before, or stands for a prompt that was missed.
 * Such a one has no cells, and the origin of the last that was not. */
enum { PRC_STARTS, PRC_FOLLOWS, PRC_MISSED };

enum { PRC_MOST_CYCLES = 6 };

/* The terms of a series' predictors that stand for time: from `first`, a trend, and then two for
 * each cycle. */
typedef struct prc_trends {
    int first, degree, cycles;
    double periods[PRC_MOST_CYCLES]; /* in steps */
} prc_trends;

typedef struct prc_rows {
    int count, p;
    int *origin;    /* each row's number in the table */
    int *subject;   /* NULL, or each row's subject, numbered over all groups */
    int *link;      /* NULL, or in a series each row's */
    double *cells;  /* column by column: NaN where missing, and a typical value in an interval */
    uint8_t *level; /* NULL, or each cell's level, unless it is missing */
    prc_interval *intervals; /* PRC_LEVELS for each variable */
    prc_predictors predictors;
    int contrasts; /* the last of their terms are those of nominal variables */
    prc_totals totals;
    prc_trends trends;
    /* If they are to be drawn: the rows of the series that these are the news of, without the
     * missed ones; and the panel. */
    struct prc_rows *whole;
    prc_panel panel;
} prc_rows;

static inline double *prc_rows_column(const prc_rows *rows, int j)
{
    return rows->cells + (size_t)j * (size_t)rows->count;
}

static inline int prc_rows_level(const prc_rows *rows, size_t cell)
{
    return __builtin_isnan(rows->cells[cell]) ? PRC_MISSING
           : rows->level                      ? rows->level[cell]
                                              : PRC_KNOWN;
}

static inline bool prc_rows_is_missed(const prc_rows *rows, int i)
{
    return rows->link && rows->link[i] == PRC_MISSED;
}

/* What is left after means and covariates. */
int prc_rows_freedom(const prc_rows *rows);

/* Replaces the rows by `count` new ones: each is the mean of those that `target` sends to it, and
 * -1 sends a row nowhere. Cells in intervals become known. Call prc_rows_orthonormalize next. */
precisio_status prc_rows_collapse(prc_context *context, prc_rows *rows, const int *target,
                                  int count);

/* Makes the covariates' columns a basis, and drops those that add nothing. */
precisio_status prc_rows_orthonormalize(prc_context *context, prc_rows *rows);

typedef struct prc_residual {
    int freedom;
    double norm;
    bool varies; /* by more than rounding */
} prc_residual;

/* Replaces a column by its residuals from the predictors. */
prc_residual prc_rows_regress(const prc_rows *rows, double *x, double *work);
/* The doubles that `work` must hold. */
size_t prc_rows_work_size(const prc_rows *rows);

/* Writes what the row totals add to each cell, as far as the cells show them. */
precisio_status prc_rows_find_totals(prc_context *context, const prc_rows *rows, double *shifts);

/* Lists the cells that are not known, with no values yet. They share the rows' intervals. */
void prc_rows_list_cells(prc_pool *pool, const prc_rows *rows, prc_cells *cells);
/* Multiplies a variable's part of the intervals and the totals, and opens the missing cells'. */
void prc_cells_rescale(prc_interval *intervals, prc_totals *totals, int p, int j, double factor);

/* Scales each variable by its residuals' spread, if asked, and makes the group, with its residuals
 * but no scatter matrix yet. `*explained` is a variable that has none, or -1. */
precisio_status prc_rows_reduce(prc_context *context, prc_pool *pool, prc_rows *rows, bool scaled,
                                prc_group *group, int *explained);

/* Sets `unseen` for the pairs of the group's layout, or leaves it NULL where every one is seen. */
precisio_status prc_rows_find_unseen(prc_context *context, prc_pool *pool, const prc_rows *rows,
                                     prc_group *group);

#endif
