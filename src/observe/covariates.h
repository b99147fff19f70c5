/* The terms by which covariates enter. */
#ifndef PRC_COVARIATES_H
#define PRC_COVARIATES_H

#include "table/sheet.h"

enum { PRC_MOST_TERMS = 1000 };

/* A skewed covariate may add to the variables or scale them, and they may get logarithms or normal
 * scores in turn. So it enters in all three forms. */
enum { PRC_AS_GIVEN, PRC_AS_SCORES, PRC_AS_LOGARITHMS, PRC_FORMS };

/* How many of those, from the first on, a numeric covariate gets. */
precisio_status prc_covariate_count_forms(const prc_sheet *sheet, const prc_sheet_column *column,
                                          int *forms);

#endif
