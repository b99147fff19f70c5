#include "sampler/tally.h"

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "observe/known.h"

#define PRC_SIMD_SOURCE "sampler/tally.inc"
#include "base/simd_each.h"

/* The most draws that a trace keeps. The envelope needs a tail quantile of the loss; for the ends
 * of an interval, four chains of 512 leave an error of 6% of a standard deviation. A wide table has
 * too many pairs for that, and keeps so many draws times variables, within two limits. */
enum {
    SCALAR_ROWS = 8192,
    PCOR_ROWS = 512,
    WIDE_ROWS = 128,
    FEWEST_ROWS = 32,
    WIDE_ROOM = 1 << 23
};

int prc_wide_draws_kept(int p)
{
    const int room = WIDE_ROOM / p;
    return room < FEWEST_ROWS ? FEWEST_ROWS : room < WIDE_ROWS ? room : WIDE_ROWS;
}

static void bind_trace(prc_trace *trace, int64_t wanted, int most, size_t row_size,
                       prc_arena *arena)
{
    trace->capacity = wanted < most ? (int)wanted : most;
    trace->row_size = row_size;
    trace->rows = prc_arena_take(arena, trace->capacity, row_size);
}

void prc_tally_bind(prc_tally *tally, prc_arena *arena)
{
    const int p = tally->p;
    const size_t triangle = tally->layout.listed ? 0 : prc_triangle_size(p);
    const size_t pairs = prc_layout_pairs(&tally->layout), slots = prc_layout_slots(&tally->layout);
    const int kept = tally->layout.listed ? prc_wide_draws_kept(p) : PCOR_ROWS;
    const size_t most = (size_t)tally->plan.watched;
    const int64_t draws = tally->plan.draws;
    tally->watched = (int)(pairs < most ? pairs : most);
    tally->positive = PRC_TAKE(arena, double, slots);
    tally->negative = PRC_TAKE(arena, double, slots);
    tally->precision = PRC_TAKE(arena, double, triangle);
    tally->covariance = PRC_TAKE(arena, double, triangle);
    tally->pcor = PRC_TAKE(arena, double, pairs);
    tally->pcor_square = PRC_TAKE(arena, double, pairs);
    tally->scatter = PRC_TAKE(arena, double, triangle);
    tally->diagonal = PRC_TAKE(arena, double, p);
    tally->given = PRC_TAKE(arena, double, tally->read ? triangle : 0);
    tally->observed = PRC_TAKE(arena, double, tally->read ? pairs : 0);
    tally->bound = PRC_TAKE(arena, double, 1);
    tally->lags = PRC_TAKE(arena, prc_lag_sums, tally->lagged ? prc_square(p) : 0);
    tally->ratios = prc_arena_take(arena, PRC_MOST_MAPS + 1, sizeof *tally->ratios);
    tally->reference = PRC_TAKE(arena, double, triangle);
    tally->pairs = PRC_TAKE(arena, int, tally->watched);
    tally->work =
        PRC_TAKE(arena, double, 2 * p + (tally->plan.future_n > 0 && triangle > 0 ? p * p : 0));
    bind_trace(&tally->loss, draws, SCALAR_ROWS, sizeof(double), arena);
    bind_trace(&tally->strength, draws, kept, sizeof(double), arena);
    bind_trace(&tally->pcors, draws, kept, tally->watched * sizeof(float), arena);
    bind_trace(&tally->figures, draws, kept, (size_t)tally->plan.figures * p * sizeof(float),
               arena);
    bind_trace(&tally->flows, tally->lagged ? draws : 0, kept, 2 * (size_t)p * sizeof(float),
               arena);
    bind_trace(&tally->saved, draws, tally->plan.saved, triangle * sizeof(double), arena);
}

void prc_tally_clear(prc_tally *tally)
{
    if (tally->count > 0) { /* the sums lie side by side, up to the reference */
        memset(tally->positive, 0, (size_t)((char *)tally->reference - (char *)tally->positive));
    }
    for (int w = 0; w < tally->watched; w++) {
        tally->pairs[w] = w;
    }
    tally->count = 0;
    prc_trace *traces[] = {&tally->loss,    &tally->strength, &tally->pcors,
                           &tally->figures, &tally->flows,    &tally->saved};
    for (size_t t = 0; t < sizeof traces / sizeof(prc_trace *); t++) {
        traces[t]->length = 0;
        traces[t]->interval = 1;
    }
}

void prc_tally_refer(prc_tally *tally, double *reference)
{
    if (tally->plan.future_n > 0) {
        prc_matrix_cholesky(tally->p, reference, NULL);
    }
    for (int i = 0; i < tally->p; i++) {
        memcpy(tally->reference + prc_triangle_size(i), reference + i * tally->p,
               (i + 1) * sizeof(double));
    }
}

void prc_triangle_add(int p, double factor, const double *triangle, double *matrix)
{
    const prc_vector_kernels *vector = prc_vector();
    for (int i = 0; i < p; i++) {
        vector->axpy(i + 1, factor, triangle + prc_triangle_size(i), matrix + i * p);
    }
}

/* The row for draw number `count`, or NULL if that draw is not kept. */
static void *next_row(prc_trace *trace, int64_t count)
{
    char *rows = trace->rows;
    if (trace->capacity == 0 || count % trace->interval != 0) {
        return NULL;
    }
    if (trace->length == trace->capacity) {
        trace->length = (trace->length + 1) / 2;
        trace->interval *= 2;
        for (size_t r = 1; r < (size_t)trace->length; r++) {
            memcpy(rows + r * trace->row_size, rows + 2 * r * trace->row_size, trace->row_size);
        }
        if (count % trace->interval != 0 || trace->length == trace->capacity) {
            return NULL;
        }
    }
    return rows + (size_t)trace->length++ * trace->row_size;
}

/* tr(S G) for the covariance S of n future rows. With Sigma = L L', G = R R' and Bartlett's
 * factor A of a standard Wishart matrix, it is |R' L A|^2 / n. */
static double future_loss(prc_tally *tally, double *covariance, prc_random *random)
{
    const int p = tally->p;
    const double n = tally->plan.future_n, one = 1;
    double *product = tally->work + 2 * p;
    prc_matrix_cholesky(p, covariance, NULL);
    prc_random_bartlett(random, p, n, product);
    dtrmm_("R", "U", "N", "N", &p, &p, &one, covariance, &p, product, &p, 1, 1, 1, 1);
    memset(covariance, 0, prc_square(p) * sizeof(double));
    prc_triangle_add(p, 1, tally->reference, covariance);
    dtrmm_("R", "U", "T", "N", &p, &p, &one, covariance, &p, product, &p, 1, 1, 1, 1);
    return prc_matrix_trace_product(p, product, product) / n;
}

static void count_signs(prc_tally *tally, int i, const double *row)
{
    for (int j = 0; j < i; j++) {
        tally->positive[i * tally->p + j] += row[j] > 0 ? 2 : 0;
        tally->negative[i * tally->p + j] += row[j] < 0 ? 2 : 0;
    }
}

void prc_tally_measure(prc_tally *tally, const prc_statistic *statistic, const prc_draw *draw,
                       prc_sparse_matrix *sparse)
{
    float *values = statistic ? next_row(&tally->figures, tally->count) : NULL;
    if (values) {
        for (size_t j = 0; j < (size_t)tally->p; j++) {
            tally->work[j] = draw->covariance ? draw->covariance[j * tally->p + j]
                             : tally->layout.listed
                                 ? prc_group_squares(draw->data, (int)j) / draw->data->n
                                 : NAN;
            tally->work[j] *= draw->precision[prc_layout_diagonal(&tally->layout, (int)j)];
        }
        prc_sparse_matrix_load(sparse, &tally->layout, draw->network);
        statistic->measure(&(prc_network_draw){sparse, tally->work},
                           memset(values, 0, tally->figures.row_size));
    }
}

/* Returns the sum of the sizes of the partial correlations, and writes the loss. */
static double add_all(prc_tally *tally, const prc_draw *draw, float *watched, double *total_loss)
{
    const int p = tally->p;
    const prc_vector_kernels *vector = prc_vector();
    double *roots = tally->work, *pcor = roots + p, loss = 0, strength = 0;
    double *saved = next_row(&tally->saved, tally->count);
    for (int i = 0, w = 0; i < p; i++) {
        const size_t start = prc_triangle_size(i), first_pair = prc_pair_count(i);
        const double *row = draw->precision + i * p;
        roots[i] = 1 / sqrt(draw->network[i * p + i]);
        strength +=
            PRC_SIMD_PICK(add_pcors)(i, draw->network + i * p, roots, pcor,
                                     tally->pcor + first_pair, tally->pcor_square + first_pair);
        vector->axpy(i + 1, 1, row, tally->precision + start);
        if (draw->covariance) {
            const double *sigma = draw->covariance + i * p, *g = tally->reference + start;
            vector->axpy(i + 1, 1, sigma, tally->covariance + start);
            loss += 2 * vector->dot(i, sigma, g) + sigma[i] * g[i];
        }
        if (draw->scatter) {
            vector->axpy(i + 1, 1, draw->scatter + i * p, tally->scatter + start);
        }
        if (draw->count_signs) {
            count_signs(tally, i, row);
        }
        for (; watched && w < tally->watched && (size_t)tally->pairs[w] < first_pair + i; w++) {
            watched[w] = (float)pcor[tally->pairs[w] - first_pair];
        }
        if (saved) {
            memcpy(saved + start, row, (i + 1) * sizeof(double));
        }
    }
    *total_loss = loss;
    return strength;
}

static void add_reading(prc_tally *tally, const prc_draw *draw)
{
    const int p = tally->p;
    double *roots = tally->work;
    for (int i = 0; i < p; i++) {
        const double *row = draw->precision + i * p;
        double *sums = tally->observed + prc_pair_count(i);
        roots[i] = 1 / sqrt(row[i]);
        for (int j = 0; j < i; j++) {
            sums[j] -= row[j] * roots[i] * roots[j];
        }
        prc_vector()->axpy(i + 1, 1, draw->given + i * p, tally->given + prc_triangle_size(i));
    }
}

static double add_listed(prc_tally *tally, const double *precision, float *watched)
{
    double *roots = tally->work, strength = 0;
    for (int j = 0, pair = 0, w = 0; j < tally->p; j++) {
        const prc_row row = prc_layout_row(&tally->layout, j);
        roots[j] = 1 / sqrt(precision[row.first]);
        for (int k = 1; k < row.count && row.others[k] < j; k++, pair++) {
            const double pcor = -precision[row.first + k] * roots[j] * roots[row.others[k]];
            tally->pcor[pair] += pcor;
            tally->pcor_square[pair] += pcor * pcor;
            strength += fabs(pcor);
            if (watched && w < tally->watched && tally->pairs[w] == pair) {
                watched[w++] = (float)pcor;
            }
        }
    }
    return strength;
}

static void add_lags(prc_tally *tally, const prc_lags *lags)
{
    const size_t p = (size_t)tally->p;
    float *flows = next_row(&tally->flows, tally->count);
    flows = flows ? memset(flows, 0, tally->flows.row_size) : NULL;
    for (size_t i = 0, e = 0; i < p; i++) {
        for (size_t j = 0; j < p; j++, e++) {
            prc_lag_sums *sums = &tally->lags[e];
            *(lags->chances[e] > 0 ? &sums->positive : &sums->negative) += fabs(lags->chances[e]);
            if (lags->effects[e] != 0) {
                const double effect = lags->effects[e] * lags->spreads[j] / lags->spreads[i];
                sums->effect += effect;
                sums->square += effect * effect;
                sums->drawn++;
                if (flows && i != j) {
                    flows[i] += (float)fabs(effect);
                    flows[p + j] += (float)fabs(effect);
                }
            }
        }
    }
}

void prc_tally_add(prc_tally *tally, const prc_draw *draw, prc_random *random)
{
    float *watched = next_row(&tally->pcors, tally->count);
    double loss = 0;
    const double strength = tally->layout.listed ? add_listed(tally, draw->precision, watched)
                                                 : add_all(tally, draw, watched, &loss);
    if (tally->read) {
        add_reading(tally, draw);
    }
    if (tally->lagged) {
        add_lags(tally, &draw->data->latent.panel.lags);
    }
    for (int j = 0; j < tally->p; j++) {
        tally->diagonal[j] += draw->precision[prc_layout_diagonal(&tally->layout, j)];
    }
    double *kept = next_row(&tally->strength, tally->count);
    if (kept) {
        *kept = strength;
    }
    kept = next_row(&tally->loss, tally->count);
    if (kept) {
        const bool future = draw->covariance && tally->plan.future_n > 0;
        *kept = future ? future_loss(tally, draw->covariance, random) : loss;
    }
    tally->count++;
}
