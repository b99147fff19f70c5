/* One condition's data, as a sampler sees them. docs/models.md gives the model.
 *
 * Under every table lies one of Gaussian residuals, whose precision matrix gives the network. What
 * stands between the two (means, covariates, row totals, row weights, and cells
 * known only to lie in an interval) is drawn in turn with it. A kernel sees only the scatter. */
#ifndef PRC_GROUP_H
#define PRC_GROUP_H

#include <stdint.h>

#include "base/layout.h"
#include "base/memory.h"

/* Each variable has a table of the intervals in which its cells may lie. A cell's level is its
 * place in that table. */
enum { PRC_KNOWN, PRC_MISSING, PRC_LEVELS = 32 };

/* A Poisson count has no interval, and its level is PRC_COUNTED more than itself. Chance moves the
 * logarithm of one above the largest by under 0.07, so those are known. */
enum { PRC_COUNTED = PRC_LEVELS, PRC_LARGEST_COUNTED = 200 };

typedef struct prc_interval {
    double lower, upper;
} prc_interval;

/* The cells that are not known, variable by variable. */
typedef struct prc_cells {
    size_t count, counted; /* all, and those that are counts */
    size_t *first;         /* variable j has the cells from first[j] to first[j + 1] */
    int *row;
    uint8_t *level;
    double *value;           /* as last drawn: the residual with all effects added */
    prc_interval *intervals; /* PRC_LEVELS for each variable */
    bool *unitless;          /* for each variable: nothing observed gives it a scale */
} prc_cells;

/* What the rows' means depend on. */
typedef struct prc_predictors {
    int blocks; /* sets of rows with a mean of their own: one, one for each subject, or none */
    int *block; /* of each row */
    int terms;
    double *basis; /* orthonormal columns that span the covariates, with the blocks' means out */
} prc_predictors;

/* Returns the number of blocks that have a value. */
int prc_center_blocks(const prc_predictors *predictors, int count, double *x);

/* Each row is known only up to a shift along each direction: the total of a composition. */
typedef struct prc_totals {
    int count;
    double *directions; /* p for each */
} prc_totals;

enum { PRC_MOST_HIDDEN = 50 };

/* What stands between the network and the residuals' precision. Hidden factors are either drawn
 * with the network, or were taken out of the residuals and are held. */
typedef struct prc_hidden {
    int drawn, held;
    bool misfit;
    double nuisance; /* from 0, where what factors explain is part of the network, to 1 */
    /* For each factor that is held: p, rows, and the share of its variance that is beyond noise. */
    double *loadings, *scores, *told;
} prc_hidden;

/* The parts of a lagged effect's prior: zero, a slab on each side, and a wide one. */
enum { PRC_LAG_ZERO, PRC_LAG_NEGATIVE, PRC_LAG_POSITIVE, PRC_LAG_WIDE, PRC_LAG_PARTS };

typedef struct prc_lag_law {
    double weights[PRC_LAG_PARTS], log_size;
} prc_lag_law;

/* Entry i p + j of each matrix is for the effect of j on the next row's i. */
typedef struct prc_lags {
    double *effects;
    double *chances;     /* that each is not zero, given all else; negative where it would be */
    double *units;       /* of the prior: a first estimate of each variable's spread */
    double *spreads;     /* as they are now */
    double worth;        /* of a row, for these */
    prc_lag_law laws[2]; /* of the effects on other variables, and on the same */
} prc_lags;

/* The prior of a precision matrix that is no network: Wishart about a diagonal one. */
typedef struct prc_wishart {
    double *variances, log_excess; /* of the degrees of freedom, beyond p + 1 */
} prc_wishart;

typedef struct prc_effects {
    int terms;
    double *basis, *slopes; /* for each term: an orthonormal column, and p */
} prc_effects;

/* The levels at which a panel varies: in a row that starts a run, in what is new in one that
 * follows another, and in the subjects' means. */
enum { PRC_OF_FIRSTS, PRC_OF_NEWS, PRC_OF_MEANS, PRC_PANEL_LEVELS };

/* The table under a group whose rows are one of those levels. docs/time.md gives the model. Each
 * variable has a variance of 1 over the whole of it. */
typedef struct prc_panel {
    int rows;     /* with the missed prompts; 0 if there is no panel */
    int news;     /* of those, the ones that follow another */
    int subjects; /* with a mean each; 1 for a common mean, and 0 for none */
    int shown;    /* the level whose precision matrix is the group's */
    double worth; /* of a row of a series, in independent rows */
    int *subject;
    bool *follows;
    double *departures; /* of each row from its subject's mean, column by column */
    double *means;      /* of each subject about their centre, likewise */
    double *units;      /* for each variable, the size of the group's unit */
    prc_cells cells;
    prc_totals totals;
    prc_effects within, between; /* of the covariates on the rows, and on the means */
    prc_lags lags;
    prc_wishart priors[PRC_PANEL_LEVELS];
} prc_panel;

typedef struct prc_latent {
    int rows;          /* 0 if there is nothing to draw */
    double *residuals; /* column by column, each times its row's root */
    double *roots;     /* of the rows' weights */
    double tails;      /* the degrees of freedom of those weights; 0 if all are 1 */
    /* NULL, or survey weights, which add up to `n`. They count in all that rows share, such as the
     * scatter and the means, and not in what is drawn for one row or subject. */
    double *weights;
    prc_cells cells;
    prc_predictors predictors;
    prc_totals totals;
    prc_panel panel; /* if there is one, the last three only describe the rows */
} prc_latent;

/* For each row of a wide table's layout, the products among its variables, as a square. Their
 * diagonals are larger by the ridge, which outweighs the rounding. */
typedef struct prc_products {
    size_t count, *first;
    float *values;
} prc_products;
#define PRC_PRODUCTS_RIDGE 1e-6

/* In standardised units. */
typedef struct prc_group {
    int p;
    int rows;
    double freedom;  /* the rows that remain after means and covariates */
    double n;        /* the rows behind `scatter`: all of them where the means are drawn */
    double *scatter; /* X'X of the residuals as they are now, p by p */
    double *scale;   /* for each variable, the data's units in one standardised unit */
    bool *unseen;    /* NULL, or for each slot: too few rows observe the pair together */
    prc_latent latent;
    prc_hidden hidden;
    /* A wide group lists its candidate pairs, and has their products in place of a scatter matrix.
     * Any other may leave the rest zero. */
    prc_layout layout;
    prc_products products;
    double *signal; /* NULL unless the residuals are scores: its share of each one's variance */
} prc_group;

/* Points the group's arrays into an arena, by its sizes alone, and fills them from `source` unless
 * that is NULL. */
void prc_group_bind(prc_group *group, const prc_group *source, prc_arena *arena);

/* With arrays of its own, unless the pool fails; but without a wide group's products. */
void prc_group_copy(prc_pool *pool, prc_group source, prc_group *group);

static inline bool prc_group_has_latent(const prc_group *group)
{
    return group->latent.rows > 0;
}

/* Whether its rows are what is new in a series, whose lagged effects are drawn too. */
static inline bool prc_group_has_lags(const prc_group *group)
{
    return group->latent.panel.rows > 0 && group->latent.panel.shown == PRC_OF_NEWS;
}

/* What the residuals' plain sums of squares are over. */
static inline double prc_group_plain_rows(const prc_group *group)
{
    return group->latent.weights || prc_group_has_lags(group) ? group->rows : group->n;
}

/* Whether the observed variables' scatter is other than the group's own. */
static inline bool prc_scatter_varies(const prc_group *group)
{
    return prc_group_has_latent(group) || group->hidden.held > 0;
}

static inline bool prc_group_is_wide(const prc_group *group)
{
    return group->layout.listed > 0;
}

static inline prc_layout prc_group_layout(const prc_group *group)
{
    return prc_group_is_wide(group) ? group->layout : (prc_layout){.p = group->p};
}

static inline bool prc_group_sees(const prc_group *group, int i, int j)
{
    if (!group->unseen) {
        return true;
    }
    const prc_layout layout = prc_group_layout(group);
    const prc_row row = prc_layout_row(&layout, i);
    const int k = prc_row_find(&row, j);
    return k < 0 || !group->unseen[row.first + k];
}

/* Brings the scatter matrix or the products up to date with the residuals. */
void prc_group_rescatter(prc_group *group);
/* The same for one row's products. */
void prc_group_multiply(const prc_group *group, const prc_row *row);
/* The scatter's diagonal element j. */
double prc_group_squares(const prc_group *group, int j);
/* The products of a row's variable k with all of its variables. */
void prc_group_products(const prc_group *group, const prc_row *row, int k, double *products);

static inline float *prc_group_square(const prc_group *group, int j)
{
    return group->products.values + group->products.first[j];
}

static inline double *prc_group_residuals(const prc_group *group, int j)
{
    return group->latent.residuals + (size_t)j * (size_t)group->rows;
}

#endif
