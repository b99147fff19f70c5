#include "analysis/verbs.h"

precisio_status prc_verb_solve(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "solve is not built yet");
}
