/* How a table is to be read. */
#ifndef PRC_TABLE_OPTIONS_H
#define PRC_TABLE_OPTIONS_H

#include "base/context.h"
#include "base/option_fields.h"

/* The choices of --transform and --level. */
enum { PRC_TRANSFORM_AUTO, PRC_TRANSFORM_NONE, PRC_TRANSFORM_LOG, PRC_TRANSFORM_RANK };
enum { PRC_LEVEL_WITHIN, PRC_LEVEL_BETWEEN };
/* Beside those: no subject has two rows in a group. */
enum { PRC_LEVEL_ROWS = -1 };

typedef struct prc_table_options {
#define PRC_OPTION(field, name, kind, ...) PRC_FIELD_##kind field;
#include "table/options.def"
#undef PRC_OPTION
} prc_table_options;

#endif
