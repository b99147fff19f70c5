#include "observe/panel/observer.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "observe/latent.h"

void prc_sweep_open(const prc_sweep *sweep, const double *roots)
{
    const prc_panel *panel = sweep->panel;
    const double *of_news = panel->shown == PRC_OF_NEWS ? roots : NULL;
    for (int t = 0, k = 0; t < panel->rows; k += panel->follows[t++]) {
        sweep->weights[t] = !panel->follows[t] ? 0 : of_news ? of_news[k] * of_news[k] : 1;
    }
    sweep->weights[panel->rows] = 0;
    for (int t = 0; t < panel->rows; t++) {
        sweep->ones[t] = 1;
    }
    for (int k = 0; k < panel->subjects; k++) {
        sweep->subject_weights[k] = roots && !of_news ? roots[k] * roots[k] : 1;
    }
    prc_lags_find_news(sweep);
}

/* Writes the rows of a level, column by column, and returns their number. */
static int take_level(const prc_sweep *sweep, int level, double *rows)
{
    const prc_panel *panel = sweep->panel;
    if (level == PRC_OF_MEANS) {
        memcpy(rows, panel->means, (size_t)panel->subjects * sweep->p * sizeof *rows);
        return panel->subjects;
    }
    const bool follows = level == PRC_OF_NEWS;
    const size_t count = (size_t)(follows ? panel->news : panel->rows - panel->news);
    for (int first = 0, end = 0; first < panel->rows; first = end) {
        while (end < panel->rows && panel->follows[end] == panel->follows[first]) {
            end++;
        }
        for (size_t j = 0; panel->follows[first] == follows && j < (size_t)sweep->p; j++) {
            memcpy(rows + j * count, sweep->news + j * panel->rows + first,
                   (size_t)(end - first) * sizeof *rows);
        }
        rows += panel->follows[first] == follows ? end - first : 0;
    }
    return (int)count;
}

void prc_sweep_draw_level(const prc_sweep *sweep, int level)
{
    const int count = take_level(sweep, level, sweep->tables[0]);
    if (count > (level == PRC_OF_MEANS)) {
        prc_matrix_gram(sweep->p, count, sweep->tables[0], sweep->twice);
        prc_wishart_draw(sweep, level, sweep->twice, count);
    }
}

static void scale(size_t count, size_t stride, double factor, double *x)
{
    for (size_t k = 0; k < count; k++) {
        x[k * stride] *= factor;
    }
}

static void standardize(const prc_sweep *sweep, size_t j)
{
    prc_panel *panel = sweep->panel;
    const size_t p = (size_t)sweep->p, rows = (size_t)panel->rows;
    const double factor =
        prc_cells_standardize(&panel->cells, (int)j, panel->subjects > 0, sweep->ones);
    scale(rows, 1, factor, panel->departures + j * rows);
    scale(rows, 1, factor, sweep->news + j * rows);
    scale((size_t)panel->subjects, 1, factor, panel->means + j * panel->subjects);
    scale((size_t)panel->within.terms, p, factor, panel->within.slopes + j);
    scale((size_t)panel->between.terms, p, factor, panel->between.slopes + j);
    scale(p, 1, factor, panel->lags.effects + j * p);
    scale(p, p, 1 / factor, panel->lags.effects + j);
}

/* The lagged effects come last, so that a panel that starts with none first fits its trends. */
void prc_sweep_run(const prc_sweep *sweep)
{
    prc_panel *panel = sweep->panel;
    const size_t rows = (size_t)panel->rows;
    if (panel->news > 0) {
        prc_lags_find_products(sweep);
    }
    prc_means_draw(sweep);
    prc_departures_draw(sweep);
    if (panel->news > 0) {
        prc_lags_draw(sweep);
    }
    for (size_t j = 0; j < (size_t)sweep->p; j++) {
        const double *departures = panel->departures + j * rows;
        if (panel->cells.unitless[j]) {
            standardize(sweep, j);
        }
        panel->lags.spreads[j] =
            sqrt(prc_vector()->dot(rows, departures, departures) / panel->rows);
    }
}

void prc_sweep_show(const prc_sweep *sweep, prc_group *group)
{
    take_level(sweep, sweep->panel->shown, group->latent.residuals);
    for (int j = 0; j < group->p; j++) {
        const double factor = 1 / sweep->panel->units[j];
        double *residuals = prc_group_residuals(group, j);
        for (int i = 0; i < group->rows; i++) {
            residuals[i] *= factor * group->latent.roots[i];
        }
    }
}

static bool applies(const prc_latent *latent)
{
    return latent->panel.rows > 0;
}

static void take_precision(const prc_sweep *sweep, const prc_sparse_matrix *k)
{
    const size_t p = (size_t)k->p;
    double *precision = memset(sweep->precisions[sweep->panel->shown], 0, p * p * sizeof(double));
    for (size_t j = 0; j < p; j++) {
        precision[j * p + j] = k->diagonal[j];
        for (size_t e = k->first[j]; e < k->first[j + 1]; e++) {
            precision[j * p + k->column[e]] = k->value[e];
        }
    }
    prc_matrix_rescale(k->p, precision, sweep->panel->units, -1, precision);
}

static void draw(const prc_observation *observation)
{
    prc_group *group = observation->group;
    prc_panel *panel = &group->latent.panel;
    prc_sweep sweep = prc_sweep_bind(panel, group->p, &(prc_arena){(char *)observation->work, 0});
    sweep.random = observation->random;
    sweep.surveyed[panel->shown] = group->latent.weights;
    prc_sweep_open(&sweep, group->latent.roots);
    take_precision(&sweep, observation->precision);
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        if (level != panel->shown) {
            prc_sweep_draw_level(&sweep, level);
        }
    }
    prc_sweep_run(&sweep);
    prc_sweep_show(&sweep, group);
}

const prc_observer prc_panel_observer = {applies, draw};
