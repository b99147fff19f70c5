/* What the table says of its rows besides the variables, by which a hidden factor may be known. */
#ifndef PRC_OBSERVE_LABELS_H
#define PRC_OBSERVE_LABELS_H

#include "base/context.h"

typedef struct prc_label {
    const char *name;
    int levels;         /* 0 for a number */
    const char **words; /* for each level */
    bool dropped;       /* by the user, so no result may show its cells */
    double *values;     /* for each row of the table: its level or number, or NaN */
} prc_label;

typedef struct prc_row_labels {
    int count, most_levels;
    prc_label *items;
    const char **names; /* of each row of the table, or NULL where it has none */
} prc_row_labels;

struct prc_sheet;

/* Copies the labels, and the columns that --drop left out. */
precisio_status prc_row_labels_take(const struct prc_sheet *sheet, prc_pool *pool,
                                    prc_row_labels *labels);

/* The share of a score's variance that the label explains, beyond chance. `rows` has each score's
 * row in the table, and `work` two numbers for each level. */
double prc_label_explains(const prc_label *label, int count, const int *rows, const double *scores,
                          double *work);

/* How a score is spread in some of the rows. */
typedef struct prc_stratum {
    const char *name;
    int rows;
    double quartiles[3];
} prc_stratum;

/* Describes the score at each of the label's levels, or in each fifth of its numbers. Those of very
 * few rows are left out, so that none can be traced. Returns how many there are. */
int prc_label_strata(prc_pool *pool, const prc_label *label, int count, const int *rows,
                     const double *scores, prc_stratum **strata);

#endif
