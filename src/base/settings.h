/* The options of every verb. Each stands once, in a file under options/, as
 *
 *     PRC_OPTION(field, name, kind, verbs, default, minimum, maximum, argument, help)
 *
 * An option with no default that is not given is -1 (integer, choice), NaN (number) or NULL. */
#ifndef PRC_SETTINGS_H
#define PRC_SETTINGS_H

#include <stdint.h>

#include "base/context.h"

typedef enum prc_verb {
    PRC_ANALYZE = 1 << 0,
    PRC_NETWORK = 1 << 1,
    PRC_BLOCKS = 1 << 2,
    PRC_COMPARE = 1 << 3,
    PRC_SAMPLE = 1 << 4,
    PRC_SOLVE = 1 << 5,
    PRC_SIMULATE = 1 << 6,
    PRC_TABLE_VERBS = PRC_ANALYZE | PRC_NETWORK | PRC_BLOCKS | PRC_COMPARE | PRC_SAMPLE,
    PRC_ALL_VERBS = PRC_TABLE_VERBS | PRC_SOLVE | PRC_SIMULATE
} prc_verb;

/* A choice is the index of its word, so an enum beside its user lists them in the same order. */
#define PRC_FIELD_FLAG bool
#define PRC_FIELD_INTEGER int64_t
#define PRC_FIELD_NUMBER double
#define PRC_FIELD_CHOICE int
#define PRC_FIELD_TEXT const char *
#define PRC_FIELD_TEXTS const precisio_value *
#define PRC_FIELD_NUMBERS const precisio_value *
#define PRC_FIELD_MATRIX const precisio_value *
#define PRC_FIELD_TABLE const precisio_value *
#define PRC_FIELD_DRAWS const precisio_value *
#define PRC_FIELD_NAMES const precisio_value *

typedef struct prc_settings {
    prc_verb verb;
#define PRC_OPTION(field, name, kind, ...) PRC_FIELD_##kind field;
#include "base/options/all.def"
#undef PRC_OPTION
} prc_settings;

/* The option at `index` among those of the verb, or NULL. */
const precisio_option *prc_option_at(prc_verb verb, size_t index);

/* Fills in the defaults, then checks and applies `options`, which may be NULL. Every setting is
 * also added to `record`. Both must outlive `settings`, which points into them. */
precisio_status prc_settings_read(prc_context *context, prc_verb verb,
                                  const precisio_value *options, precisio_value *record,
                                  prc_settings *settings);

#endif
