/* Several tables of the same samples, as one sheet: see docs/knowledge.md. */
#ifndef PRC_LAYERS_H
#define PRC_LAYERS_H

#include "table/sheet.h"

/* Runs a step on each layer, as if it were the whole table; without layers, on the sheet. The step
 * may change the columns, and add compositions. */
precisio_status prc_sheet_each_layer(prc_sheet *sheet, precisio_status (*step)(prc_sheet *));
/* Puts a layer's name before the notes from `first` on, and before the message of a refusal. */
precisio_status prc_layer_tell(const prc_sheet *sheet, const char *name, size_t first,
                               precisio_status status);

/* The layers that have variables. Those that describe the samples are one more. */
typedef struct prc_layering {
    int count; /* 0 unless they are several */
    const char *names[PRC_MOST_TABLES + 1];
    const int *of_variable;
    const char *const *bare; /* each variable's name, without what marks its layer */
} prc_layering;

prc_layering prc_sheet_layering(const prc_sheet *sheet, prc_pool *pool);

#endif
