/* The pairs whose draws a posterior keeps: all, or among many those with the most evidence. */
#ifndef PRC_TRACED_H
#define PRC_TRACED_H

#include "sampler/posterior.h"

typedef struct prc_traced {
    int count;
    const int *pairs; /* their places in the posterior, in rising order */
} prc_traced;

static inline prc_traced prc_traced_pairs(const prc_posterior *posterior)
{
    return (prc_traced){posterior->tallies[0]->watched, posterior->tallies[0]->pairs};
}

/* Their partial correlations in one of the kept draws. */
static inline const float *prc_traced_draw(const prc_posterior *posterior, int draw)
{
    const prc_tally *tally = posterior->tallies[draw / posterior->kept];
    return (const float *)tally->pcors.rows + (size_t)(draw % posterior->kept) * tally->watched;
}

/* Which of `kept` draws is number k of `count` that are spread evenly over them. */
static inline int prc_thinned_draw(int k, int count, int kept)
{
    return (int)((int64_t)k * kept / count);
}

#endif
