/* The model that a result keeps for `predict`, `plan` and `simulate`. */
#ifndef PRC_ANALYSIS_MODEL_H
#define PRC_ANALYSIS_MODEL_H

#include "analysis/verbs.h"
#include "predict/model.h"

/* For prc_observing, with the analysis as its user: measures what only the table shows. */
precisio_status prc_analysis_measure_model(void *user, const prc_sheet *sheet,
                                           const prc_dataset *dataset);

/* After a verb: adds the model to its result, or the reason that there is none. */
precisio_status prc_analysis_keep_model(prc_analysis *analysis);

precisio_status prc_verb_predict(prc_analysis *analysis);
precisio_status prc_verb_plan(prc_analysis *analysis);

#endif
