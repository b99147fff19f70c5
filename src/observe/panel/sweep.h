/* The Gibbs steps of a panel: see docs/time.md. With A its lagged effects and d its departures, a
 * row that follows another has the news e = d - A d', where d' is the row before. */
#ifndef PRC_PANEL_SWEEP_H
#define PRC_PANEL_SWEEP_H

#include "base/random.h"
#include "observe/group.h"

enum { PRC_SWEEP_TABLES = 2, PRC_SWEEP_SQUARES = 3, PRC_SWEEP_VECTORS = 8 };

/* What the steps of one sweep share. Each keeps `news` current. */
typedef struct prc_sweep {
    prc_panel *panel;
    int p;
    prc_random *random;
    double *news;    /* column by column; in a row that starts a run, its departure */
    double *weights; /* of each row's news, and 0 in one that starts a run and past the last */
    double *subject_weights, *ones;
    const double *surveyed[PRC_PANEL_LEVELS]; /* NULL, or the survey weights of a level's rows */
    double *precisions[PRC_PANEL_LEVELS];
    double *carried, *twice; /* A'K and A'KA, for the news' precision K */
    /* Free for any step: as large as the panel, p by p, and as long as its rows or variables. */
    double *tables[PRC_SWEEP_TABLES], *squares[PRC_SWEEP_SQUARES], *vectors[PRC_SWEEP_VECTORS];
} prc_sweep;

/* Points a sweep's arrays into an arena. */
prc_sweep prc_sweep_bind(prc_panel *panel, int p, prc_arena *arena);
/* The doubles that this takes for a group's panel. */
size_t prc_panel_work_size(const prc_group *group);

/* Draws a level's precision matrix, and then its prior, given the `scatter` of `count` rows. That
 * may be none of the sweep's squares. */
void prc_wishart_draw(const prc_sweep *sweep, int level, const double *scatter, int count);

/* Writes `news`, `carried` and `twice` from the lagged effects as they are. */
void prc_lags_find_news(const prc_sweep *sweep);
void prc_lags_find_products(const prc_sweep *sweep);
void prc_lags_start(prc_lags *lags, int p);
/* Draws the lagged effects and their laws. */
void prc_lags_draw(const prc_sweep *sweep);

/* Sets what a row of a series is worth, for its network and for its lags. */
void prc_worth_measure(const prc_sweep *sweep);

/* Draws the subjects' means, their centre, and the covariates' effects. */
void prc_means_draw(const prc_sweep *sweep);

/* Draws the rows' totals and the cells that are not known. */
void prc_departures_draw(const prc_sweep *sweep);

#endif
