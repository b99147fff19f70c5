#include "analysis/verbs.h"

precisio_status prc_verb_network(prc_analysis *analysis)
{
    return PRC_FAIL(analysis->context, "network is not built yet");
}
