/* How partial correlations change along a moderator, in one deal of the rows to its values.
 *
 * Subjects trade places, and their rows go to the places' rows in random order. So a moderator that
 * is the subject's moves between subjects, and one that is the visit's within them too. */
#ifndef PRC_TREND_H
#define PRC_TREND_H

#include "compare/local.h"

/* Writes the moderator's mean ranks, with mean 0 and variance 1, and its rows from the least up.
 * `order` has room for twice the rows. */
void prc_trend_score(int rows, const double *moderator, int *order, double *scores);

typedef struct prc_trend {
    const prc_dealer *dealer;
    const prc_local *local;
    const double *scores; /* of each place */
    prc_deal deal;
    int *places, *seats; /* of each dealt row; those of one subject */
    double *powers;      /* of the dealt scores, from 0 up, orthonormal */
    double *roots, *line, *errors, *own, *z, *correlations, *square;
} prc_trend;

prc_trend prc_trend_new(prc_pool *pool, const prc_dealer *dealer, const prc_local *local,
                        const double *scores);

/* Writes the slope of Fisher's z on the scores, for each of the local pairs. With no `random`, that
 * in the real table. In independent normal rows its variance is 1 over their number. */
void prc_trend_measure(prc_trend *trend, prc_random *random, double *slopes);

#endif
