/* The analysis of a table, run again on subsamples and set beside that of all its rows. */
#ifndef PRC_SUBSAMPLES_H
#define PRC_SUBSAMPLES_H

#include "analysis/verbs.h"

/* Subsample k has the size k % PRC_SIZES. What is compared is the edges, and then each centrality.
 */
enum { PRC_SIZES = 10, PRC_COMPARED = 5 };
extern const char *const PRC_COMPARED_NAMES[PRC_COMPARED];

/* The share of the cases that a size lacks: those of Epskamp, Borsboom and Fried (2018). */
static inline double prc_size_dropped(int size)
{
    return 0.05 + 0.7 * size / (PRC_SIZES - 1);
}

typedef struct prc_subsamples {
    /* For each subsample, group and thing compared. It is NaN if the whole table's figures are all
     * equal, and else 0 if the subsample's are, or if it could not be analysed. */
    double *correlations;
    /* For each group and pair of the posterior: the subsamples in which it is an edge, unless with
     * the other sign than in the whole table. */
    double *counts;
    double failed;
} prc_subsamples;

/* The analysis must have its graphs and `nodes`. The outcome depends on no thread or executor. */
precisio_status prc_subsamples_run(const prc_analysis *analysis, prc_subsamples *subsamples);

/* Whether a job is one of those that a host's executor gets from that call; and running it. */
bool prc_subsamples_own(const void *job, size_t size);
precisio_status prc_subsamples_resume(prc_context *context, void *job);

#endif
