/* Values as JSON, for summary.json and for the report. */
#ifndef PRC_JSON_H
#define PRC_JSON_H

#include <jansson.h>

#include "precisio.h"

/* A new reference, or NULL without memory. Arrays nest by their shape and lose their labels, a
 * table becomes an object of columns, and NaN, infinity and a missing text become null. */
json_t *prc_json_from_value(const precisio_value *value);

#endif
