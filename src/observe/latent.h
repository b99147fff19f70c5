/* The Gibbs steps between the observed table and its Gaussian residuals. */
#ifndef PRC_LATENT_H
#define PRC_LATENT_H

#include "base/random.h"
#include "base/sparse_matrix.h"
#include "observe/group.h"

/* What a step works with. */
typedef struct prc_observation {
    prc_group *group;
    const prc_sparse_matrix *precision;
    prc_random *random;
    double *work;    /* of prc_latent_work_size */
    bool indefinite; /* the matrix is only a set of regressions */
    bool cells_only; /* all else stays as it is */
} prc_observation;

/* One way in which rows are observed. Its step leaves the posterior as it is, and keeps the
 * residuals current. It costs O(rows) for each entry of the precision matrix that is not zero. */
typedef struct prc_observer {
    bool (*applies)(const prc_latent *latent);
    void (*draw)(const prc_observation *observation);
} prc_observer;

extern const prc_observer prc_cells_observer, prc_predictors_observer, prc_totals_observer,
    prc_tails_observer, prc_counts_observer, prc_panel_observer;

/* Whether any but the predictors' applies. Those alone are removed exactly, at the start, unless
 * the rows have survey weights. */
bool prc_latent_needed(const prc_latent *latent);

/* Whether a group's rows can be drawn afresh. A wide one holds residuals even if they cannot. */
static inline bool prc_latent_can_be_drawn(const prc_group *group)
{
    return prc_group_is_wide(group) ? group->latent.cells.count > 0 : prc_group_has_latent(group);
}

/* Whether a chain does so. Scores are held. */
static inline bool prc_latent_is_drawn(const prc_group *group)
{
    return prc_latent_can_be_drawn(group) && !group->signal;
}

/* A wide group with nothing to draw is never written, and a chain needs only its products. */
static inline bool prc_group_is_fixed(const prc_group *group)
{
    return prc_group_is_wide(group) && !prc_latent_is_drawn(group);
}

/* In doubles. */
size_t prc_latent_work_size(const prc_group *group);

/* About how many cells are drawn for each sweep. */
double prc_latent_cells(const prc_group *group);

/* Takes every step that applies, and brings the group's scatter up to date. */
void prc_latent_draw(const prc_observation *observation);

/* The sweeps of K for each such draw, which keeps the draws from taking nearly all the time. */
int prc_latent_interval(const prc_group *group);

/* Turns the lower triangle of a matrix of the residuals' second moments, summed over `rows` rows,
 * into that of the observed variables. */
void prc_latent_marginalize(const prc_group *group, double rows, double *moments);

/* For the observers. */

/* The work array holds this many vectors, each as long as the rows or the variables. */
enum { PRC_LATENT_VECTORS = 4 };
double *prc_latent_vector(const prc_observation *observation, int index);

/* The normal prior of an effect, about zero. A flat one has no precision. */
typedef struct prc_effect_prior {
    double precision;
    const bool *applies; /* NULL, or for each variable: if false, its prior is flat */
} prc_effect_prior;

/* Draws how much each variable's effect of one predictor changes. `sums` are the predictor's
 * products with the residuals, and are spoilt; `squares` is that with itself. `effects` may be NULL
 * under a flat prior. */
void prc_draw_steps(const prc_observation *observation, double squares, prc_effect_prior prior,
                    const double *effects, double *sums, double *steps);

/* The same for a predictor with a value in each row, with the residuals and `effects` updated. */
void prc_draw_effects(const prc_observation *observation, const double *predictor,
                      prc_effect_prior prior, double *effects);

/* Some of one variable's cells. Their pulls are how far each lies above its conditional mean, times
 * K_jj and the row's root. */
typedef struct prc_cell_span {
    int j;
    size_t first, count;
    double *pulls; /* the first of the work array's vectors; the others are free */
} prc_cell_span;

/* Has `step` draw all cells, in spans whose rows stay in the cache from one variable to the next.
 */
void prc_cells_visit(const prc_observation *observation,
                     void (*step)(const prc_observation *, const prc_cell_span *));

/* Gives a variable with no known cell the variance 1 and, if `centred`, the mean 0, thresholds and
 * all. `ones` is as long as the rows. Returns the factor by which it was scaled. */
double prc_cells_standardize(prc_cells *cells, int j, bool centred, const double *ones);

/* The predictors' step for the means of several blocks of rows, and the doubles that it needs
 * beyond the work array's vectors. */
void prc_subjects_draw(const prc_observation *observation);
size_t prc_subjects_work_size(const prc_group *group);

/* An item is a variable with no known cell. */
static inline bool prc_is_item(const prc_group *group, int j)
{
    const prc_latent *latent = &group->latent;
    const prc_cells *cells = latent->panel.rows > 0 ? &latent->panel.cells : &latent->cells;
    return cells->count > 0 && cells->unitless[j];
}

#endif
