/* Looks at the chosen variables before any transform, for what would silently mislead. */
#ifndef PRC_CHECKS_H
#define PRC_CHECKS_H

#include "table/sheet.h"

/* Refuses a value that seems to stand for missing. */
precisio_status prc_check_codes(const prc_sheet *sheet);
/* Notes the rows that are far out in most variables, and marks them in `outlying`. */
precisio_status prc_find_outliers(const prc_sheet *sheet, bool *outlying);
/* Whether the cells are parts of a whole, so that every row of a group has the same sum. `*sum` is
 * NaN if the groups' sums differ. */
precisio_status prc_find_constant_sum(const prc_sheet *sheet, bool *found, double *sum);
/* Refuses variables that repeat another and, if asked, exact combinations of others. */
precisio_status prc_check_collinear(const prc_sheet *sheet, const bool *outlying,
                                    bool combinations);
/* Refuses variables that normal scores have made the same, as they do x and its logarithm. The
 * rows and their scatter matrix are those of the first group. */
precisio_status prc_check_same_ranks(const prc_sheet *sheet, int rows, const double *scatter,
                                     const bool *ranked);

#endif
