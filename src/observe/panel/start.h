/* From a group's rows to its panel, and from that to a likely state. */
#ifndef PRC_PANEL_START_H
#define PRC_PANEL_START_H

#include "observe/rows.h"

/* Of rows whose blocks are their subjects, or one common mean. */
precisio_status prc_panel_make(prc_context *context, prc_pool *pool, const prc_rows *rows,
                               int shown, prc_panel *panel);

/* Brings the panel of a group that has just been made to a likely state, on a fixed stream. Sets
 * what its rows are worth, and the group's residuals and counts. */
precisio_status prc_panel_settle(prc_context *context, prc_pool *pool, prc_group *group);

#endif
