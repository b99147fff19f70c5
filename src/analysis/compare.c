#include "analysis/verbs.h"

precisio_status prc_verb_compare(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "compare is not built yet");
}
