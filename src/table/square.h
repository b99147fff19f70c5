/* A sheet that holds a square matrix, such as a covariance. */
#ifndef PRC_SQUARE_H
#define PRC_SQUARE_H

#include "table/sheet.h"

typedef struct prc_grid {
    int p;
    const prc_sheet_column **columns;
    const char **names; /* NULL if it has none */
    double *numbers;    /* row by row; an empty triangle is filled from the other */
} prc_grid;

/* Reads the matrix, with or without names above it and beside it. */
precisio_status prc_grid_read(const prc_sheet *sheet, prc_grid *grid);
/* Refuses a covariance or correlation matrix that was given as data. */
precisio_status prc_check_not_covariance(const prc_sheet *sheet);

/* A checked covariance matrix, in the sheet's pool. */
typedef struct prc_covariance {
    int p;
    const char **names;
    double *correlation, *scale;
} prc_covariance;

precisio_status prc_covariance_read(const prc_sheet *sheet, prc_covariance *matrix);

#endif
