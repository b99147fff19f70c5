#ifndef PRC_HIDDEN_H
#define PRC_HIDDEN_H

#include "base/context.h"
#include "observe/group.h"

enum { PRC_HIDDEN_AUTO = -1 };

/* Gives the groups room for hidden factors: as many as were asked for, or the usual number. */
precisio_status prc_hidden_allow(prc_context *context, int asked, int items, int count,
                                 prc_group *groups);

/* For a sampler that draws no factors, takes them out of the residuals beforehand: the leading
 * principal components of all rows shrink to the size of the next. That needs no choice of their
 * number, and is the same linear map in every group. */
precisio_status prc_hidden_hold(prc_context *context, prc_pool *pool, int group_count,
                                prc_group *groups);

/* Puts the factors that are held back into the residuals. */
void prc_hidden_release(prc_group *group);

#endif
