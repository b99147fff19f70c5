/* All that a wide table's likelihood needs of its rows: see docs/wide.md. */
#ifndef PRC_PRODUCTS_H
#define PRC_PRODUCTS_H

#include "base/context.h"
#include "observe/group.h"

/* Gives a group its `products`, with the noise of its scores allowed for. */
precisio_status prc_products_new(prc_context *context, prc_pool *pool, prc_group *group);

#endif
