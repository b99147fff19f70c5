/* What a panel's rows leave open: the cells that are not known, and a composition's totals. Each
 * moves its row along one direction. Given the rows between them, every second row is independent
 * of the others, so those are drawn together. */
#include <math.h>
#include <string.h>

#include "base/truncated.h"
#include "base/vector.h"
#include "observe/panel/sweep.h"

/* The rows that may move along a direction: one variable's cells, or without `levels` all. */
typedef struct freedom {
    const double *direction;
    size_t count;
    const int *rows;
    const uint8_t *levels;
    const prc_interval *intervals;
    double *values;
} freedom;

/* Writes the direction times a matrix, and returns that times the direction again. */
static double apply(size_t p, const double *direction, const double *matrix, double *product)
{
    memset(product, 0, p * sizeof *product);
    for (size_t j = 0; j < p; j++) {
        if (direction[j] != 0) {
            prc_vector()->axpy(p, direction[j], matrix + j * p, product);
        }
    }
    return prc_vector()->dot(p, direction, product);
}

/* Writes the columns of a table, summed with the direction times a matrix as their weights. Returns
 * what `apply` does. */
static double project(const prc_sweep *sweep, const double *direction, const double *matrix,
                      const double *table, size_t rows, double *sum)
{
    double *weights = sweep->squares[1];
    const double stiffness = apply((size_t)sweep->p, direction, matrix, weights);
    memset(sum, 0, rows * sizeof *sum);
    prc_vector()->combine(rows, (prc_weighted){sweep->p, weights, table, rows, NULL}, 1, sum);
    return stiffness;
}

/* Adds each row's step along the direction. `steps` has a zero before its first. */
static void move_rows(const prc_sweep *sweep, const double *direction, const double *steps)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_panel *panel = sweep->panel;
    const size_t p = (size_t)sweep->p, rows = (size_t)panel->rows;
    double *earlier = sweep->vectors[0], *later = memset(sweep->vectors[1], 0, p * sizeof *later);
    for (size_t j = 0; j < p; j++) {
        if (direction[j] != 0) {
            vector->axpy(rows, direction[j], steps, panel->departures + j * rows);
            vector->axpy(rows, direction[j], steps, sweep->news + j * rows);
            for (size_t i = 0; i < p; i++) {
                later[i] += panel->lags.effects[i * p + j] * direction[j];
            }
        }
    }
    for (int t = 0; t < panel->rows; t++) {
        earlier[t] = panel->follows[t] * steps[t - 1];
    }
    for (size_t i = 0; i < p; i++) {
        if (later[i] != 0) {
            vector->axpy(rows, -later[i], earlier, sweep->news + i * rows);
        }
    }
}

/* How the log density falls as the rows move: in one row, and between two that follow each other.
 */
typedef struct slopes {
    double first, own, next, cross;
    double *of_first;           /* the weights of a first row's departures */
    double *own_row, *next_row; /* for each row: from its news, and on the row before from those */
} slopes;

static slopes find_slopes(const prc_sweep *sweep, const double *direction)
{
    const size_t p = (size_t)sweep->p, rows = (size_t)sweep->panel->rows;
    slopes s = {
        .of_first = sweep->squares[2], .own_row = sweep->vectors[0], .next_row = sweep->vectors[1]};
    s.first = apply(p, direction, sweep->precisions[PRC_OF_FIRSTS], s.of_first);
    if (sweep->panel->news > 0) {
        s.next = apply(p, direction, sweep->twice, s.own_row);
        s.own =
            project(sweep, direction, sweep->precisions[PRC_OF_NEWS], sweep->news, rows, s.own_row);
        s.cross = project(sweep, direction, sweep->carried, sweep->news, rows, s.next_row);
    }
    return s;
}

static double pull_on(const prc_sweep *sweep, const slopes *s, const double *steps, int t)
{
    const double *weights = sweep->weights;
    double pull = 0;
    if (weights[t] > 0) {
        pull = weights[t] * (s->own_row[t] - s->cross * steps[t - 1]);
    } else {
        for (size_t j = 0; j < (size_t)sweep->p; j++) {
            pull += s->of_first[j] * sweep->news[j * sweep->panel->rows + t];
        }
    }
    return weights[t + 1] > 0
               ? pull - weights[t + 1] * (s->next_row[t + 1] + s->cross * steps[t + 1])
               : pull;
}

static void draw_rows(const prc_sweep *sweep, const freedom *f)
{
    const slopes s = find_slopes(sweep, f->direction);
    const double *weights = sweep->weights;
    double *const *v = sweep->vectors, *now = v[2], *lower = v[3], *upper = v[4], *next = v[5];
    double *deviations = v[6], *steps = v[7] + 1;
    memset(steps - 1, 0, ((size_t)sweep->panel->rows + 2) * sizeof *steps);
    for (int odd = 0; odd < 2; odd++) {
        size_t count = 0;
        for (size_t c = 0; c < f->count; c++) { /* in deviations from the conditional mean */
            const int t = f->levels ? f->rows[c] : (int)c;
            if (t % 2 == odd) {
                const double root =
                    sqrt((weights[t] > 0 ? weights[t] * s.own : s.first) + weights[t + 1] * s.next);
                deviations[count] = 1 / root;
                now[count] = pull_on(sweep, &s, steps, t) * deviations[count];
                lower[count] = -INFINITY, upper[count] = INFINITY;
                if (f->levels) {
                    const prc_interval interval = f->intervals[f->levels[c]];
                    lower[count] = now[count] + root * (interval.lower - f->values[c]);
                    upper[count] = now[count] + root * (interval.upper - f->values[c]);
                }
                count++;
            }
        }
        prc_random_truncated(sweep->random, count, lower, upper, next);
        for (size_t c = 0, k = 0; c < f->count; c++) {
            const int t = f->levels ? f->rows[c] : (int)c;
            if (t % 2 == odd) {
                steps[t] = (next[k] - now[k]) * deviations[k];
                k++;
            }
        }
    }
    for (size_t c = 0; f->levels && c < f->count; c++) {
        f->values[c] += steps[f->rows[c]];
    }
    move_rows(sweep, f->direction, steps);
}

/* Where all rows may move, a subject's can do so with its mean. Rows alone would take long to shift
 * one who always gives the same answer. */
static void draw_subjects(const prc_sweep *sweep, const freedom *f)
{
    const prc_panel *panel = sweep->panel;
    const size_t subjects = (size_t)panel->subjects;
    double *const *v = sweep->vectors, *now = v[0], *lower = v[1], *upper = v[2], *steps = v[3];
    double *roots = v[4];
    const double stiffness =
        project(sweep, f->direction, sweep->precisions[PRC_OF_MEANS], panel->means, subjects, now);
    for (size_t k = 0, t = 0; k < subjects; k++) {
        double down = -INFINITY, up = INFINITY;
        for (; f->levels && t < f->count && (size_t)panel->subject[t] == k; t++) {
            const prc_interval interval = f->intervals[f->levels[t]];
            down = interval.lower - f->values[t] > down ? interval.lower - f->values[t] : down;
            up = interval.upper - f->values[t] < up ? interval.upper - f->values[t] : up;
        }
        roots[k] = sqrt(sweep->subject_weights[k] * stiffness);
        now[k] *= roots[k] / stiffness;
        lower[k] = now[k] + roots[k] * fmin(down, 0);
        upper[k] = now[k] + roots[k] * fmax(up, 0);
    }
    prc_random_truncated(sweep->random, subjects, lower, upper, steps);
    for (size_t k = 0; k < subjects; k++) {
        steps[k] = (steps[k] - now[k]) / roots[k];
    }
    for (size_t t = 0; f->levels && t < f->count; t++) {
        f->values[t] += steps[panel->subject[t]];
    }
    prc_vector()->spread(subjects, steps, sweep->p, f->direction, panel->means);
}

static void draw_freedom(const prc_sweep *sweep, const freedom *f)
{
    if (f->count > 0) {
        draw_rows(sweep, f);
    }
    if (f->count == (size_t)sweep->panel->rows && sweep->panel->subjects > 1) {
        draw_subjects(sweep, f);
    }
}

void prc_departures_draw(const prc_sweep *sweep)
{
    const prc_panel *panel = sweep->panel;
    const prc_cells *cells = &panel->cells;
    const size_t p = (size_t)sweep->p;
    double *unit = memset(sweep->squares[0], 0, p * sizeof *unit);
    for (size_t k = 0; k < (size_t)panel->totals.count; k++) {
        draw_freedom(sweep,
                     &(freedom){panel->totals.directions + k * p, .count = (size_t)panel->rows});
    }
    for (size_t j = 0; j < p && cells->count > 0; j++) {
        const size_t first = cells->first[j];
        unit[j] = 1;
        draw_freedom(sweep, &(freedom){unit, cells->first[j + 1] - first, cells->row + first,
                                       cells->level + first, cells->intervals + j * PRC_LEVELS,
                                       cells->value + first});
        unit[j] = 0;
    }
}
