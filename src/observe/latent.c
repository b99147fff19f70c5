#include "observe/latent.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "observe/panel/sweep.h"

/* Cells come last, since their step ends by restoring the scale of the variables that have none. So
 * does that of a panel, which takes the place of all but the rows' weights. */
static const prc_observer *const OBSERVERS[] = {&prc_predictors_observer, &prc_totals_observer,
                                                &prc_tails_observer,      &prc_counts_observer,
                                                &prc_cells_observer,      &prc_panel_observer};
enum { OBSERVER_COUNT = sizeof OBSERVERS / sizeof(prc_observer *) };

/* A draw costs about as much as a sweep when there are this many rows for each variable, and no
 * sweep is quicker than a draw of this many cells. */
static const double ROWS_PER_VARIABLE = 8, FREE_CELLS = 20000;

/* A chain forgets so many times more slowly, at most, for the draws that it skips. */
static const double MOST_WAIT = 4;

bool prc_latent_needed(const prc_latent *latent)
{
    bool needed = latent->weights != NULL;
    for (int k = 0; k < OBSERVER_COUNT; k++) {
        needed |= OBSERVERS[k] != &prc_predictors_observer && OBSERVERS[k]->applies(latent);
    }
    return needed;
}

static size_t vector_length(const prc_group *group)
{
    return (size_t)prc_padded(group->latent.rows > group->p ? group->latent.rows : group->p);
}

size_t prc_latent_work_size(const prc_group *group)
{
    return PRC_LATENT_VECTORS * vector_length(group) +
           (group->latent.panel.rows > 0 ? prc_panel_work_size(group)
                                         : prc_subjects_work_size(group) + (size_t)group->p);
}

double *prc_latent_vector(const prc_observation *observation, int index)
{
    return observation->work + index * vector_length(observation->group);
}

void prc_latent_draw(const prc_observation *observation)
{
    prc_group *group = observation->group;
    for (int k = 0; k < OBSERVER_COUNT; k++) {
        const bool cells =
            OBSERVERS[k] == &prc_cells_observer || OBSERVERS[k] == &prc_counts_observer;
        const bool replaced = group->latent.panel.rows > 0 && OBSERVERS[k] != &prc_tails_observer &&
                              OBSERVERS[k] != &prc_panel_observer;
        if (OBSERVERS[k]->applies(&group->latent) && !replaced &&
            (cells || !observation->cells_only)) {
            OBSERVERS[k]->draw(observation);
        }
    }
    prc_group_rescatter(group);
}

/* The more cells are drawn, the more the chain waits on them, and the less is saved by skipping. A
 * wide table must take all its products again. */
int prc_latent_interval(const prc_group *group)
{
    const prc_panel *panel = &group->latent.panel;
    if (panel->rows > 0) { /* the more rows a subject has, the less its means move */
        return panel->shown == PRC_OF_NEWS
                   ? 1
                   : (int)fmax(1, sqrt((double)panel->rows / group->rows) - 1);
    }
    const double cells = (double)group->latent.rows * group->p;
    const double cost = cells / fmax(ROWS_PER_VARIABLE * group->p * group->p, FREE_CELLS);
    const double known = cells / fmax((double)group->latent.cells.count, 1);
    return (int)fmax(1, prc_group_is_wide(group) ? fmin(sqrt(known), MOST_WAIT)
                                                 : fmin(cost, fmax(known, MOST_WAIT)));
}

double prc_latent_cells(const prc_group *group)
{
    const double rows = group->latent.panel.rows;
    return rows > 0 ? rows * group->p / prc_latent_interval(group)
                    : (double)group->latent.cells.count;
}

void prc_latent_marginalize(const prc_group *group, double rows, double *moments)
{
    const prc_latent *latent = &group->latent;
    if (prc_tails_observer.applies(latent)) {
        double spread = 0;
        for (int i = 0; i < latent->rows; i++) {
            spread += 1 / (latent->roots[i] * latent->roots[i] * latent->rows);
        }
        for (size_t e = 0; e < prc_square(group->p); e++) {
            moments[e] *= spread;
        }
    }
    if (group->hidden.held > 0) {
        dsyrk_("U", "N", &group->p, &group->hidden.held, &rows, group->hidden.loadings, &group->p,
               &(double){1}, moments, &group->p, 1, 1);
    }
}

/* Variable by variable, since a joint draw would need a factor of K. Such a pass diverges unless K
 * is definite. Its diagonal then stands in, which leaves the mean under a flat prior as it is. */
void prc_draw_steps(const prc_observation *observation, double squares, prc_effect_prior prior,
                    const double *effects, double *sums, double *steps)
{
    const prc_sparse_matrix *k = observation->precision;
    prc_random_normals(observation->random, (size_t)k->p, steps);
    for (int j = 0; j < k->p; j++) {
        const double precision = !prior.applies || prior.applies[j] ? prior.precision : 0;
        const double variance = 1 / (squares * k->diagonal[j] + precision);
        const double pull = (observation->indefinite ? k->diagonal[j] * sums[j]
                                                     : prc_sparse_matrix_dot(k, j, sums, 1)) -
                            (effects ? precision * effects[j] : 0);
        steps[j] = variance * pull + sqrt(variance) * steps[j];
        sums[j] -= squares * steps[j];
    }
}

void prc_draw_effects(const prc_observation *observation, const double *predictor,
                      prc_effect_prior prior, double *effects)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_group *group = observation->group;
    const size_t rows = (size_t)group->latent.rows;
    double *weighted = prc_latent_vector(observation, 0), *sums = prc_latent_vector(observation, 1);
    double *steps = prc_latent_vector(observation, 2);
    const double *weights = group->latent.weights;
    double squares = 0;
    for (size_t i = 0; i < rows; i++) {
        weighted[i] = predictor[i] * group->latent.roots[i] * (weights ? weights[i] : 1);
    }
    for (int j = 0; j < group->p; j++) {
        sums[j] = vector->dot(rows, weighted, prc_group_residuals(group, j));
    }
    for (size_t i = 0; weights && i < rows; i++) {
        weighted[i] /= weights[i];
        squares += weights[i] * weighted[i] * weighted[i];
    }
    prc_draw_steps(observation, weights ? squares : vector->dot(rows, weighted, weighted), prior,
                   effects, sums, steps);
    for (int j = 0; j < group->p; j++) {
        vector->axpy(rows, -steps[j], weighted, prc_group_residuals(group, j));
    }
    if (effects) {
        vector->axpy((size_t)group->p, 1, steps, effects);
    }
}
