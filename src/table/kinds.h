/* The parts of prc_sheet_find_kinds. */
#ifndef PRC_KINDS_H
#define PRC_KINDS_H

#include "table/sheet.h"

enum { PRC_FEWEST_PARTS = 3 };

/* Some variables. */
typedef struct prc_span {
    prc_sheet_column **columns;
    int count;
} prc_span;

/* A copy in the order of the names, so that the table's own order decides nothing. Names that share
 * a stem, a family, then stand together. */
prc_span prc_span_by_name(prc_pool *pool, prc_sheet_column *const *columns, int count);
/* Where the family of the column at `first` ends. */
int prc_family_end(const prc_span *span, int first);
/* The rows in an order that only their cells decide; or NULL without memory. */
const int *prc_sheet_scramble(const prc_sheet *sheet, const prc_span *span, prc_pool *pool);
/* The ranks of a column's cells in these rows, or NaN. `order` holds two for each. */
void prc_take_ranks(const double *x, const int *rows, int count, int *order, double *ranks);

/* Makes the parts a new composition, and notes it. `sum` is that of every row: NaN if it differs
 * between groups, and 0 if the rows have none in common. */
void prc_add_composition(prc_sheet *sheet, const prc_span *parts, prc_kind kind, double sum);

/* These add the compositions that they find among the variables, which are in order of name. */
precisio_status prc_find_shares(prc_sheet *sheet, const prc_span *all, prc_kind kind);
precisio_status prc_find_counts(prc_sheet *sheet, const prc_span *all);

/* Sets `below` where the rows have floors of their own. */
precisio_status prc_find_row_floors(prc_sheet *sheet);
/* Sets `floored`. */
void prc_find_column_floors(const prc_sheet *sheet);

#endif
