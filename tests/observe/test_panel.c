/* A panel's steps against answers found without a chain. */
#include "base/matrix.h"
#include "observe/panel/observer.h"
#include "support/latent.h"
#include "support/tables.h"

enum { P = 3, ITEM = 2, SUBJECTS = 4, EACH = 6, ROWS = SUBJECTS * EACH, FIGURES = 96 };

static prc_random stream;

static double normal(void)
{
    return prc_random_normal(&stream);
}

/* The prior of docs/time.md, for a series of so many rows that follow another. */
static void draw_lags(int p, int news, prc_lags *lags)
{
    const double least = log(fmin(2 / sqrt(news), 0.5));
    for (int own = 0; own < 2; own++) {
        prc_lag_law *law = &lags->laws[own];
        double total = 0;
        law->weights[PRC_LAG_ZERO] = pow(prc_random_uniform(&stream), own ? 1 : 1.0 / p);
        for (int c = 1; c < PRC_LAG_PARTS; c++) {
            total += law->weights[c] = prc_random_exponential(&stream);
        }
        for (int c = 1; c < PRC_LAG_PARTS; c++) {
            law->weights[c] *= (1 - law->weights[PRC_LAG_ZERO]) / total;
        }
        law->log_size = least * prc_random_uniform(&stream);
    }
    for (int e = 0; e < p * p; e++) {
        const prc_lag_law *law = &lags->laws[e / p == e % p];
        const double side = exp(law->log_size) * (1 + 0.4 * normal());
        const double parts[] = {0, -side, side, 0.4 * normal()};
        lags->effects[e] = parts[prc_random_choice(&stream, PRC_LAG_PARTS, law->weights)] *
                           lags->units[e / p] / lags->units[e % p];
    }
}

/* Subjects with a missed prompt, a long gap, a missing cell, an item and covariates. */
static prc_sweep make_sweep(void)
{
    static const double TIMES[EACH] = {0, 1, 3, 4, 20, 21}, DIRECTION[P] = {1, 0.5, 0};
    precisio_value *table = table_of_chains(ROWS, P, 1);
    double *who = table_add_numbers(table, "who"), *when = table_add_numbers(table, "when");
    double *dose = table_add_numbers(table, "dose");
    for (int i = 0; i < ROWS; i++) {
        who[i] = floor((double)i / EACH);
        when[i] = TIMES[i % EACH];
        dose[i] = i * 7 % 5;
        table_column(table, ITEM)[i] = i * 5 % 7 % 3;
    }
    table_column(table, 0)[0] = table_column(table, 1)[7] = table_column(table, 1)[9] = NAN;
    prc_dataset *dataset = NEW(prc_dataset, 1);
    assert_ok(
        table_prepare(table, "subject=who time=when adjust=dose ordinal=v3 no-checks", dataset));
    prc_panel *panel = &dataset->groups->latent.panel;
    assert_true(panel->rows == ROWS + SUBJECTS && panel->news == ROWS - SUBJECTS);
    panel->lags.worth = 1;
    panel->totals = (prc_totals){1, memcpy(NEW(double, P), DIRECTION, sizeof DIRECTION)};
    panel->between = (prc_effects){1, NEW(double, SUBJECTS), NEW(double, P)};
    panel->between.basis[0] = -(panel->between.basis[1] = M_SQRT1_2);
    prc_arena arena = {0};
    prc_sweep_bind(panel, P, &arena);
    assert_true(prc_arena_allocate(&arena, &pool));
    prc_sweep sweep = prc_sweep_bind(panel, P, &arena);
    sweep.random = &stream;
    prc_sweep_open(&sweep, NULL);
    for (int t = 0; t < panel->rows; t++) {
        sweep.weights[t] *= 0.5 + t % 3;
        sweep.subject_weights[t % SUBJECTS] = 0.5 + t % SUBJECTS;
    }
    return sweep;
}

/* A row with this precision, times its weight. */
static void draw_row(const double *precision, double weight, double *row)
{
    double root[P * P];
    assert_true(prc_matrix_cholesky(P, memcpy(root, precision, sizeof root), NULL));
    for (int j = P - 1; j >= 0; j--) {
        row[j] = normal() / sqrt(weight);
        for (int k = j + 1; k < P; k++) {
            row[j] -= root[k * P + j] * row[k];
        }
        row[j] /= root[j * P + j];
    }
}

static void draw_wishart(prc_wishart *prior, double *precision)
{
    double factor[P * P];
    prior->log_excess = log(10 * P) * prc_random_uniform(&stream);
    const double excess = exp(prior->log_excess);
    prc_random_bartlett(&stream, P, P + 1 + excess, factor);
    for (int e = 0; e < P * P; e++) {
        prior->variances[e / P] = e % P ? prior->variances[e / P] : prc_random_exponential(&stream);
        factor[e] /= sqrt(excess * prior->variances[e / P]);
    }
    prc_matrix_gram(P, P, factor, precision);
}

static void draw_cells(prc_panel *panel)
{
    prc_cells *cells = &panel->cells;
    for (int j = 0; j < P; j++) {
        const prc_interval *intervals = cells->intervals + j * PRC_LEVELS;
        for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
            const int t = cells->row[c];
            cells->value[c] = panel->means[j * SUBJECTS + panel->subject[t]] +
                              panel->departures[j * panel->rows + t];
            if (cells->level[c] != PRC_MISSING) {
                for (cells->level[c] = PRC_MISSING + 1;
                     intervals[cells->level[c]].upper < cells->value[c];) {
                    cells->level[c]++;
                }
            }
        }
    }
}

static void draw_model(const prc_sweep *s)
{
    prc_panel *panel = s->panel;
    double row[P], before[P] = {0};
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        draw_wishart(&panel->priors[level], s->precisions[level]);
    }
    draw_lags(P, panel->news, &panel->lags);
    for (int t = 0; t < panel->rows; t++) {
        const bool follows = panel->follows[t];
        draw_row(s->precisions[follows ? PRC_OF_NEWS : PRC_OF_FIRSTS], follows ? s->weights[t] : 1,
                 row);
        for (int e = 0; follows && e < P * P; e++) {
            row[e / P] += panel->lags.effects[e] * before[e % P];
        }
        for (int j = 0; j < P; j++) {
            panel->departures[j * panel->rows + t] = before[j] = row[j];
        }
    }
    for (int k = 0; k < SUBJECTS; k++) {
        draw_row(s->precisions[PRC_OF_MEANS], s->subject_weights[k], row);
        for (int j = 0; j < P; j++) {
            panel->means[j * SUBJECTS + k] = row[j];
        }
    }
    for (int a = 0; a < panel->within.terms; a++) {
        panel->within.slopes[a * P + ITEM] =
            normal() * sqrt(panel->rows / (double)panel->within.terms);
    }
    panel->between.slopes[ITEM] = normal() * sqrt(SUBJECTS);
    draw_cells(panel);
    prc_lags_find_news(s);
    prc_lags_find_products(s);
}

/* Bounded figures of the state, since its tails are heavy. */
static void measure(const prc_sweep *s, double *figures)
{
    const prc_panel *panel = s->panel;
    const double *end = figures + FIGURES, *k = s->precisions[PRC_OF_MEANS];
    for (int e = 0; e < P * P; e++) {
        const double *x = s->news + e / P * panel->rows, *y = s->news + e % P * panel->rows;
        const double *d = panel->departures + e % P * panel->rows;
        double sums[7] = {0};
        for (int t = 0; t < panel->rows; t++) {
            const double own = s->precisions[panel->follows[t]][e];
            sums[panel->follows[t]] += atan(x[t] * y[t] * own);
            sums[2] += panel->follows[t] ? atan(x[t] * d[t - 1]) : 0;
            sums[3] += panel->follows[t] ? atan(x[t] * d[t - 1] * panel->lags.effects[e]) : 0;
            sums[4] += atan(x[t] * panel->means[e % P * SUBJECTS + panel->subject[t]]);
            sums[5] += atan(x[t] * panel->within.basis[t] * y[0]);
        }
        for (int b = 0; b < SUBJECTS; b++) {
            sums[6] += atan(panel->means[e / P * SUBJECTS + b] *
                            panel->means[e % P * SUBJECTS + b] * k[e]);
        }
        memcpy(figures, sums, sizeof sums);
        figures[7] = panel->lags.effects[e] != 0;
        figures[8] = atan(fabs(panel->lags.effects[e]));
        figures[9] = atan(s->precisions[PRC_OF_FIRSTS][e]);
        figures += 10;
    }
    *figures++ = panel->lags.laws[0].weights[PRC_LAG_ZERO];
    *figures++ = panel->lags.laws[1].log_size;
    *figures++ = panel->priors[PRC_OF_FIRSTS].log_excess;
    *figures++ = panel->priors[PRC_OF_FIRSTS].variances[0];
    *figures++ = fabs(panel->within.slopes[ITEM]);
    *figures++ = fabs(panel->between.slopes[ITEM]);
    assert_ptr_equal(figures, end);
}

/* Geweke's (2004) test: a draw from the model must still follow it after the step. Under a flat
 * prior that holds for the residuals. The news must stay current, too. */
static void assert_keeps_the_model(void (*step)(const prc_sweep *))
{
    enum { TABLES = 4000, STEPS = 2 };
    const prc_sweep sweep = make_sweep();
    double sums[FIGURES] = {0}, squares[FIGURES] = {0}, before[FIGURES], after[FIGURES], moved = 0;
    double news[(ROWS + SUBJECTS) * P];
    prc_random_seed(&stream, 1);
    for (int table = 0; table < TABLES; table++) {
        draw_model(&sweep);
        measure(&sweep, before);
        for (int k = 0; k < STEPS; k++) {
            step(&sweep);
        }
        measure(&sweep, after);
        for (int f = 0; f < FIGURES; f++) {
            sums[f] += after[f] - before[f];
            squares[f] += pow(after[f] - before[f], 2);
        }
    }
    for (int f = 0; f < FIGURES; f++) {
        assert_near(sums[f], 0, 4 * sqrt(squares[f]));
        moved += squares[f] > 0.01 * TABLES;
    }
    assert_between(moved, 10, FIGURES);
    memcpy(news, sweep.news, sizeof news);
    prc_lags_find_news(&sweep);
    for (size_t cell = 0; cell < sizeof news / sizeof *news; cell++) {
        assert_near(news[cell], sweep.news[cell], 1e-9);
    }
}

static void draw_firsts(const prc_sweep *sweep)
{
    prc_sweep_draw_level(sweep, PRC_OF_FIRSTS);
}

TEST(each_step_keeps_the_joint_distribution)
{
    assert_keeps_the_model(prc_lags_draw);
    assert_keeps_the_model(prc_means_draw);
    assert_keeps_the_model(prc_departures_draw);
    assert_keeps_the_model(draw_firsts);
}

/* Two variables, given the news' precision. The missed prompt is drawn forward, and the rows that
 * were seen give the weight. */
static double weigh_series(const prc_panel *panel, const double *x, const double *k,
                           const double *a)
{
    const double root = sqrt(k[0] * k[3] - k[1] * k[1]);
    double before[] = {x[0], x[panel->rows]}, sum = 0;
    for (int t = 1; t < panel->rows; t++) {
        const double means[] = {a[0] * before[0] + a[1] * before[1],
                                a[2] * before[0] + a[3] * before[1]};
        if (t == panel->cells.row[0]) {
            const double second = normal() * sqrt(k[0]) / root;
            before[0] = means[0] + normal() / sqrt(k[0]) - k[1] / k[0] * second;
            before[1] = means[1] + second;
            continue;
        }
        before[0] = x[t], before[1] = x[panel->rows + t];
        const double u = before[0] - means[0], v = before[1] - means[1];
        sum += k[0] * u * u + 2 * k[1] * u * v + k[3] * v * v;
    }
    return exp(-sum / 2);
}

TEST(lags_across_a_missed_prompt_match_importance_sampling)
{
    enum { LENGTH = 12, SWEEPS = 30000, SAMPLES = 300000 };
    static const double PRECISION[] = {1.3, -0.6, -0.6, 1.1};
    precisio_value *table = table_of_chains(LENGTH, 2, 3);
    double *when = table_add_numbers(table, "when"), k[4], chain[8] = {0}, exact[8] = {0},
           total = 0;
    for (int i = 1; i < LENGTH; i++) {
        when[i] = i + (i > 5);
        table_column(table, 1)[i] += 0.7 * table_column(table, 0)[i - 1];
    }
    prc_dataset dataset;
    assert_ok(table_prepare(table, "time=when no-center no-checks transform=none", &dataset));
    prc_panel *panel = &dataset.groups->latent.panel;
    const prc_observation observation = latent_observation(dataset.groups, PRECISION, 1);
    panel->lags.worth = 1;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_latent_draw(&observation);
        for (int e = 0; e < 4; e++) {
            chain[e] += panel->lags.effects[e] / SWEEPS;
            chain[4 + e] += fabs(panel->lags.chances[e]) / SWEEPS;
        }
    }
    prc_matrix_rescale(2, PRECISION, panel->units, -1, k);
    prc_random_seed(&stream, 1);
    for (int sample = 0; sample < SAMPLES; sample++) {
        draw_lags(2, LENGTH, &panel->lags);
        const double weight = weigh_series(panel, panel->departures, k, panel->lags.effects);
        total += weight;
        for (int e = 0; e < 4; e++) {
            exact[e] += weight * panel->lags.effects[e];
            exact[4 + e] += weight * (panel->lags.effects[e] != 0);
        }
    }
    assert_between(chain[6], 0.3, 0.98);
    for (int f = 0; f < 8; f++) {
        assert_near(chain[f], exact[f] / total, 0.02);
    }
}

RUN_TESTS(CASE(each_step_keeps_the_joint_distribution),
          CASE(lags_across_a_missed_prompt_match_importance_sampling))
