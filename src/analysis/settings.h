/* The options of every verb. Each stands once, in a .def file, as
 *
 *     PRC_OPTION(field, name, kind, verbs, default, minimum, maximum, argument, help)
 *
 * An option with no default that is not given is -1 (integer, choice), NaN (number) or NULL. */
#ifndef PRC_SETTINGS_H
#define PRC_SETTINGS_H

#include "simulate/simulate.h"
#include "table/options.h"

typedef enum prc_verb {
    PRC_ANALYZE = 1 << 0,
    PRC_NETWORK = 1 << 1,
    PRC_BLOCKS = 1 << 2,
    PRC_COMPARE = 1 << 3,
    PRC_SAMPLE = 1 << 4,
    PRC_SOLVE = 1 << 5,
    PRC_SIMULATE = 1 << 6,
    PRC_PREDICT = 1 << 7,
    PRC_PLAN = 1 << 8,
    PRC_INSPECT =
        1 << 9, /* it takes the options that all fits share, so any of their lines can be tried */
    PRC_STABILITY = 1 << 10,
    PRC_TABLE_VERBS = PRC_STABILITY | PRC_ANALYZE | PRC_NETWORK | PRC_BLOCKS | PRC_COMPARE |
                      PRC_SAMPLE | PRC_INSPECT,
    PRC_ALL_VERBS = PRC_TABLE_VERBS | PRC_SOLVE | PRC_SIMULATE | PRC_PREDICT | PRC_PLAN
} prc_verb;

typedef struct prc_settings {
    prc_verb verb;
    const precisio_value *given; /* the options as they came; may be NULL */
    prc_table_options table;
    prc_recipe recipe;
#define PRC_OPTION(field, name, kind, ...) PRC_FIELD_##kind field;
#include "analysis/options/all.def"
#undef PRC_OPTION
} prc_settings;

/* The option at `index` among those of the verb, or NULL. */
const precisio_option *prc_option_at(prc_verb verb, size_t index);

/* In the order of the choices of --method. */
typedef enum prc_method { PRC_METHOD_JOINT, PRC_METHOD_FUSED, PRC_METHOD_TIED } prc_method;

/* Whether the option was given; a flag counts only if it is on. */
bool prc_settings_given(const prc_settings *settings, const char *name);

/* Fills in the defaults, then checks and applies `options`, which may be NULL. Every setting is
 * also added to `record`. Both must outlive `settings`, which points into them. */
precisio_status prc_settings_read(prc_context *context, prc_verb verb,
                                  const precisio_value *options, precisio_value *record,
                                  prc_settings *settings);

#endif
