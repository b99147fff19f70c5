#include "analysis/verbs.h"

precisio_status prc_verb_simulate(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "simulate is not built yet");
}
