/* Looks at the chosen variables before any transform, for what would silently mislead. */
#ifndef PRC_CHECKS_H
#define PRC_CHECKS_H

#include "table/sheet.h"

/* Lists the variables, and then the covariates that are measurements. Returns how many. */
int prc_list_measured(const prc_sheet *sheet, const prc_sheet_column **columns);
/* Refuses the cells of those that are no finite numbers. */
precisio_status prc_check_words(const prc_sheet *sheet);
/* Refuses the values that seem to stand for missing. */
precisio_status prc_check_codes(const prc_sheet *sheet);
/* Notes the rows that are far out in most variables, and marks them in `outlying`. */
precisio_status prc_find_outliers(const prc_sheet *sheet, bool *outlying);

/* Variables that others determine, and that must go. */
typedef struct prc_offenders {
    int count;
    const char **names;
    bool *marked;      /* for each variable */
    const char *cause; /* of the first */
} prc_offenders;

void prc_offenders_add(const prc_sheet *sheet, prc_offenders *offenders, int variable,
                       const char *cause);
/* Whether the variable has too much detail to match one of the others by chance. */
bool prc_is_distinctive(const prc_sheet *sheet, const prc_sheet_column *column);
/* The cells of these rows, centred and of length 1. A missing cell counts as the mean. */
void prc_unit_column(const double *x, const int *rows, int count, double *out);
/* Adds the variables that repeat an earlier one, up to units or in their ranks. */
precisio_status prc_find_copies(const prc_sheet *sheet, const int *rows, int count,
                                prc_offenders *offenders);
/* Refuses copies and combinations of other variables; or in a wide table leaves copies out. */
precisio_status prc_check_collinear(prc_sheet *sheet, const bool *outlying);

/* The share of variance, 1 - R^2, below which a fit is exact. Real tables come down to 1e-4. */
#define PRC_EXACT 1e-8

#endif
