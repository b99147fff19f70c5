/* How alike the rows are that share a subject, or follow each other. Sorting a table, or one common
 * cause, moves a few of its directions, and dependent rows move them all: so each measure is the
 * median over the leading directions of the variables' ranks. */
#ifndef PRC_LIKENESS_H
#define PRC_LIKENESS_H

#include "table/sheet.h"

/* The rows in use: group by group, subject by subject, and in the order of time or of the table. */
typedef struct prc_arrangement {
    int count, sets;
    bool tied; /* two rows of a set have one time */
    int *rows;
    int *set; /* for each row of the table: one number for each subject of each group */
} prc_arrangement;

/* `subject` and `time` may be NULL. */
precisio_status prc_sheet_arrange(const prc_sheet *sheet, const int *subject, const double *time,
                                  prc_arrangement *arrangement);

typedef enum prc_likeness_of {
    PRC_OF_SETS,       /* any two rows of a set */
    PRC_OF_NEIGHBOURS, /* about their set's mean */
    PRC_OF_STEPS       /* from a row to the next; -1/2 for independent rows, whatever their means */
} prc_likeness_of;

typedef struct prc_likeness {
    double correlation, error; /* its standard error */
    double of_some;            /* the upper quartile of the variables' own, with the row before */
} prc_likeness;

precisio_status prc_sheet_likeness(const prc_sheet *sheet, const prc_arrangement *arrangement,
                                   prc_likeness_of of, prc_likeness *likeness);

#endif
