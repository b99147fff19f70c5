/* What the tables and the findings about the blocks share. */
#ifndef PRC_BLOCKS_SURVEY_H
#define PRC_BLOCKS_SURVEY_H

#include "analysis/blocks_parts.h"
#include "partition/coupling.h"
#include "partition/independence.h"
#include "partition/modules.h"

typedef struct prc_survey {
    prc_blocks *blocks;
    prc_context *context;
    precisio_value *result;
    prc_pool pool;
    prc_dependence dependence;
    prc_independence independence; /* of the blocks that the data chose */
    prc_modules modules;
    int *label, *size, *component; /* workspace */
    double *numbers;
    prc_mode fit;
} prc_survey;

/* Whether a partition keeps whole every block that the data chose. */
bool prc_survey_keeps_blocks(prc_survey *s, const int *label);

void prc_survey_add_findings(prc_survey *s);

#endif
