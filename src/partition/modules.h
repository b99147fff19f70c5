/* Modules: sets of variables that go together, as the scales of a questionnaire do, whether or not
 * they are independent. Modularity proposes them, and those that measure one thing are joined. It
 * costs one inverse for each group, and otherwise O(p^2). See "Modules" in docs/blocks.md. */
#ifndef PRC_MODULES_H
#define PRC_MODULES_H

#include "base/context.h"
#include "partition/scatters.h"

typedef struct prc_modules {
    int p, count;
    int *label;          /* from 0, largest module first */
    double *probability; /* that a variable belongs to its module, and not to another */
    double *ties;        /* p by p: the weights of the graph that was divided */
} prc_modules;

/* Groups share the modules, but no correlation or sign. `block` may be NULL; else it has labels
 * from 0 without gaps, and no module spans two of its blocks. */
precisio_status prc_modules_find(prc_context *context, prc_pool *pool, const prc_scatters *groups,
                                 const int *block, prc_modules *modules);

/* A balanced partition into any number of parts, by joining or dividing the modules that were found
 * in these blocks. O(p^2). */
precisio_status prc_modules_cut(prc_context *context, const prc_modules *modules, const int *block,
                                int count, int *label);

#endif
