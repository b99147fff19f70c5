/* A table after checking and transforming: what every method starts from. */
#ifndef PRC_DATASET_H
#define PRC_DATASET_H

#include "base/random.h"
#include "table/options.h"

/* The rows of a group that have latent cells, and what it takes to draw them. With X for all the
 * rows and Z for an orthonormal basis of the intercept and covariates, the scatter matrix is
 * X'X - C'C, where C = Z'X. */
typedef struct prc_latent {
    int rows, terms;
    size_t cells;
    bool relative;        /* each row is known only up to a shift along `direction` */
    double *x, *z;        /* rows by p, and rows by terms */
    double *coefficients; /* C, terms by p */
    size_t *first_cell;   /* row i has the cells from first_cell[i] to first_cell[i + 1] */
    int *column;          /* of each cell */
    double *limit;        /* a cell is below this; infinite when it is just missing */
    double *direction, *work;
} prc_latent;

/* One condition, in standardised units. */
typedef struct prc_group {
    int p;
    int rows;        /* before centring and covariates */
    double n;        /* the degrees of freedom that remain */
    double *scatter; /* X'X, p by p, with about n on the diagonal;
                      * with latent cells, that of their current values */
    double *scale;   /* for each variable, the data's units in one standardised unit */
    prc_latent latent;
} prc_group;

typedef struct prc_dataset {
    int p;
    const char **names;
    int group_count;     /* 1 without --group */
    const char **labels; /* of the groups; NULL without --group */
    prc_group *groups;
    struct prc_sample *samples; /* each group's prepared rows; NULL with --covariance */
    const bool *ranked;         /* which variables have normal scores */
    bool standardized;
    /* The rows before any group was treated by itself. Kept only for small tables in groups,
     * without covariates; else NULL. When `samples` is this, a shuffle does all the preparing. */
    struct prc_sample *raw;
} prc_dataset;

/* Applies the table options to a table or matrix, refuses what would mislead, and notes all that it
 * leaves out or changes. */
precisio_status prc_dataset_prepare(prc_context *context, prc_pool *pool,
                                    const precisio_value *input, const prc_table_options *options,
                                    prc_dataset *dataset);

/* Pools the prepared rows, deals them at random into groups of the same sizes, and prepares each
 * of those again. Fills one group for each of the dataset's. */
precisio_status prc_dataset_shuffle(prc_context *context, prc_pool *pool,
                                    const prc_dataset *dataset, prc_random *random,
                                    prc_group *groups);

/* All the prepared groups as one, so that their means and scales do not count as dependence. */
precisio_status prc_dataset_pool(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                                 prc_group *pooled);

/* Points the arrays that a sampler needs into an arena, by the sizes in the group alone. */
void prc_group_bind(prc_group *group, prc_arena *arena);
/* Copies those arrays into a bound group of the same sizes. */
void prc_group_copy(const prc_group *from, prc_group *to);

/* Whether the group has missing or censored cells or unknown row totals. */
bool prc_group_has_latent(const prc_group *group);
/* Draws them given the precision matrix and brings `scatter` up to date. `sweep` counts the calls
 * from 0. Its workspace is among the bound arrays. */
void prc_group_draw_latent(prc_group *group, const double *precision, int64_t sweep,
                           prc_random *random);

#endif
