#include "analysis/verbs.h"

precisio_status prc_verb_analyze(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "analyze is not built yet");
}
