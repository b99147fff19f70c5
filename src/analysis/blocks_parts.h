/* What the files of the verbs `blocks` and `analyze` share. */
#ifndef PRC_BLOCKS_PARTS_H
#define PRC_BLOCKS_PARTS_H

#include "analysis/verbs.h"
#include "fiedler/mode.h"
#include "partition/choice.h"

#define PRC_BLOCKS_TOLERANCE 1e-9

/* Labels run from 0, largest first. */
typedef struct prc_blocks {
    prc_analysis *analysis;
    prc_mode_problem problem; /* of the pooled groups */
    prc_choice *choice;       /* the analysis's */
    bool asked;               /* the number of parts is the user's */
    int count;
    int *part;    /* the best partition into `count` parts */
    prc_mode fit; /* the mode with those parts */
    double delta_star, delta;
    int reported_count;
    int *reported; /* the parts, or under --delta the components of the estimate */
} prc_blocks;

/* Refuses options that do not fit the dataset. Call it before any long step. */
precisio_status prc_blocks_check(const prc_analysis *analysis);

/* Finds the analysis's structure, and fits the partition that is to be reported. */
precisio_status prc_blocks_choose(prc_blocks *blocks);

/* Adds the tables, summary figures, findings and columns of `nodes`, which must be there.
 * `precision` is the matrix whose spectrum to show.
 */
precisio_status prc_blocks_describe(prc_blocks *blocks, const double *precision);

/* Adds a table of the estimate against delta. */
precisio_status prc_blocks_add_path(const prc_blocks *blocks, const char *name);

/* Writes each group's estimate, adds them to the result, and where the Fiedler mode's graph is
 * wanted makes it the fit's. */
precisio_status prc_blocks_estimate(const prc_blocks *blocks, const double **estimates);

#endif
