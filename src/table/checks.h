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
/* Refuses groups that are ranges of the variables' own sum. */
precisio_status prc_check_not_cut(const prc_sheet *sheet);
/* Notes the rows that are far out in most variables, and marks them in `outlying`. */
precisio_status prc_find_outliers(const prc_sheet *sheet, bool *outlying);

/* Variables that others determine, and that must go. */
typedef struct prc_offenders {
    int count;
    const char **causes; /* for each variable: NULL, or what it is, such as "a copy of 'x'" */
    bool *plain;         /* for each variable: nothing is lost with it, and no choice is made */
    const char *closed;  /* NULL, or variables with one weighted sum, of which none can go */
} prc_offenders;

static inline void prc_offenders_add(prc_offenders *offenders, int variable, const char *cause,
                                     bool plain)
{
    offenders->count++;
    offenders->causes[variable] = cause;
    offenders->plain[variable] = plain;
}

/* Whether the variable has too much detail to match one of the others by chance. */
bool prc_is_distinctive(const prc_sheet *sheet, const prc_sheet_column *column);
/* The cells of these rows, centred and of length 1. A missing cell counts as the mean. */
void prc_unit_column(const double *x, const int *rows, int count, double *out);
/* Adds the variables that repeat an earlier one, up to units or in their ranks. */
precisio_status prc_find_copies(const prc_sheet *sheet, const int *rows, int count,
                                prc_offenders *offenders);
/* Leaves out copies and plain totals of other variables, and refuses other combinations. */
precisio_status prc_check_collinear(prc_sheet *sheet, const bool *outlying);
/* Refuses counts that a label divides into populations with different members. */
precisio_status prc_check_populations(const prc_sheet *sheet);

/* The share of variance, 1 - R^2, below which a fit is exact. Real tables come down to 1e-4. */
#define PRC_EXACT 1e-8

#endif
