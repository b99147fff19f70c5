/* A table seen as if its variables were in rows and its samples in columns. */
#ifndef PRC_AXES_H
#define PRC_AXES_H

#include "table/sheet.h"

typedef struct prc_axes {
    int names;       /* the column that names the rows, or -1 */
    bool *samples;   /* for each column; the others are annotations */
    int count;       /* of samples */
    bool quantities; /* a quantity's name stands before each sample's */
    bool categories; /* the cells are a few whole numbers, as a questionnaire's are */
    /* Variances of the cells, on a log scale if they are amounts: between rows, between columns,
     * and of what is left. They are 0 for too few cells, and for categories. */
    double between_rows, between_columns, residual;
} prc_axes;

precisio_status prc_axes_find_names(const prc_sheet *sheet, prc_axes *axes);
/* Fills in the rest. */
precisio_status prc_axes_find_samples(const prc_sheet *sheet, prc_axes *axes);
/* The share of the column's first cells that are labels which no earlier one repeats. */
double prc_share_distinct(const prc_sheet *sheet, const prc_sheet_column *column);

precisio_status prc_sheet_transpose(prc_sheet *sheet, const prc_axes *axes);

#endif
