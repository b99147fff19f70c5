/* The pair step of a wide table. A column step holds the diagonal, so among near copies it cannot
 * add or drop an edge without ruining two regressions. */
#include <math.h>

#include "sampler/pseudo.h"

/* A proposal is this much wider than the likelihood at its mode, to cover its tails. */
static const double WIDENING = 1.1;

typedef struct normal {
    double mean, variance;
} normal;

/* One end of a pair. Its K_jj moves with the pair's entry x, as base - slope x, which disturbs its
 * errors least. On that line its log likelihood is shape log K_jj - (a K_jj + b / K_jj) / 2. */
typedef struct end {
    prc_row row;
    size_t place;
    double base, slope, shape, a, b;
} end;

static end open_end(const prc_regressions *all, int j, size_t slot)
{
    const prc_group *data = &all->lane->data;
    end e = {.row = prc_layout_row(&data->layout, j)};
    const double *entries = all->lane->precision + e.row.first, power = all->power[j];
    const prc_predictor *own = all->predictors + e.row.first, *other = all->predictors + slot;
    double errors = 0;
    for (int k = 0; k < e.row.count; k++) {
        errors += entries[k] * own[k].pull;
    }
    e.place = slot - e.row.first;
    e.slope = prc_group_square(data, j)[e.place] / own->squares;
    e.base = *entries + e.slope * entries[e.place];
    const double rise = other->squares / (e.slope * e.slope) - own->squares;
    e.shape = power * data->n / 2;
    e.a = power * rise + all->rates[j];
    e.b = power * (errors + *entries * (2 * (other->pull / e.slope - own->pull) + *entries * rise));
    return e;
}

/* The target over the proposal, which is normal. A zero always proposes an edge, and an edge
 * proposes zero half the time. */
static double log_weight(const end *ends, const prc_pair_prior *prior, normal law, double x)
{
    double sum = 0;
    for (const end *e = ends; e < ends + 2; e++) {
        const double diagonal = e->base - e->slope * x;
        if (!(diagonal > 0)) {
            return -INFINITY;
        }
        sum += e->shape * log(diagonal) - (e->a * diagonal + e->b / diagonal) / 2;
    }
    return x == 0 ? sum
                  : sum + prior->log_density(prior->user, (int)ends->place, ends->row.j, x) +
                        (pow(x - law.mean, 2) / law.variance + log(M_PI_2 * law.variance)) / 2;
}

static void step_pair(const prc_regressions *all, const end *ends, const prc_pair_prior *prior,
                      prc_random *random)
{
    double *precision = all->lane->precision, weights = 0, sum = 0;
    for (const end *e = ends; e < ends + 2; e++) {
        const double mode = (e->shape + sqrt(e->shape * e->shape + e->a * e->b)) / e->a;
        const double curvature = (e->shape + e->b / mode) / (mode * mode);
        weights += curvature * e->slope * e->slope;
        sum += curvature * e->slope * (e->base - mode);
    }
    const normal law = {sum / weights, WIDENING * WIDENING / weights};
    const double now = precision[ends->row.first + ends->place];
    const double next = now != 0 && prc_random_uniform(random) < 0.5
                            ? 0
                            : law.mean + sqrt(law.variance) * prc_random_normal(random);
    if (log_weight(ends, prior, law, next) - log_weight(ends, prior, law, now) >
        -prc_random_exponential(random)) {
        for (const end *e = ends; e < ends + 2; e++) {
            precision[e->row.first + e->place] = next;
            prc_pulls_find(all, &e->row);
            prc_diagonal_set(all, &e->row, e->base - e->slope * next);
        }
        prior->changed(prior->user, (int)ends->place, ends->row.j, next);
    }
}

void prc_pseudo_pairs(const prc_conditional *column, const prc_pair_prior *prior,
                      prc_random *random)
{
    const prc_regressions *all = column->shared;
    const prc_group *data = &all->lane->data;
    const prc_row *row = &column->row;
    const prc_predictor *own = all->predictors + row->first;
    const float *products = prc_group_square(data, row->j);
    for (int k = 1; k < row->count && row->others[k] < row->j; k++) {
        const size_t slot = row->first + k;
        if (pow(products[k], 2) > prior->least_square * own->squares * own[k].squares &&
            !(data->unseen && data->unseen[slot])) {
            const end ends[] = {open_end(all, row->j, slot),
                                open_end(all, row->others[k], data->layout.twin[slot])};
            step_pair(all, ends, prior, random);
        }
    }
}
