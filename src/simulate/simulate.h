/* Precision matrices with a known structure, and rows drawn from them. */
#ifndef PRC_SIMULATE_H
#define PRC_SIMULATE_H

#include "base/context.h"
#include "base/option_fields.h"
#include "base/random.h"

/* In the order of the choices of --model. */
typedef enum prc_family {
    PRC_FAMILY_AR1,
    PRC_FAMILY_AR2,
    PRC_FAMILY_BLOCK,
    PRC_FAMILY_STAR,
    PRC_FAMILY_CIRCLE,
    PRC_FAMILY_FULL,
    PRC_FAMILY_NOISE,
    PRC_FAMILY_RANDOM,
    PRC_FAMILY_CHAIN,
    PRC_FAMILY_BAND,
    PRC_FAMILY_GRID,
    PRC_FAMILY_HUB,
    PRC_FAMILY_TREE,
    PRC_FAMILY_FIEDLER,
    PRC_FAMILY_DENSE,
    PRC_FAMILY_FACTOR,
    PRC_FAMILY_MIXED
} prc_family;

/* One block on the diagonal of a precision matrix, which starts as the identity. */
typedef struct prc_design_block {
    double *precision; /* the block's first entry; only the lower triangle is written */
    int size, stride;
    double strength, degree; /* NaN for the model's own */
    prc_random *random;
    double *work; /* 2 size */
} prc_design_block;

/* Fills in the block that stands at `index` among the design's blocks. */
void prc_family_fill(prc_family model, int index, prc_design_block block);
/* The number of blocks that the model has among p variables, unless told otherwise. */
int prc_family_blocks(prc_family model, int p);
bool prc_family_has_strength(prc_family model);

/* What to simulate. */
typedef struct prc_recipe {
#define PRC_OPTION(field, name, kind, ...) PRC_FIELD_##kind field;
#include "simulate/options.def"
#undef PRC_OPTION
} prc_recipe;

typedef struct prc_design {
    int p, groups;
    double *precision; /* one matrix for each group */
} prc_design;

/* The design that a recipe describes. */
precisio_status prc_design_make(prc_context *context, prc_pool *pool, const prc_recipe *recipe,
                                prc_random *random, prc_design *design);

/* Draws n rows for each group into columns[j], one group after another, and refuses a design that
 * is not positive definite. */
precisio_status prc_design_draw(prc_context *context, const prc_design *design, int n,
                                prc_random *random, double *const *columns);

#endif
