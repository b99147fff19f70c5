/* A pipe does not tell which file fed it, and that file may be part of the earlier result. */
#ifndef CLI_PIPED_H
#define CLI_PIPED_H

#include "cli/inputs.h"
#include "io/folder.h"

/* If any input came through a pipe, adds to the paths of the inputs each file of the earlier result
 * that may have been its source. */
precisio_status cli_find_piped_sources(prc_context *context, const prc_folder *folder,
                                       const cli_inputs *inputs);

#endif
