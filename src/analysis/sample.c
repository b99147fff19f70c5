#include "analysis/verbs.h"

precisio_status prc_verb_sample(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "sample is not built yet");
}
