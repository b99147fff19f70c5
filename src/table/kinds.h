/* The parts of prc_sheet_find_kinds. */
#ifndef PRC_KINDS_H
#define PRC_KINDS_H

#include "table/sheet.h"

enum { PRC_FEWEST_PARTS = 3 };

/* Neighbouring variables. */
typedef struct prc_span {
    prc_sheet_column **columns;
    int count;
} prc_span;

/* Makes the parts a new composition, and notes it. `sum` is that of every row: NaN if it differs
 * between groups, and 0 if the rows have none in common. */
void prc_add_composition(prc_sheet *sheet, const prc_span *parts, prc_kind kind, double sum);

/* These add the compositions that they find among the variables. */
precisio_status prc_find_shares(prc_sheet *sheet, const prc_span *all);
precisio_status prc_find_counts(prc_sheet *sheet, const prc_span *all);

#endif
