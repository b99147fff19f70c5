/* What the files of the verb `blocks` share. */
#ifndef PRC_BLOCKS_PARTS_H
#define PRC_BLOCKS_PARTS_H

#include "analysis/verbs.h"
#include "fiedler/mode.h"
#include "partition/choice.h"

#define PRC_BLOCKS_TOLERANCE 1e-9

/* Labels run from 0, largest first. */
typedef struct prc_blocks {
    prc_analysis *analysis;
    prc_mode_problem problem;                    /* of the pooled groups */
    const double *scatters[PRECISIO_MAX_GROUPS]; /* of each group, if there are several */
    prc_choice choice;
    bool asked; /* the number of parts is the user's */
    int count;
    int *part;    /* the best partition into `count` parts */
    prc_mode fit; /* the mode with those parts */
    double delta_star, delta;
    int reported_count;
    int *reported; /* the parts, or under --delta the components of the estimate */
} prc_blocks;

/* Adds the tables, summary figures, findings and columns of `nodes`, which must be there.
 * `precision` is the matrix whose spectrum to show.
 */
precisio_status prc_blocks_describe(prc_blocks *blocks, const double *precision);

/* Adds a table of the estimate against delta. */
precisio_status prc_blocks_add_path(const prc_blocks *blocks, const char *name);

/* One group's estimate. The matrices beside it are NaN where they have no value. */
typedef struct prc_block_estimate {
    double *precision;
    double *lower, *upper, *probability; /* of each edge */
} prc_block_estimate;

/* Fills one estimate for each group, and adds the diagnostics of any sampling. */
precisio_status prc_blocks_estimate(const prc_blocks *blocks, prc_block_estimate *estimates);

#endif
