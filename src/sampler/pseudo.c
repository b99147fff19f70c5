/* The likelihood of a wide table: the product of the p regressions that one symmetric K implies,
 * each raised to a power near 1/2, since each pair is in two of them. See docs/wide.md.
 *
 * Given the diagonal, a column's entries are normal under it, with the products among the row's
 * variables in place of Q. Nothing is inverted and no row of the table is read: a column costs
 * O(candidates) for each neighbour, and touches only what belongs to the variables of its row. */
#include <math.h>
#include <string.h>

#include "observe/latent.h"
#include "sampler/pseudo.h"

/* A pair is in two regressions, whose scores correlate by 1/v where v is the variance inflation.
 * Under the power v / (1 + v) their sum has the variance that the curvature claims. The estimate of
 * v is trusted up to this. */
static const double MOST_INFLATION = 3;

/* The proposal for log K_jj is this much wider than the posterior at its mode, to cover its tails.
 */
static const double WIDENING = 1.1;

/* A regression among the scores of counts errs by more than normal rows would. Noise is skewed,
 * which adds this share of it to a slope's variance. And the allowance for noise is of first order,
 * so it leaves an error that more rows do not shrink: with signal s, as large as that of sampling
 * in this many rows over s (1 - s). Both were set on simulated counts, at several depths and sizes.
 */
static const double SKEW = 0.5, MISFIT_ROWS = 5000;

/* The variance of a slope in regression j, over what its likelihood claims. */
static double excess_variance(const prc_group *data, int j)
{
    const double signal = data->signal ? data->signal[j] : 1;
    return 1 + (1 - signal) * (SKEW + signal * data->n / MISFIT_ROWS);
}

static void *bind(const prc_lane *lane, prc_arena *arena)
{
    prc_regressions unused, *kept = PRC_TAKE(arena, prc_regressions, 1),
                            *all = kept ? kept : &unused;
    all->predictors = PRC_TAKE(arena, prc_predictor, lane->data.layout.listed);
    all->power = PRC_TAKE(arena, double, lane->data.p);
    all->weight = PRC_TAKE(arena, double, lane->data.p);
    return kept;
}

static void begin(void *shared, prc_chain *chain, prc_workspace *work, int group, prc_scales scales)
{
    prc_regressions *all = shared;
    prc_lane *lane = all->lane = &chain->lanes[group];
    const prc_group *data = &lane->data;
    const bool drawn = prc_latent_is_drawn(data) && chain->sweep % prc_latent_interval(data) == 0;
    all->rates = scales.rates;
    for (int j = 0; (work->stale || drawn) && j < data->p; j++) {
        const prc_row row = prc_layout_row(&data->layout, j);
        const float *products = prc_group_square(data, j);
        const double precision = scales.units[j] * scales.units[j];
        const double inflation = fmin(fmax(precision * *products / data->n, 1), MOST_INFLATION);
        all->power[j] = inflation / (1 + inflation) / excess_variance(data, j);
        for (int k = 0; k < row.count; k++) {
            all->predictors[row.first + k].squares = products[k * (row.count + 1)];
        }
        prc_pulls_find(all, &row);
        prc_diagonal_set(all, &row, lane->precision[row.first]);
    }
}

/* A large table waits on memory, so what the column's edges will need is asked for early. */
static void prefetch(const prc_regressions *all, const prc_row *row)
{
    const prc_lane *lane = all->lane;
    const prc_layout *layout = &lane->data.layout;
    for (int k = 0; k < row->count; k += PRC_LANES) {
        __builtin_prefetch(lane->tally.positive + row->first + k);
        __builtin_prefetch(lane->tally.negative + row->first + k);
    }
    for (int k = 1; k < row->count; k++) {
        const int other = row->others[k];
        const size_t twin = layout->twin[row->first + k];
        __builtin_prefetch(all->predictors + twin);
        if (lane->precision[row->first + k] != 0) {
            const size_t first = layout->first[other], count = layout->first[other + 1] - first;
            const float *theirs = prc_group_square(&lane->data, other) + (twin - first) * count;
            const float *own = prc_group_square(&lane->data, row->j) + k * row->count;
            const void *wanted[] = {own,
                                    own + row->count - 1,
                                    lane->precision + twin,
                                    theirs,
                                    theirs + count - 1,
                                    all->predictors + first,
                                    all->predictors + first + count / 2,
                                    all->predictors + first + count - 1};
            for (size_t w = 0; w < sizeof wanted / sizeof *wanted; w++) {
                __builtin_prefetch(wanted[w]);
            }
        }
    }
}

/* `spare` gets what the other regressions add to the diagonal of Q. */
static void open_column(prc_conditional *column)
{
    const prc_regressions *all = column->shared;
    const prc_row *row = &column->row;
    const prc_group *data = &all->lane->data;
    const double *old = all->lane->precision + row->first;
    const float *products = prc_group_square(data, row->j);
    const size_t *twins = data->layout.twin + row->first;
    const double power = all->power[row->j], own = all->weight[row->j];
    prefetch(all, row);
    double *vectors[] = {column->beta, column->z, column->diagonal, column->scatter};
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        memset(vectors[v], 0, (size_t)prc_padded(row->count) * sizeof(double));
    }
    column->a = 1;
    for (int k = 1; k < row->count; k++) {
        const prc_predictor there = all->predictors[twins[k]];
        const double weight = all->weight[row->others[k]];
        column->scatter[k] = power * products[k] + weight * (there.pull - old[k] * there.squares);
        column->spare[k] = weight * there.squares;
        column->diagonal[k] = own * all->predictors[row->first + k].squares + column->spare[k];
    }
}

static void write_row(const prc_conditional *column, int k, double *row)
{
    const prc_regressions *all = column->shared;
    const int j = column->row.j, count = column->row.count;
    const float *products = prc_group_square(&all->lane->data, j) + k * count;
    const double own = all->weight[j];
    memset(row + prc_padded(count) - PRC_LANES, 0, PRC_LANES * sizeof *row);
    for (int l = 0; l < count; l++) {
        row[l] = own * products[l];
    }
    row[0] = 0;
    row[k] += column->spare[k];
}

/* One Metropolis step on t = log K_jj, whose log density is shape t - (a e^t + b e^-t) / 2. */
static double draw_diagonal(double now, double shape, double a, double b, prc_random *random)
{
    const double mode = (shape + sqrt(shape * shape + a * b)) / a;
    const double spread = WIDENING * sqrt(2 / (a * mode + b / mode));
    const double z = prc_random_normal(random), next = mode * exp(spread * z);
    const double before = log(now / mode) / spread;
    const double gain = shape * spread * (z - before) -
                        (a * (next - now) + b / next - b / now) / 2 + (z * z - before * before) / 2;
    return gain > -prc_random_exponential(random) ? next : now;
}

static void close_column(prc_conditional *column, prc_random *random)
{
    const prc_regressions *all = column->shared;
    const prc_group *data = &all->lane->data;
    const prc_row *row = &column->row;
    const prc_predictor *own = all->predictors + row->first;
    double *precision = all->lane->precision, *entries = precision + row->first, explained = 0;
    for (int k = 1; k < row->count; k++) {
        if (column->beta[k] != entries[k]) {
            const size_t twin = data->layout.twin[row->first + k];
            prc_pulls_follow(all, row->others[k], twin - data->layout.first[row->others[k]],
                             column->beta[k] - entries[k]);
            entries[k] = precision[twin] = column->beta[k];
        }
    }
    prc_pulls_find(all, row);
    for (int k = 1; k < row->count; k++) {
        explained += entries[k] * own[k].pull;
    }
    const double power = all->power[row->j];
    prc_diagonal_set(all, row,
                     draw_diagonal(*entries, power * data->n / 2 + 1,
                                   power * own->squares + all->rates[row->j], power * explained,
                                   random));
}

const prc_likelihood prc_pseudo_likelihood = {true,      bind,         begin,           open_column,
                                              write_row, close_column, prc_pseudo_pairs};
