/* The lagged effects, one at a time given the news' precision. Each is zero or comes from a slab of
 * three normals: one on each side, of a learned size, and a wide one for the exceptions. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "base/walk.h"
#include "observe/panel/sweep.h"

/* A side's size is log-uniform from this many standard errors up to 1. A smaller slab could not be
 * told from the spike. */
static const double LEAST_SIZE = 2, MOST_FLOOR = 0.5, FIRST_SIZE = 0.5;
/* Its spread as a share of its size, and that of the wide part. */
static const double SIDE_SPREAD = 0.4, WIDE_SPREAD = 0.4;
/* The products of this many rows for each variable cost as much as a scan, so more get several. */
enum { ROWS_PER_SCAN = 10, MOST_SCANS = 8 };

void prc_lags_start(prc_lags *lags, int p)
{
    const double share = 1.0 / (p + 1);
    lags->laws[0] = (prc_lag_law){{1 - share, share / 3, share / 3, share / 3}, log(FIRST_SIZE)};
    lags->laws[1] = (prc_lag_law){{0.25, 0.25, 0.25, 0.25}, log(FIRST_SIZE)};
}

/* Writes each row's predecessor, or zeros. */
static void take_earlier(const prc_sweep *sweep, double *earlier)
{
    const prc_panel *panel = sweep->panel;
    const size_t rows = (size_t)panel->rows;
    memcpy(earlier + 1, panel->departures, (rows * sweep->p - 1) * sizeof *earlier);
    for (size_t t = 0; t < rows; t++) {
        for (size_t j = 0; !panel->follows[t] && j < (size_t)sweep->p; j++) {
            earlier[j * rows + t] = 0;
        }
    }
}

void prc_lags_find_news(const prc_sweep *sweep)
{
    const prc_panel *panel = sweep->panel;
    const size_t rows = (size_t)panel->rows, p = (size_t)sweep->p;
    double *earlier = sweep->tables[0];
    memcpy(sweep->news, panel->departures, rows * p * sizeof(double));
    if (panel->news == 0) {
        return;
    }
    take_earlier(sweep, earlier);
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < p; j++) {
            if (panel->lags.effects[i * p + j] != 0) {
                prc_vector()->axpy(rows, -panel->lags.effects[i * p + j], earlier + j * rows,
                                   sweep->news + i * rows);
            }
        }
    }
}

void prc_lags_find_products(const prc_sweep *sweep)
{
    const int p = sweep->p;
    const double *effects = sweep->panel->lags.effects, one = 1, zero = 0;
    dgemm_("N", "T", &p, &p, &p, &one, sweep->precisions[PRC_OF_NEWS], &p, effects, &p, &zero,
           sweep->carried, &p, 1, 1);
    dgemm_("N", "N", &p, &p, &p, &one, effects, &p, sweep->carried, &p, &zero, sweep->twice, &p, 1,
           1);
}

/* A law, and what the last scan drew from it. */
typedef struct slab {
    double weight[PRC_LAG_PARTS], mean[PRC_LAG_PARTS], precision[PRC_LAG_PARTS];
    double counts[PRC_LAG_PARTS], sum, squares; /* of the sides' values, turned positive */
    double least_log_size;
} slab;

static slab open_slab(const prc_lag_law *law, double rows)
{
    const double size = exp(law->log_size), side = pow(SIDE_SPREAD * size, -2);
    slab s = {.mean = {0, -size, size, 0},
              .precision = {0, side, side, pow(WIDE_SPREAD, -2)},
              .least_log_size = log(fmin(LEAST_SIZE / sqrt(rows), MOST_FLOOR))};
    memcpy(s.weight, law->weights, sizeof s.weight);
    return s;
}

/* Draws an effect x whose likelihood is exp(pull x - stiffness x^2 / 2). */
static double draw_effect(slab *s, double stiffness, double pull, prc_random *random,
                          double *chance)
{
    double weights[PRC_LAG_PARTS] = {0}, means[PRC_LAG_PARTS], variances[PRC_LAG_PARTS];
    double top = 0, total = 0, centre = 0;
    for (int c = PRC_LAG_NEGATIVE; c < PRC_LAG_PARTS; c++) {
        const double own = s->precision[c] * s->mean[c];
        variances[c] = 1 / (stiffness + s->precision[c]);
        means[c] = (pull + own) * variances[c];
        weights[c] = ((pull + own) * means[c] - own * s->mean[c]) / 2;
        top = weights[c] > top ? weights[c] : top;
    }
    for (int c = PRC_LAG_NEGATIVE; c < PRC_LAG_PARTS; c++) {
        weights[c] = s->weight[c] * sqrt(s->precision[c] * variances[c]) * exp(weights[c] - top);
        total += weights[c];
        centre += weights[c] * means[c];
    }
    weights[PRC_LAG_ZERO] = s->weight[PRC_LAG_ZERO] * exp(-top);
    *chance = copysign(total / (total + weights[PRC_LAG_ZERO]), centre);
    const int part = prc_random_choice(random, PRC_LAG_PARTS, weights);
    s->counts[part]++;
    if (part == PRC_LAG_ZERO) {
        return 0;
    }
    const double effect = means[part] + sqrt(variances[part]) * prc_random_normal(random);
    if (part != PRC_LAG_WIDE) {
        s->sum += part == PRC_LAG_POSITIVE ? effect : -effect;
        s->squares += effect * effect;
    }
    return effect;
}

static double size_density(const double *log_size, void *user)
{
    const slab *s = user;
    const double count = s->counts[PRC_LAG_NEGATIVE] + s->counts[PRC_LAG_POSITIVE];
    const double size = exp(*log_size);
    if (*log_size < s->least_log_size || *log_size > 0) {
        return -INFINITY;
    }
    return -count * *log_size - (s->squares / size - 2 * s->sum) / size / 2 / pow(SIDE_SPREAD, 2);
}

/* The share of the effects that are not zero is Beta(1, zeros), and the slab's weights are flat. */
static void draw_law(slab *s, double zeros, prc_random *random, prc_lag_law *law)
{
    double total = 0, count = 0;
    for (int c = PRC_LAG_NEGATIVE; c < PRC_LAG_PARTS; c++) {
        total += law->weights[c] = prc_random_gamma(random, 1 + s->counts[c]);
        count += s->counts[c];
    }
    const double some = prc_random_gamma(random, 1 + count);
    const double none = prc_random_gamma(random, zeros + s->counts[PRC_LAG_ZERO]);
    for (int c = PRC_LAG_NEGATIVE; c < PRC_LAG_PARTS; c++) {
        law->weights[c] *= some / (some + none) / total;
    }
    law->weights[PRC_LAG_ZERO] = none / (some + none);
    prc_walk(random, 1, &law->log_size, &(double){1 / sqrt(1 + count)}, size_density, s);
}

/* `squares` has the earlier rows' products with themselves, and row i of `products` theirs with the
 * news of variable i. O(p^3), and O(p) for each effect that changes. */
static void scan(const prc_sweep *sweep, const double *squares, double *products)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t p = (size_t)sweep->p;
    const double worth = sweep->panel->lags.worth, rows = worth * sweep->panel->news;
    prc_lags *lags = &sweep->panel->lags;
    slab slabs[] = {open_slab(&lags->laws[0], rows), open_slab(&lags->laws[1], rows)};
    double *pulls = sweep->vectors[0];
    for (size_t i = 0; i < p; i++) {
        const double *row = sweep->precisions[PRC_OF_NEWS] + i * p, own = worth * row[i];
        memset(pulls, 0, p * sizeof *pulls);
        vector->combine(p, (prc_weighted){(int)p, row, products, p, NULL}, worth, pulls);
        for (size_t k = 0, j = i; k < p; k++, j = j + 1 < p ? j + 1 : 0) {
            const double unit = lags->units[i] / lags->units[j], now = lags->effects[i * p + j];
            const double stiffness = own * squares[j * p + j];
            const double next = unit * draw_effect(&slabs[i == j], stiffness * unit * unit,
                                                   (pulls[j] + stiffness * now) * unit,
                                                   sweep->random, &lags->chances[i * p + j]);
            if (next != now) {
                lags->effects[i * p + j] = next;
                vector->axpy(p, own * (now - next), squares + j * p, pulls);
                vector->axpy(p, now - next, squares + j * p, products + i * p);
            }
        }
    }
    draw_law(&slabs[0], (double)p, sweep->random, &lags->laws[0]);
    draw_law(&slabs[1], 1, sweep->random, &lags->laws[1]);
}

void prc_lags_draw(const prc_sweep *sweep)
{
    const int p = sweep->p, rows = sweep->panel->rows;
    double *earlier = sweep->tables[0], *weighted = sweep->tables[1], *roots = sweep->vectors[0];
    double *squares = sweep->squares[0], *products = sweep->squares[1];
    take_earlier(sweep, earlier);
    const double *surveyed = sweep->surveyed[PRC_OF_NEWS];
    for (int t = 0; t < rows; t++) {
        roots[t] =
            sqrt(sweep->weights[t] * (surveyed && sweep->panel->follows[t] ? *surveyed++ : 1));
    }
    for (size_t first = 0; first < (size_t)rows * p; first += (size_t)rows) {
        for (int t = 0; t < rows; t++) {
            earlier[first + t] *= roots[t];
            weighted[first + t] = roots[t] * sweep->news[first + t];
        }
    }
    prc_matrix_gram(p, rows, earlier, squares);
    dgemm_("T", "N", &p, &p, &rows, &(double){1}, earlier, &rows, weighted, &rows, &(double){0},
           products, &p, 1, 1);
    for (int k = 0; k < MOST_SCANS && k * ROWS_PER_SCAN * p < rows; k++) {
        scan(sweep, squares, products);
    }
    prc_lags_find_news(sweep);
}
