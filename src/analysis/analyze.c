/* The verb `analyze`: the network, the blocks and, with groups, the differences. */
#include "analysis/compare.h"

precisio_status prc_verb_analyze(prc_analysis *analysis)
{
    precisio_status status;
    prc_graph graphs[PRECISIO_MAX_GROUPS];
    const int *block = NULL;
    PRC_TRY(prc_analysis_prepare(analysis));
    if (analysis->settings->group) {
        PRC_TRY(prc_analysis_compare(analysis, graphs));
    } else {
        PRC_TRY(prc_analysis_sample(analysis));
        PRC_TRY(prc_analysis_select(analysis, graphs));
    }
    PRC_TRY(prc_result_add_graphs(analysis->context, analysis->result, &analysis->dataset, graphs,
                                  block));
done:
    return status;
}
