/* R objects to and from the core's values. Both calls may raise an R error.
 *
 * A data frame is a table, a named list a record, and any other list a list. A vector of length 1
 * is a scalar unless it is a column or has a `dim`. */
#ifndef PRECISIO_R_VALUES_H
#define PRECISIO_R_VALUES_H

#define R_NO_REMAP
#include <Rinternals.h>

#include "precisio.h"

/* Appends `x` to `parent`, which may then point into `x`. R's NULL adds nothing. */
precisio_value *value_add_sexp(precisio_value *parent, const char *name, SEXP x);
SEXP value_to_sexp(const precisio_value *value);

#endif
