/* Values as JSON (RFC 8259), for summary.json and for the report. The R package may use only the
 * libraries of CRAN's builders, which have none for this. */
#ifndef PRC_JSON_H
#define PRC_JSON_H

#include <stdio.h>

#include "precisio.h"

/* The first two give numbers exactly, and the last gives 8 digits with no spaces. */
typedef enum prc_json_style {
    PRC_JSON_COMPACT,
    PRC_JSON_INDENTED,
    PRC_JSON_ROUNDED
} prc_json_style;

/* A text that the caller frees, or NULL without memory. Arrays nest by their shape and lose their
 * labels, a table becomes an object of columns, and NaN, infinity and a missing text become null.
 */
char *prc_json_text(const precisio_value *value, prc_json_style style);

/* Adds the file's value to `parent`, without its nulls and without what arrays hold besides texts.
 * False if the file is no JSON, and a part may have been added. Without memory, `failed` is set. */
bool prc_json_read(FILE *file, precisio_value *parent, const char *name);

#endif
