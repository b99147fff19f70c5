/* The times of a series: read from one column or two, and counted in steps. */
#ifndef PRC_CLOCK_H
#define PRC_CLOCK_H

#include "table/likeness.h"

/* One of each for each row of the table. */
typedef struct prc_clock {
    double *times;
    double *days; /* NULL, or a number at whose every change a run starts */
} prc_clock;

/* Reads a column's times. Returns the first row in use that has none, or -1. */
int prc_clock_read(const prc_sheet *sheet, const prc_sheet_column *column, double *times);
/* Turns the times within days into times over all of them. */
precisio_status prc_clock_join(const prc_sheet *sheet, const prc_clock *clock);
/* Sets the sheet's `time` from its `clock` and `days`, or else from the order of its rows. */
precisio_status prc_clock_set(prc_sheet *sheet, prc_clock *clock);

/* Sets the sheet's `step` and `steps`, and refuses two rows of a subject at one time. */
precisio_status prc_clock_find_steps(prc_sheet *sheet, const prc_clock *clock);

#endif
