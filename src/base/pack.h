/* A tree of values as plain bytes, for another process of the same build. */
#ifndef PRC_PACK_H
#define PRC_PACK_H

#include "base/value.h"

/* Returns their number, and writes them unless `bytes` is NULL. */
size_t prc_value_pack(const precisio_value *value, char *bytes);
/* Appends that tree to `parent`. Returns NULL without memory. */
precisio_value *prc_value_unpack(precisio_value *parent, const char *bytes);

#endif
