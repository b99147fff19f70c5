/* A result's `methods`: what ran and what it found, as Markdown for a paper. */
#ifndef PRC_METHODS_H
#define PRC_METHODS_H

#include "precisio.h"

/* Adds `methods` to `root`, which may be the result itself, or marks it as failed. `claims` are the
 * findings to repeat. They are NULL for a stored result, which keeps the text that it has. */
void prc_methods_add(precisio_value *root, const precisio_value *result,
                     const precisio_value *claims);

#endif
