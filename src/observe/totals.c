/* Relative data: each row's total in each composition is unknown, under a flat prior on its log. */
#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "observe/latent.h"

static bool applies(const prc_latent *latent)
{
    return latent->totals.count > 0;
}

/* Draws each row's place along a direction. */
static void draw_total(const prc_observation *observation, const double *direction)
{
    /* The start's precision matrix is only a set of regressions, and need not be definite. */
    const double least_share = 1e-6;
    const prc_vector_kernels *vector = prc_vector();
    const prc_group *group = observation->group;
    const prc_sparse_matrix *k = observation->precision;
    const size_t rows = (size_t)group->latent.rows;
    double *pulls = prc_latent_vector(observation, 0), *steps = prc_latent_vector(observation, 1);
    double stiffness = 0, diagonal = 0;
    memset(pulls, 0, rows * sizeof *pulls);
    for (int j = 0; j < group->p; j++) {
        const double weight = prc_sparse_matrix_dot(k, j, direction, 1);
        vector->axpy(rows, weight, prc_group_residuals(group, j), pulls);
        stiffness += weight * direction[j];
        diagonal += k->diagonal[j] * direction[j] * direction[j];
    }
    if (!(stiffness > least_share * diagonal)) {
        return;
    }
    prc_random_normals(observation->random, rows, steps);
    for (size_t i = 0; i < rows; i++) {
        steps[i] = pulls[i] / stiffness + steps[i] / sqrt(stiffness);
    }
    for (int j = 0; j < group->p; j++) {
        vector->axpy(rows, -direction[j], steps, prc_group_residuals(group, j));
    }
}

static void draw(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    for (size_t t = 0; t < (size_t)group->latent.totals.count; t++) {
        draw_total(observation, group->latent.totals.directions + t * group->p);
    }
}

const prc_observer prc_totals_observer = {applies, draw};
