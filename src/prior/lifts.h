/* How far each feature of a pair raises its prior odds of being an edge.
 *
 * A pair's pull is the exponential of its features' amounts. Its lift is that over the geometric
 * mean of its two ends' mean pulls, and a graph's weight is multiplied by the lifts of its edges.
 * So the features say where a variable's edges go, and the law of degrees still says how many they
 * are. One mean for all pairs would count a dense set twice, and starve the variables outside it.
 */
#ifndef PRC_LIFTS_H
#define PRC_LIFTS_H

#include "observe/known.h"
#include "sampler/sparse.h"

/* A view of a chain's state. Where nothing is known, `of_slot` is NULL. */
typedef struct prc_lifts {
    const prc_layout *layout;
    int *class_count;
    prc_classes *classes;
    double *amounts;   /* of each feature */
    double *partners;  /* of each variable, in each class */
    double *scales;    /* of each variable */
    uint8_t *class_of; /* each slot */
    float *of_slot;
} prc_lifts;

/* To measure or start the state, give `known`. With NULL, the state is as it was started. */
prc_lifts prc_lifts_bind(const prc_layout *layout, const prc_known *known, prc_arena *arena);
/* Returns false without memory. */
bool prc_lifts_start(const prc_lifts *lifts, const prc_known *known);
/* Draws the amounts given the graph. Unless `sums` is NULL, adds to it each map's amount and the
 * square of that. */
void prc_lifts_update(const prc_lifts *lifts, const prc_labelling *graph, prc_random *random,
                      double (*sums)[2]);

#endif
