#include "analysis/verbs.h"

precisio_status prc_verb_blocks(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "blocks is not built yet");
}
