/* The verb `analyze`: the network, the blocks and, with groups, the differences. */
#include "analysis/blocks.h"
#include "analysis/compare.h"

precisio_status prc_verb_analyze(prc_analysis *analysis)
{
    precisio_status status;
    prc_graph graphs[PRECISIO_MAX_GROUPS];
    PRC_TRY(prc_analysis_prepare(analysis));
    PRC_TRY(prc_analysis_check_blocks(analysis));
    if (analysis->settings->table.group) {
        PRC_TRY(prc_analysis_compare(analysis, graphs));
    } else {
        PRC_TRY(prc_analysis_sample(analysis));
        PRC_TRY(prc_analysis_select(analysis, graphs));
    }
    status = prc_analysis_blocks(analysis, analysis->posteriors, graphs);
done:
    return status;
}
