/* What a result says beyond its edges: absent pairs, ranks and draws. docs/network.md describes
 * them. */
#ifndef PRC_STATISTICS_H
#define PRC_STATISTICS_H

#include "analysis/effects.h"
#include "analysis/verbs.h"

/* One for each group, or NULL where the graphs have none. */
static inline const prc_posterior *prc_analysis_posteriors(const prc_analysis *analysis)
{
    return prc_settings_want_mode(analysis->settings) ? NULL : analysis->fit.posteriors;
}

/* Adds `pairs`, with its counts and a finding. */
precisio_status prc_analysis_add_pairs(prc_analysis *analysis);

/* Keeps a few hundred draws of each group's network among the details. */
precisio_status prc_analysis_add_network_draws(prc_analysis *analysis);

/* Each variable's community under --communities: its label, and a number for that. */
typedef struct prc_communities {
    const char **labels;
    int *numbers;
} prc_communities;

precisio_status prc_communities_read(const prc_analysis *analysis, prc_pool *pool,
                                     prc_communities *communities);

/* A table of comparisons grows with the square of its members: 4,950 rows for this many. */
enum { PRC_MOST_RANKED = 100 };

/* Adds the rows of `more_central` and `larger_edges`, one group after another. */
typedef struct prc_standings {
    const prc_analysis *analysis;
    bool *named; /* by --rank */
    int group, count;
    int *members; /* the variables that are compared, first among p */
    double *keys; /* p */
    float *draws; /* of the members */
} prc_standings;

precisio_status prc_standings_new(const prc_analysis *analysis, prc_pool *pool,
                                  prc_standings *standings);
/* Chooses a group's variables, by their strengths, and starts their rows. */
void prc_standings_start(prc_standings *standings, int group, const prc_estimate *strengths);
/* Adds a column to those rows, from every variable's kept draws. */
void prc_standings_add_figure(const prc_standings *standings, const char *name,
                              const double *draws);
/* Compares that group's edges. `draws` is room for the kept draws of one. */
void prc_standings_add_edges(const prc_standings *standings, double *draws);

#endif
