/* How a table is to be read. */
#ifndef PRC_TABLE_OPTIONS_H
#define PRC_TABLE_OPTIONS_H

#include "base/context.h"
#include "base/option_fields.h"

typedef struct prc_table_options {
#define PRC_OPTION(field, name, kind, ...) PRC_FIELD_##kind field;
#include "table/options.def"
#undef PRC_OPTION
} prc_table_options;

#endif
