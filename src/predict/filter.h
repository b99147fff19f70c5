/* A series' model on new rows: each is judged, and its gaps are filled, given those before it. */
#ifndef PRC_FILTER_H
#define PRC_FILTER_H

#include "predict/law.h"

/* Fills the verdicts but for groups, and adds `expected` and `forecasts` to the result. A model
 * with groups needs the name of their column. */
precisio_status prc_series_judge(prc_sheet *sheet, const prc_kept_model *model,
                                 const char *group_column, const prc_new_rows *rows,
                                 const prc_verdicts *verdicts, precisio_value *result);

#endif
