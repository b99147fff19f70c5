#include "compare/trend.h"

#include <math.h>

#include "base/moments.h"
#include "base/sort.h"
#include "base/vector.h"

/* A variable's mean may follow a cubic. */
enum { POWERS = 4 };

/* Its spread follows a line, down to this share of the mean spread. */
static const double LEAST_SPREAD = 0.2;

static const double ROUNDING = 1e-9;

static void make_unit(int count, double *x)
{
    const double norm = sqrt(prc_vector()->dot((size_t)count, x, x));
    const double factor = norm > ROUNDING ? 1 / norm : 0;
    for (int i = 0; i < count; i++) {
        x[i] *= factor;
    }
}

void prc_trend_score(int rows, const double *moderator, int *order, double *scores)
{
    prc_sort_order((size_t)rows, moderator, order, order + rows);
    for (int first = 0, end = 0; first < rows; first = end) {
        while (end < rows && moderator[order[end]] == moderator[order[first]]) {
            end++;
        }
        for (int k = first; k < end; k++) {
            scores[order[k]] = first + end - rows;
        }
    }
    make_unit(rows, scores);
    for (int i = 0; i < rows; i++) {
        scores[i] *= sqrt(rows);
    }
}

prc_trend prc_trend_new(prc_pool *pool, const prc_dealer *dealer, const prc_local *local,
                        const double *scores)
{
    const size_t rows = (size_t)dealer->rows;
    prc_trend t = {dealer,
                   local,
                   scores,
                   .places = PRC_NEW(pool, int, rows),
                   .seats = PRC_NEW(pool, int, rows),
                   .powers = PRC_NEW(pool, double, POWERS *rows),
                   .roots = PRC_NEW(pool, double, rows),
                   .line = PRC_NEW(pool, double, rows),
                   .errors = PRC_NEW(pool, double, rows * local->p),
                   .own = PRC_NEW(pool, double, local->p),
                   .z = PRC_NEW(pool, double, local->edge_count),
                   .correlations = PRC_NEW(pool, double, local->pair_count),
                   .square = PRC_NEW(pool, double, prc_square(local->p))};
    prc_deal_new(pool, dealer, &t.deal);
    return t;
}

static void seat_rows(const prc_trend *t, prc_random *random)
{
    const prc_units *units = &t->dealer->units;
    prc_bundles_shuffle(&t->dealer->singles, random, t->deal.takers);
    prc_bundles_open(&t->dealer->singles, t->deal.takers, t->deal.order);
    for (int u = 0; u < units->count; u++) {
        const prc_unit *place = &units->items[u], *taker = &units->items[t->deal.order[u]];
        for (int i = 0; i < place->rows; i++) {
            t->seats[i] = place->first + i;
        }
        if (random) {
            prc_random_shuffle(random, place->rows, t->seats);
        }
        for (int i = 0; i < taker->rows; i++) {
            t->places[taker->first + i] = t->seats[i % place->rows];
        }
    }
}

static void remove_powers(const prc_trend *t, int count, double *x)
{
    const size_t rows = (size_t)t->dealer->rows;
    for (const double *power = t->powers; power < t->powers + count * rows; power += rows) {
        prc_vector()->axpy(rows, -prc_vector()->dot(rows, power, x), power, x);
    }
}

/* The powers and the columns carry the roots of the rows' survey weights. `line` does not. */
static void raise_scores(const prc_trend *t)
{
    const int rows = t->dealer->rows;
    const double *weights = t->dealer->weights;
    for (int i = 0; i < rows; i++) {
        t->roots[i] = weights ? sqrt(weights[t->dealer->latent ? t->places[i] : i]) : 1;
    }
    for (int k = 0; k < POWERS; k++) {
        double *power = t->powers + (size_t)k * rows;
        for (int i = 0; i < rows; i++) {
            power[i] = k == 0 ? t->roots[i] : power[i - rows] * t->scores[t->places[i]];
        }
        remove_powers(t, k, power);
        make_unit(rows, power);
    }
    for (int i = 0; i < rows; i++) {
        t->line[i] = t->powers[rows + i] / t->roots[i];
    }
}

/* Writes a variable as its places would show it, without its trends in mean and spread. */
static void observe_column(const prc_trend *t, int j, prc_random *random, double *x)
{
    const prc_dealer *dealer = t->dealer;
    const int rows = dealer->rows;
    const double *line = t->line;
    double size = 0, slope = 0;
    for (int i = 0; i < rows; i++) {
        x[i] = dealer->spreads[j] * dealer->residuals[(size_t)j * rows + i];
    }
    if (dealer->latent && dealer->dataset->groups->latent.cells.count > 0) {
        prc_coarsen(dealer->coarsenings, j, rows, t->places, random, x);
        prc_center(rows, x);
        for (int i = 0; i < rows; i++) {
            x[i] = isnan(x[i]) ? 0 : x[i];
        }
    }
    for (int i = 0; dealer->weights && i < rows; i++) {
        x[i] *= t->roots[i];
    }
    remove_powers(t, POWERS, x);
    for (int i = 0; i < rows; i++) {
        size += fabs(x[i]) * t->roots[i];
        slope += fabs(x[i]) * t->roots[i] * line[i];
    }
    slope *= size > 0 ? rows / size : 0;
    for (int i = 0; i < rows; i++) {
        const double spread = 1 + slope * line[i];
        x[i] /= spread > LEAST_SPREAD ? spread : LEAST_SPREAD;
    }
    make_unit(rows, x);
}

/* The errors' covariance changes as the precision matrix does, with the other sign. With m the
 * slopes of their products and c their correlations, a partial correlation has the slope
 * m_ij - c_ij (m_ii + m_jj) / 2. Rows weighted by 1 + score / root(rows) give c + m / root(rows).
 */
void prc_trend_measure(prc_trend *t, prc_random *random, double *slopes)
{
    const prc_local *local = t->local;
    const int rows = t->dealer->rows;
    double *table = t->deal.tables[0], *roots = t->powers;
    seat_rows(t, random);
    raise_scores(t);
    for (int j = 0; j < local->p; j++) {
        observe_column(t, j, random, table + (size_t)j * rows);
    }
    prc_local_regress(local, rows, table, t->z, t->errors, t->own);
    prc_local_multiply(local, rows, t->errors, t->square, t->correlations);
    for (int i = 0; i < rows; i++) {
        roots[i] = sqrt(fmax(1 + t->line[i], 0));
    }
    for (int j = 0; j < local->p; j++) {
        double *errors = t->errors + (size_t)j * rows;
        t->own[j] = -prc_vector()->dot((size_t)rows, errors, errors);
        for (int i = 0; i < rows; i++) {
            errors[i] *= roots[i];
        }
        t->own[j] += prc_vector()->dot((size_t)rows, errors, errors);
    }
    prc_local_multiply(local, rows, t->errors, t->square, slopes);
    for (size_t e = 0; e < local->pair_count; e++) {
        const double c = t->correlations[e];
        const double own = (t->own[local->pairs[e].i] + t->own[local->pairs[e].j]) / 2;
        slopes[e] = sqrt(rows) * (slopes[e] - c - c * own) / fmax(1 - c * c, ROUNDING);
    }
}
