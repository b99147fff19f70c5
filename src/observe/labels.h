/* What the table says of its rows besides the variables, by which a hidden factor may be known. */
#ifndef PRC_OBSERVE_LABELS_H
#define PRC_OBSERVE_LABELS_H

#include "base/context.h"

typedef struct prc_label {
    const char *name;
    int levels;     /* 0 for a number */
    double *values; /* for each row of the table: its level or number, or NaN */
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

#endif
