/* A Markov chain on one precision matrix for each group. It is one block of memory with all that it
 * needs, so it can run on a thread or be sent away as a precisio_job. */
#ifndef PRC_CHAIN_H
#define PRC_CHAIN_H

#include "base/context.h"
#include "observe/group.h"
#include "sampler/background.h"
#include "sampler/column.h"
#include "sampler/misfit.h"
#include "sampler/partners.h"
#include "sampler/tally.h"

/* The priors, by which a job finds its model again. */
typedef enum prc_model_id {
    PRC_MODEL_MIXTURE,
    PRC_MODEL_HORSESHOE,
    PRC_MODEL_ADAPTIVE,
    PRC_MODEL_LASSO,
    PRC_MODEL_SPIKE_SLAB,
    PRC_MODEL_FIEDLER
} prc_model_id;

/* One group's part of a chain. */
typedef struct prc_lane {
    prc_group data;    /* what is latent in it is drawn between sweeps */
    bool borrows;      /* the arrays of its data, from the target: so it cannot be sent away */
    double *precision; /* K, in the slots of the layout */
    prc_background background;
    double freedom;        /* of the misfit */
    double *scatter;       /* that the sweeps see: the data's, unless there is misfit */
    prc_partner *partners; /* PRC_PARTNERS for each variable */
    prc_tally tally;
} prc_lane;

typedef struct prc_chain {
    size_t size; /* of the whole block */
    prc_model_id model;
    int p, groups;
    prc_layout layout;  /* of its matrices, and of its lanes' data */
    int index;          /* among the chains of its run */
    int64_t sweep;      /* sweeps done */
    int64_t warmup;     /* a model may adapt while sweep < warmup */
    int64_t stop;       /* prc_chains_run goes on until this sweep */
    bool tallied;       /* without tallies, only the model's state remembers anything */
    bool measured;      /* its program has a statistic */
    bool indefinite;    /* its matrices need have no inverse */
    int64_t tally_from; /* the first sweep that is tallied */
    size_t state_size;
    prc_random random;
    prc_lane *lanes;
    void *state; /* the model's own, zero at first; it may move, so it holds no pointer */
} prc_chain;

/* Memory that lasts for one stretch of sweeps, and starts as zeros. */
typedef struct prc_workspace {
    prc_column *columns;         /* one for each group */
    double *scratch;             /* p by p, free for any use within a sweep */
    prc_sparse_matrix sparse;    /* a lane's matrix, for its observers and its statistic */
    double *observing, *moments; /* for latent data: the observers' workspace, and p by p */
    double *observed, *network;  /* with misfit, p by p */
    prc_misfit misfit;           /* its matrices alone */
    void *own;                   /* of the model's `work_size` */
    bool stale;          /* the columns must be loaded: at the start, and regularly against drift */
    bool tallying;       /* this sweep counts in the lanes' tallies */
    double fraction;     /* of the stretch that is done, for prc_progress within a long sweep */
    double column_share; /* what a column adds to that */
} prc_workspace;

typedef struct prc_model {
    prc_model_id id;
    bool sparse;        /* most entries of a draw are zero */
    bool tallies_signs; /* it adds to `positive` and `negative`; else the signs drawn are counted */
    /* Of the chain, the first sees only `p`, `groups` and the sizes in `layout`. */
    size_t (*state_size)(const prc_chain *chain, const void *parameters);
    size_t (*work_size)(const prc_chain *chain);
    /* Sets up the state, and may replace the lanes' starting matrices: dense ridge estimates, but
     * diagonal ones in the even chains of a model that is not sparse. `parameters` is whatever the
     * model needs. */
    precisio_status (*start)(prc_context *context, prc_chain *chain, const void *parameters);
    /* Updates every lane's precision matrix. */
    precisio_status (*sweep)(prc_context *context, prc_chain *chain, prc_workspace *work);
    /* Writes the inverse of a lane's matrix after a sweep. NULL if the lane's column holds it. */
    void (*covariance)(prc_chain *chain, prc_workspace *work, int group, double *covariance);
} prc_model;

/* The code that a chain runs. A chain that has moved is given it again. */
typedef struct prc_program {
    const prc_model *model;
    const prc_statistic *statistic; /* may be NULL */
} prc_program;

/* What to sample. */
typedef struct prc_target {
    prc_program program;
    const void *parameters; /* of the model */
    int group_count;        /* more than one needs a model of several groups */
    const prc_group *groups;
    uint64_t seed;
} prc_target;

/* A started chain, with no tallies if `plan` is NULL. Set `stop` before running it. */
precisio_status prc_chain_new(prc_context *context, prc_pool *pool, const prc_target *target,
                              const prc_tally_plan *plan, int index, int64_t warmup,
                              prc_chain **chain);

/* Puts a chain back at its starting point. It keeps its tallies, its count of sweeps and its
 * stream. */
precisio_status prc_chain_start(prc_context *context, const prc_target *target, prc_chain *chain);

/* Runs each chain to its `stop`, on threads or through the host's `execute`, as the part of the
 * current stage between `from` and `to`. Adds its time to the context's `sampling_seconds`. */
precisio_status prc_chains_run(prc_context *context, const prc_program *program, int count,
                               prc_chain *const *chains, double from, double to);

/* Runs a chain whose block has been moved, on this thread. */
precisio_status prc_chain_resume(prc_context *context, const prc_program *program,
                                 prc_chain *chain);

/* For a sweep to call first: loads each lane's matrix into its column if the columns are stale. */
precisio_status prc_chain_refresh(prc_context *context, prc_chain *chain, prc_workspace *work);

/* Adds the sign probabilities of a column's entries to the lane's tally, if this sweep counts. */
void prc_chain_tally_signs(prc_lane *lane, const prc_workspace *work, const prc_row *row,
                           const double *positive, const double *negative);

/* For a sweep to call after each column: at large p, checks for an interrupt. */
precisio_status prc_chain_heed(prc_context *context, const prc_workspace *work, int j);

#endif
