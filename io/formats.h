/* One writer for each kind of file. They need the C locale, and leave it to the caller to ask the
 * stream whether writing failed. */
#ifndef PRC_FORMATS_H
#define PRC_FORMATS_H

#include <stdio.h>

#include "base/context.h"

typedef precisio_status (*prc_writer)(prc_context *context, FILE *file,
                                      const precisio_value *value);

precisio_status prc_write_table(prc_context *context, FILE *file, const precisio_value *table);
/* A square matrix has its labels as the first column too. */
precisio_status prc_write_matrix(prc_context *context, FILE *file, const precisio_value *matrix);
precisio_status prc_write_npy(prc_context *context, FILE *file, const precisio_value *array);
/* From a result's `nodes` and `edges`. */
precisio_status prc_write_graphml(prc_context *context, FILE *file, const precisio_value *result);

#endif
