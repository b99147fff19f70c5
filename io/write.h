/* precisio_result_write, for a caller that has read files and can show progress. */
#ifndef PRC_WRITE_H
#define PRC_WRITE_H

#include "base/context.h"

/* `inputs` is NULL, or the paths of files that must survive; "-" is standard input. */
precisio_status prc_result_write(prc_context *context, const precisio_value *result,
                                 const char *path, const precisio_value *inputs);

/* Whether its files include report.html. */
bool prc_result_has_report(const precisio_value *result);

#endif
