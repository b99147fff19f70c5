#include "partition/independence.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

/* A one-sided 95% limit. The strongest true correlation is one particular pair's, so the largest of
 * the pairs' limits covers it without any correction for their number (Berger 1982). */
#define STANDARD_ERRORS 1.645
/* Below Cohen's (1988) medium correlation, a link is weak whatever holds the blocks together. */
#define WEAK_CORRELATION 0.3

static double strongest_between(const prc_pairs *pairs, const int *block)
{
    double strongest = 0;
    for (int i = 0; i < pairs->p; i++) {
        for (int j = 0; j < i; j++) {
            double size = fabs(pairs->correlation[i * pairs->p + j]);
            strongest = block[i] != block[j] && size > strongest ? size : strongest;
        }
    }
    return strongest;
}

/* The median link of a spanning tree of each block, in which a variable is tied to the closest one
 * before it. 0 if all are single. */
static double typical_within(const prc_pairs *pairs, const int *block)
{
    double *links = pairs->work;
    size_t count = 0;
    for (int place = 1; place < pairs->p; place++) {
        int i = pairs->order[place];
        double strongest = 0;
        for (int before = 0; before < place; before++) {
            int j = pairs->order[before];
            double size = fabs(pairs->correlation[i * pairs->p + j]);
            strongest = block[i] == block[j] && size > strongest ? size : strongest;
        }
        links[count] = strongest;
        count += strongest > 0;
    }
    return count > 0 ? gsl_stats_median(links, 1, count) : 0;
}

prc_independence prc_independence_of(const prc_choice *choice)
{
    const prc_pairs *pairs = &choice->pairs;
    double margin = pairs->n > 2 ? STANDARD_ERRORS / sqrt(pairs->n - 2) : INFINITY;
    double missed = tanh(prc_fisher(strongest_between(pairs, choice->block)) + margin);
    return (prc_independence){
        missed, missed < fmax(WEAK_CORRELATION, typical_within(pairs, choice->block))};
}
