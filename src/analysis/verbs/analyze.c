/* The verb `analyze`: the network, the blocks and, with groups, the differences. */
#include "analysis/blocks_parts.h"
#include "analysis/compare.h"

precisio_status prc_verb_analyze(prc_analysis *analysis)
{
    precisio_status status;
    const bool grouped = analysis->settings->table.group != NULL;
    prc_blocks blocks = {.analysis = analysis};
    PRC_TRY(prc_analysis_prepare(analysis));
    PRC_TRY(prc_blocks_check(analysis));
    if (grouped) {
        PRC_TRY(prc_analysis_check_groups(analysis));
    }
    PRC_TRY(prc_analysis_fit(analysis));
    PRC_TRY(prc_blocks_choose(&blocks));
    PRC_TRY(grouped ? prc_analysis_compare(analysis) : prc_analysis_network(analysis));
    if (analysis->settings->table.moderator) {
        PRC_TRY(prc_analysis_moderate(analysis));
    }
    PRC_TRY(prc_analysis_add_graphs(analysis));
    PRC_TRY(prc_blocks_describe(&blocks, blocks.fit.precision));
    if (analysis->settings->path) {
        status = prc_blocks_add_path(&blocks, "delta_path");
    }
done:
    return status;
}
