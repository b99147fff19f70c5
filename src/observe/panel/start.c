#include "observe/panel/start.h"

#include <math.h>
#include <string.h>

#include "base/moments.h"
#include "observe/panel/observer.h"

enum { ROUNDS = 30 };
/* Of a variable's whole spread: less within subjects is none. */
static const double LEAST_SPREAD = 1e-3;

/* Scales a variable to variance 1, and splits it into its subjects' means and the departures. */
static void split(const prc_rows *rows, int j, prc_panel *panel)
{
    const int count = rows->count, *block = rows->predictors.block;
    const double *x = prc_rows_column(rows, j);
    double *d = panel->departures + (size_t)j * count;
    double *means = panel->means + (size_t)j * panel->subjects;
    int seen = 0;
    for (int t = 0; t < count; t++) {
        d[t] = x[t] - d[t];
        seen += !isnan(x[t]);
    }
    if (panel->subjects > 0) {
        prc_center(count, d);
    }
    const double norm = prc_norm(count, d), spread = norm > 0 ? norm / sqrt(seen) : 1;
    for (int first = 0, end = 0; first < count; first = end) {
        double mean = 0;
        for (seen = 0; end < count && block[end] == block[first]; end++) {
            mean += isnan(d[end]) || panel->subjects < 2 ? 0 : (d[end] - mean) / ++seen;
        }
        for (int t = first; t < end; t++) {
            d[t] = isnan(d[t]) ? 0 : (d[t] - mean) / spread;
        }
        means[block[first]] = mean / spread;
    }
    prc_cells *cells = &panel->cells;
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        const int t = cells->row[c];
        cells->value[c] = isnan(x[t]) ? means[block[t]] : x[t] / spread;
    }
    prc_cells_rescale(cells->intervals, &panel->totals, rows->p, j, 1 / spread);
    panel->units[j] = 1 / spread;
}

/* A Poisson count is taken at its logarithm. */
static void list_cells(prc_pool *pool, prc_pool *scratch, prc_rows rows, prc_cells *cells)
{
    const size_t size = (size_t)rows.count * rows.p;
    rows.level = rows.level ? prc_pool_copy(scratch, rows.level, size, 1) : NULL;
    for (size_t cell = 0; rows.level && cell < size; cell++) {
        rows.level[cell] = rows.level[cell] >= PRC_COUNTED ? PRC_KNOWN : rows.level[cell];
    }
    rows.intervals =
        prc_pool_copy(pool, rows.intervals, (size_t)rows.p * PRC_LEVELS, sizeof *rows.intervals);
    prc_rows_list_cells(pool, &rows, cells);
}

precisio_status prc_panel_make(prc_context *context, prc_pool *pool, const prc_rows *rows,
                               int shown, prc_panel *panel)
{
    precisio_status status;
    prc_pool scratch = {0};
    const prc_predictors *predictors = &rows->predictors;
    const size_t count = (size_t)rows->count, p = (size_t)rows->p;
    *panel = (prc_panel){
        .rows = rows->count,
        .subjects = predictors->blocks,
        .shown = shown,
        .worth = 1,
        .subject = prc_pool_copy(pool, predictors->block, count, sizeof(int)),
        .follows = PRC_NEW(pool, bool, count),
        .departures = PRC_NEW(pool, double, count *p),
        .means = PRC_NEW(pool, double, (predictors->blocks + 1) * p),
        .units = PRC_NEW(pool, double, p),
        .totals = {rows->totals.count, prc_pool_copy(pool, rows->totals.directions,
                                                     p * rows->totals.count, sizeof(double))},
        .within = {predictors->terms,
                   prc_pool_copy(pool, predictors->basis, count * predictors->terms,
                                 sizeof(double)),
                   PRC_NEW(pool, double, p * predictors->terms)},
        .lags = {PRC_NEW(pool, double, p *p), PRC_NEW(pool, double, p *p), PRC_NEW(pool, double, p),
                 .spreads = PRC_NEW(pool, double, p), .worth = 1}};
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        panel->priors[level].variances = PRC_NEW(pool, double, p);
    }
    list_cells(pool, &scratch, *rows, &panel->cells);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    if (rows->totals.count > 0) { /* whole totals, and not only their changes within a subject */
        prc_rows plain = *rows;
        plain.predictors =
            (prc_predictors){predictors->blocks > 0, PRC_NEW(&scratch, int, count), .terms = 0};
        PRC_TRY(PRC_CHECK(context, &scratch));
        PRC_TRY(prc_rows_find_totals(context, &plain, panel->departures));
    }
    for (size_t t = 0; rows->link && t < count; t++) {
        panel->news += panel->follows[t] = rows->link[t] != PRC_STARTS;
    }
    for (int j = 0; j < rows->p; j++) {
        split(rows, j, panel);
    }
done:
    prc_pool_free(&scratch);
    return status;
}

/* The first round takes the variables to be independent: totals that were fitted, and not yet
 * drawn, leave rows that are singular. */
static void start_sweep(const prc_sweep *sweep)
{
    prc_panel *panel = sweep->panel;
    const size_t p = (size_t)sweep->p, rows = (size_t)panel->rows;
    for (size_t j = 0; j < p; j++) {
        const double spread =
            prc_norm(panel->rows, panel->departures + j * rows) / sqrt(panel->rows);
        const double within = pow(panel->lags.units[j] = fmax(spread, LEAST_SPREAD), 2);
        for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
            const double variance = level == PRC_OF_MEANS ? fmax(1 - within, LEAST_SPREAD) : within;
            sweep->precisions[level][j * p + j] = 1 / variance;
            panel->priors[level].variances[j] = variance;
            panel->priors[level].log_excess = log(sweep->p);
        }
    }
    prc_lags_start(&panel->lags, sweep->p);
    prc_sweep_open(sweep, NULL);
}

precisio_status prc_panel_settle(prc_context *context, prc_pool *pool, prc_group *group)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_arena arena = {0};
    prc_random random;
    prc_panel *panel = &group->latent.panel;
    if (panel->shown == PRC_OF_MEANS) {
        const prc_predictors *predictors = &group->latent.predictors;
        panel->between = (prc_effects){predictors->terms, predictors->basis,
                                       PRC_NEW(pool, double, predictors->terms * group->p)};
    }
    prc_sweep_bind(panel, group->p, &arena);
    prc_arena_allocate(&arena, &scratch);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    prc_sweep sweep = prc_sweep_bind(panel, group->p, &arena);
    prc_random_seed(sweep.random = &random, 1);
    sweep.surveyed[panel->shown] = group->latent.weights;
    start_sweep(&sweep);
    for (int round = 0; round < ROUNDS; round++) {
        for (int level = 0; round > 0 && level < PRC_PANEL_LEVELS; level++) {
            prc_sweep_draw_level(&sweep, level);
        }
        prc_sweep_run(&sweep);
        for (int j = 0; j < group->p; j++) {
            panel->lags.units[j] = fmax(panel->lags.spreads[j], LEAST_SPREAD);
        }
        if (panel->news > 0 && round % 4 == 0) {
            prc_worth_measure(&sweep);
        }
        PRC_TRY(prc_progress(context, 0));
    }
    for (int j = 0; j < group->p; j++) {
        panel->units[j] *= group->scale[j];
    }
    prc_sweep_show(&sweep, group);
    const double worth = panel->shown == PRC_OF_NEWS ? panel->worth : 1;
    group->n = worth * (group->latent.weights ? group->n : group->rows);
    group->freedom *= worth;
done:
    prc_pool_free(&scratch);
    return status;
}
