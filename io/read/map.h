#ifndef PRC_READ_MAP_H
#define PRC_READ_MAP_H

#include "base/context.h"

/* A file for --reference: a table whose header is optional or, from a GMT file, a list of sets. Of
 * `options` it reads the encoding. */
precisio_status prc_map_file_read(prc_context *context, const char *path,
                                  const precisio_value *options, precisio_value **map);

#endif
