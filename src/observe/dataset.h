/* A table after checking and transforming: what every method starts from. */
#ifndef PRC_DATASET_H
#define PRC_DATASET_H

#include "observe/hidden.h"
#include "observe/known.h"
#include "observe/labels.h"
#include "observe/rows.h"
#include "table/options.h"

/* How a variable was modelled. */
typedef enum prc_margin {
    PRC_MARGIN_CONTINUOUS,
    PRC_MARGIN_CENSORED,
    PRC_MARGIN_BINARY,
    PRC_MARGIN_ORDINAL,
    PRC_MARGIN_COUNT,
    PRC_MARGIN_RELATIVE,
    PRC_MARGIN_NOMINAL
} prc_margin;

/* An unordered category. Its variable holds one of its contrasts, and the others are covariates. */
typedef struct prc_nominal {
    int variable, count;
    const char **labels; /* of its categories */
    int *of_row;         /* for each row of the table, or -1 */
} prc_nominal;

typedef struct prc_dataset {
    int p;
    const char **names;
    int group_count;     /* 1 without --group */
    const char **labels; /* of the groups; NULL without --group */
    prc_group *groups;
    int table_rows, table_sizes[PRECISIO_MAX_GROUPS]; /* that were used, in all and in each group */
    prc_known known;
    /* The rest is NULL or 0 for a covariance matrix. */
    prc_rows *rows; /* of each group; its group keeps their residuals, latent or not */
    prc_margin *margins;
    bool *ranked;             /* which variables have normal scores */
    size_t missed, breaks;    /* of a series, as the sheet has them */
    size_t missing, censored; /* cells */
    int nominal_count;
    prc_nominal *nominals;
    int subjects;
    int level;
    bool series;
    bool wide;                 /* its groups list candidate pairs */
    prc_row_labels row_labels; /* where hidden factors may be listed */
    /* Where groups are tested: all their rows' residuals, column by column, as one group. */
    double *pooled;
    double *moderator; /* NULL, or its value in each row */
} prc_dataset;

/* In the order of the choices of --tails. */
typedef enum prc_tails { PRC_TAILS_AUTO, PRC_TAILS_NORMAL, PRC_TAILS_HEAVY } prc_tails;

struct prc_sheet;

/* How large a job is. A covariance matrix has no cells. */
typedef struct prc_extent {
    int p, groups;
    bool wide, counted;
    size_t cells, latent_cells;
} prc_extent;

/* The share of the cases that is left out at random, if any. */
typedef struct prc_thinning {
    double dropped;
    uint64_t seed;
} prc_thinning;

/* What may stand between the table and the network, beyond what its cells say. */
typedef struct prc_observing {
    int hidden; /* factors */
    prc_tails tails;
    const precisio_value *maps; /* NULL, or the known networks */
    prc_thinning thinning;
    /* NULL, or called before any long step, to refuse a job that is too large. */
    precisio_status (*admit)(void *user, const prc_extent *extent);
    /* NULL, or called once the dataset is ready, while the table's own cells are still there. */
    precisio_status (*inspect)(void *user, const struct prc_sheet *sheet,
                               const prc_dataset *dataset);
    void *user;
    /* NULL, or the record that gets `columns` and `rows`, and the table that gets any doubt. */
    precisio_value *description, *doubts;
    bool only_reads;       /* no fit follows */
    bool exact;            /* however wide the table, keep all its pairs */
    bool held;             /* the prior draws no hidden factors */
    bool compared, tested; /* the groups will be, and by shuffling */
} prc_observing;

/* Whether a table of this size is fitted as docs/wide.md says, unless it must be exact. */
bool prc_is_wide(double p, double rows, int groups);

/* Applies the options to a table or matrix, refuses what would mislead, and notes all that it
 * leaves out or changes. */
precisio_status prc_dataset_prepare(prc_context *context, prc_pool *pool,
                                    const precisio_value *input, const prc_table_options *options,
                                    const prc_observing *observing, prc_dataset *dataset);

#endif
