/* The state of a wide table's likelihood, which its steps for columns and for pairs share. */
#ifndef PRC_PSEUDO_H
#define PRC_PSEUDO_H

#include "sampler/likelihood.h"

/* A predictor in a regression: its product with the errors times K_jj, and with itself. */
typedef struct prc_predictor {
    double pull, squares;
} prc_predictor;

/* What the columns of a lane share. */
typedef struct prc_regressions {
    prc_lane *lane;
    const double *rates;
    prc_predictor *predictors; /* for each slot */
    double *power;             /* of each regression */
    double *weight;            /* that over K_jj */
} prc_regressions;

/* Follows a step in the entry at place k of variable j's row. */
static inline void prc_pulls_follow(const prc_regressions *all, int j, size_t k, double step)
{
    const prc_group *data = &all->lane->data;
    const size_t first = data->layout.first[j], count = data->layout.first[j + 1] - first;
    const float *products = prc_group_square(data, j) + k * count;
    prc_predictor *own = all->predictors + first;
    for (size_t l = 0; l < count; l++) {
        own[l].pull += step * products[l];
    }
}

/* Finds the pulls afresh, of all entries but the diagonal. */
static inline void prc_pulls_find(const prc_regressions *all, const prc_row *row)
{
    const double *entries = all->lane->precision + row->first;
    for (int k = 0; k < row->count; k++) {
        all->predictors[row->first + k].pull = 0;
    }
    for (int k = 1; k < row->count; k++) {
        if (entries[k] != 0) {
            prc_pulls_follow(all, row->j, (size_t)k, entries[k]);
        }
    }
}

static inline void prc_diagonal_set(const prc_regressions *all, const prc_row *row, double value)
{
    all->lane->precision[row->first] = value;
    all->weight[row->j] = all->power[row->j] / value;
    prc_pulls_follow(all, row->j, 0, value);
}

/* The likelihood's `pairs`. */
void prc_pseudo_pairs(const prc_conditional *column, const prc_pair_prior *prior,
                      prc_random *random);

#endif
