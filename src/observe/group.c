/* A chain's own copy of a group, and the Gibbs step for its latent cells.
 *
 * The regression on intercept and covariates is integrated out under a flat prior. If row i has
 * leverage h and residual r, a step t along a direction d then has a normal conditional with
 * precision (1 - h) d'Kd and linear term -d'Kr. A cell's direction is a unit vector. Each cell and
 * each row's total costs O(p). */
#include <string.h>

#include <gsl/gsl_randist.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "observe/latent.h"

/* The vectors of length p in `work`. */
enum { RESIDUAL, STEPS, PULL, SHIFTS, WORK_VECTORS };

void prc_group_bind(prc_group *group, prc_arena *arena)
{
    prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, rows = (size_t)latent->rows;
    group->scatter = PRC_TAKE(arena, double, prc_square(group->p));
    group->scale = PRC_TAKE(arena, double, p);
    if (rows > 0) {
        latent->x = prc_arena_take(arena, rows * p, sizeof(double));
        latent->z = prc_arena_take(arena, rows * latent->terms, sizeof(double));
        latent->coefficients = prc_arena_take(arena, p * latent->terms, sizeof(double));
        latent->first_cell = PRC_TAKE(arena, size_t, rows + 1);
        latent->column = PRC_TAKE(arena, int, latent->cells);
        latent->limit = PRC_TAKE(arena, double, latent->cells);
        latent->direction = PRC_TAKE(arena, double, p);
        latent->work = prc_arena_take(arena, p * WORK_VECTORS, sizeof(double));
    }
}

void prc_group_copy(const prc_group *from, prc_group *to)
{
    const prc_latent *source = &from->latent;
    const size_t p = (size_t)from->p, rows = (size_t)source->rows;
    memcpy(to->scatter, from->scatter, p * p * sizeof(double));
    memcpy(to->scale, from->scale, p * sizeof(double));
    if (rows > 0) {
        memcpy(to->latent.x, source->x, rows * p * sizeof(double));
        memcpy(to->latent.z, source->z, rows * source->terms * sizeof(double));
        memcpy(to->latent.coefficients, source->coefficients, p * source->terms * sizeof(double));
        memcpy(to->latent.first_cell, source->first_cell, (rows + 1) * sizeof(size_t));
        memcpy(to->latent.column, source->column, source->cells * sizeof(int));
        memcpy(to->latent.limit, source->limit, source->cells * sizeof(double));
        memcpy(to->latent.direction, source->direction, p * sizeof(double));
    }
}

bool prc_group_has_latent(const prc_group *group)
{
    return group->latent.rows > 0;
}

/* A normal step with this precision and linear term -pull, which stays below `room`. */
static double draw_step(double precision, double pull, double room, prc_random *random)
{
    const double mean = -pull / precision, deviation = 1 / sqrt(precision);
    if (isinf(room)) {
        return mean + deviation * prc_random_normal(random);
    }
    const double limit = (room - mean) / deviation;
    if (limit < -1) {
        gsl_rng generator = prc_random_gsl(random);
        return mean - deviation * gsl_ran_ugaussian_tail(&generator, -limit);
    }
    double normal;
    do {
        normal = prc_random_normal(random);
    } while (normal > limit);
    return mean + deviation * normal;
}

/* If a row moves by e, the scatter matrix gains e u' + u e', where u is the mean of the row's
 * residuals before and after. Adding 2 e u' touches only the rows of the cells that moved, and
 * the caller makes the matrix symmetric once. `stiffness` is d'Kd for the rows' totals. */
static void draw_row(prc_group *group, const double *precision, int i, double stiffness,
                     prc_random *random)
{
    const prc_vector_kernels *vector = prc_vector();
    prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, first = latent->first_cell[i],
                 end = latent->first_cell[i + 1];
    const double *z = latent->z + (size_t)i * latent->terms, *d = latent->direction;
    double *x = latent->x + i * p, *r = latent->work + RESIDUAL * p;
    double *steps = latent->work + STEPS * p, freedom = 1, shift = 0;
    memcpy(r, x, p * sizeof(double));
    for (int a = 0; a < latent->terms; a++) {
        freedom -= z[a] * z[a];
        if (z[a] != 0) {
            vector->axpy(p, -z[a], latent->coefficients + a * p, r);
        }
    }
    if (freedom < 1e-9) {
        return; /* alone in its category, the row has no residual whatever its cells */
    }
    for (size_t cell = first; cell < end; cell++) {
        const size_t j = (size_t)latent->column[cell];
        steps[j] = draw_step(freedom * precision[j * p + j], vector->dot(p, precision + j * p, r),
                             latent->limit[cell] - x[j], random);
        x[j] += steps[j];
        r[j] += freedom * steps[j];
    }
    if (latent->relative) {
        shift = draw_step(freedom * stiffness, vector->dot(p, latent->work + PULL * p, r), INFINITY,
                          random);
        vector->axpy(p, shift, d, x);
        vector->axpy(p, freedom * shift / 2, d, r);
    }
    for (size_t cell = first; cell < end; cell++) {
        const size_t j = (size_t)latent->column[cell];
        r[j] -= freedom * steps[j] / 2;
        latent->limit[cell] += shift * d[j]; /* a limit of detection is in the row's own units */
    }
    for (size_t cell = first; cell < end; cell++) {
        const size_t j = (size_t)latent->column[cell];
        vector->axpy(p, 2 * steps[j], r, group->scatter + j * p);
        for (int a = 0; a < latent->terms; a++) {
            latent->coefficients[a * p + j] += z[a] * steps[j];
        }
    }
    if (latent->relative) {
        vector->axpy(p, shift, r, latent->work + SHIFTS * p);
        for (int a = 0; a < latent->terms; a++) {
            vector->axpy(p, z[a] * shift, d, latent->coefficients + a * p);
        }
    }
}

void prc_latent_draw_rows(prc_group *group, const double *precision, int first, int end,
                          prc_random *random)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p;
    double *pull = latent->work + PULL * p, *shifts = latent->work + SHIFTS * p;
    double *scatter = group->scatter, stiffness = 0;
    for (size_t j = 0; j < p && latent->relative; j++) {
        pull[j] = vector->dot(p, precision + j * p, latent->direction);
        stiffness += pull[j] * latent->direction[j];
        shifts[j] = 0;
    }
    for (int i = first; i < end; i++) {
        draw_row(group, precision, i, stiffness, random);
    }
    for (size_t j = 0; j < p && latent->relative; j++) {
        vector->axpy(p, 2 * latent->direction[j], shifts, scatter + j * p);
    }
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < i; j++) {
            scatter[i * p + j] = scatter[j * p + i] = (scatter[i * p + j] + scatter[j * p + i]) / 2;
        }
    }
}

/* A sweep of the precision costs about as much as p^2 latent cells. When the cells would cost
 * several sweeps, each call takes the next part of the rows, which is as valid a Gibbs step. */
void prc_group_draw_latent(prc_group *group, const double *precision, int64_t sweep,
                           prc_random *random)
{
    const prc_latent *latent = &group->latent;
    if (latent->rows == 0) {
        return;
    }
    const double cost = (double)latent->cells + (1 + latent->terms / 2.0) * latent->rows;
    const int64_t parts = (int64_t)ceil(cost / fmax(2.0 * group->p * group->p, 8192));
    const int64_t part = sweep % parts;
    prc_latent_draw_rows(group, precision, (int)(part * latent->rows / parts),
                         (int)((part + 1) * latent->rows / parts), random);
}
