#include "network/ties.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "network/centrality.h"
#include "network/joint.h"
#include "network/traced.h"
#include "network/worth.h"

/* A slab's size, in Fisher's z, is log-uniform from the least that the rows could show up to 1. For
 * one contrast that is this many standard errors, as in the default prior. */
enum { SLABS = 16, ROUNDS = 30 };
static const double LEAST_SIZE = 1.5, MOST_FLOOR = 0.5;
/* Where there is misfit, a smaller tie is no edge, as for any other pair. */
static const double LEAST_EDGE = 0.05;
/* Categories that fix each other have the size 1, which has no z. */
static const double LARGEST = 0.999;

/* A pair's partial correlations, as z, are normal about their true values. */
typedef struct tie {
    size_t pair;
    double count;     /* of those; 0 if the rows say nothing */
    double precision; /* of each: the rows, times the fewer contrasts of the two ends */
    double size, correlation;
    double variances[SLABS],
        factors[SLABS]; /* in units of 1 / precision; relative to `log_factor` */
    double log_factor, probability;
} tie;

typedef struct finder {
    const prc_dataset *dataset;
    prc_posterior *posterior;
    prc_joint joint;
    prc_worth worth;
    int *nominal; /* each variable's place among the nominal ones, from 1; or 0 */
    int count;
    tie *ties;
    double *variances; /* the variables' sums of squares, with all that the categories explain */
} finder;

static double sum_block(const double *matrix, int width, const int rows[2], const int columns[2])
{
    double sum = 0;
    for (int z = rows[0]; z < rows[1]; z++) {
        const double *x = matrix + (size_t)z * width + columns[0];
        sum += prc_vector()->dot((size_t)(columns[1] - columns[0]), x, x);
    }
    return sum;
}

/* The size is the root mean square of the canonical partial correlations. */
static tie measure(const finder *f, size_t pair)
{
    const prc_joint *joint = &f->joint;
    const prc_pair ends = f->posterior->pairs[pair];
    const int own = f->nominal[ends.i] ? ends.i : ends.j, other = ends.i + ends.j - own;
    const bool both = f->nominal[other] > 0;
    const int *rows = joint->first + f->nominal[own] - 1, single[] = {other, other + 1};
    const int *columns = both ? joint->first + f->nominal[other] - 1 : single;
    const int width = both ? joint->q : f->dataset->p;
    const double fewer = fmin(rows[1] - rows[0], columns[1] - columns[0]);
    if (fewer == 0 || !prc_group_sees(f->posterior->data, own, other)) {
        return (tie){.pair = pair};
    }
    const double partial = sum_block(both ? joint->among : joint->partials, width, rows, columns);
    const double plain = sum_block(both ? joint->overlaps : joint->products, width, rows, columns);
    return (tie){pair, (rows[1] - rows[0]) * (columns[1] - columns[0]),
                 fewer * fmax(prc_worth_rows(&f->worth, own, other) - (both ? joint->spent : 0), 1),
                 atanh(fmin(sqrt(partial / fewer), LARGEST)),
                 .correlation = fmin(sqrt(plain / (both ? fewer : f->variances[other])), 1)};
}

static void weigh_slabs(tie *t)
{
    const double least = fmin(LEAST_SIZE * sqrt(sqrt(t->count) / t->precision), MOST_FLOOR);
    double top = -INFINITY, sum = 0;
    for (int s = 0; s < SLABS; s++) {
        const double size = pow(least, (s + 0.5) / SLABS);
        const double v = t->variances[s] = t->precision * size * size / t->count;
        t->factors[s] = (t->precision * t->size * t->size * v / (1 + v) - t->count * log1p(v)) / 2;
        top = fmax(top, t->factors[s]);
    }
    for (int s = 0; s < SLABS; s++) {
        sum += t->factors[s] = exp(t->factors[s] - top);
    }
    t->log_factor = top + log(sum / SLABS);
}

/* Each pair's prior odds are those that the other ties give, by Laplace's rule, which starts from
 * one edge among as many pairs as have one in the rest of the network. */
static void find_probabilities(const finder *f, double pairs_each)
{
    double sum = 0, seen = 0;
    for (tie *t = f->ties; t < f->ties + f->count; t++) {
        if (t->count > 0) {
            weigh_slabs(t);
            seen++;
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        const double before = sum;
        sum = 0;
        for (tie *t = f->ties; t < f->ties + f->count; t++) {
            const double prior = (1 + before - t->probability) / (pairs_each + seen - 1);
            sum += t->probability =
                t->count > 0 ? 1 / (1 + exp(-t->log_factor) * (1 - prior) / prior) : 0;
        }
    }
}

/* Given that there is a tie. */
static double draw_size(const tie *t, prc_random *random)
{
    const double v = t->variances[prc_random_choice(random, SLABS, t->factors)],
                 share = v / (1 + v);
    const double along =
        share * t->size * sqrt(t->precision) + sqrt(share) * prc_random_normal(random);
    const double across =
        t->count > 1 ? 2 * share * prc_random_gamma(random, (t->count - 1) / 2) : 0;
    return tanh(sqrt((along * along + across) / t->precision));
}

static float *figures_of(const prc_posterior *posterior, int draw)
{
    const prc_trace *trace = &posterior->tallies[draw / posterior->kept]->figures;
    return trace->row_size
               ? (float *)((char *)trace->rows + draw % posterior->kept * trace->row_size)
               : NULL;
}

/* `place` is the pair's among those traced, or -1. `old` has room for the kept draws. */
static void write_tie(prc_posterior *posterior, const tie *t, int place, prc_random *random,
                      double *old)
{
    const prc_pair ends = posterior->pairs[t->pair];
    const int kept = prc_posterior_kept(posterior), p = posterior->p;
    const double least = fmin(posterior->bound, LEAST_EDGE);
    double sum = 0, squares = 0, above = 0;
    prc_posterior_pair(posterior, t->pair, old);
    for (int d = 0; d < kept; d++) {
        const double size = t->count > 0 ? draw_size(t, random) : 0;
        const double draw = prc_random_uniform(random) < t->probability ? size : 0;
        const double before = place < 0 ? posterior->pcor[t->pair] : old[d];
        float *figures = figures_of(posterior, d);
        sum += size;
        squares += size * size;
        above += size > least;
        if (place >= 0) {
            ((float *)prc_traced_draw(posterior, d))[place] = (float)draw;
        }
        for (int side = 0; figures && side < 2; side++) {
            const int j = side ? ends.j : ends.i;
            figures[PRC_STRENGTH * p + j] =
                (float)fmax(figures[PRC_STRENGTH * p + j] + draw - fabs(before), 0);
            figures[PRC_EXPECTED_INFLUENCE * p + j] += (float)(draw - before);
        }
    }
    const double mean = t->probability * sum / kept;
    posterior->pcor[t->pair] = posterior->observed[t->pair] = mean;
    posterior->pcor_sd[t->pair] = sqrt(fmax(t->probability * squares / kept - mean * mean, 0));
    posterior->positive[t->pair] = t->probability * above / kept;
    posterior->negative[t->pair] = 0;
}

/* The posterior is given the contrasts that are covariates. Correlations and predictabilities are
 * not, so they get back what those explain. */
static void restore_explained(const finder *f, const prc_rows *rows)
{
    const prc_posterior *posterior = f->posterior;
    const size_t p = (size_t)posterior->p;
    const double *slopes = f->joint.slopes, *end = slopes + rows->contrasts * p;
    const double unit = posterior->data->latent.weights ? posterior->data->n / rows->count : 1;
    for (size_t j = 0; j < p; j++) {
        f->variances[j] = posterior->scatter[j * p + j];
        for (const double *s = slopes; s < end; s += p) {
            f->variances[j] += unit * s[j] * s[j];
        }
        for (int d = 0; d < prc_posterior_kept(posterior) && figures_of(posterior, d); d++) {
            float *share = figures_of(posterior, d) + PRC_PREDICTABILITY * p + j;
            *share = (float)(1 - (1 - *share) * posterior->scatter[j * p + j] / f->variances[j]);
        }
    }
    for (size_t pair = 0; posterior->correlation && pair < posterior->pair_count; pair++) {
        const prc_pair ends = posterior->pairs[pair];
        double product = posterior->scatter[ends.i * p + ends.j];
        for (const double *s = slopes; s < end; s += p) {
            product += unit * s[ends.i] * s[ends.j];
        }
        posterior->correlation[pair] = product / sqrt(f->variances[ends.i] * f->variances[ends.j]);
    }
}

static void find_ties(finder *f)
{
    const prc_posterior *posterior = f->posterior;
    double edges = 1, pairs = 2;
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        const prc_pair ends = posterior->pairs[pair];
        if (f->nominal[ends.i] || f->nominal[ends.j]) {
            f->ties[f->count++] = measure(f, pair);
        } else {
            edges += fabs(posterior->positive[pair] - posterior->negative[pair]);
            pairs++;
        }
    }
    find_probabilities(f, pairs / edges);
}

static void write_ties(const finder *f, prc_random *random, double *draws)
{
    const prc_traced traced = prc_traced_pairs(f->posterior);
    int place = 0;
    for (const tie *t = f->ties; t < f->ties + f->count; t++) {
        while (place < traced.count && (size_t)traced.pairs[place] < t->pair) {
            place++;
        }
        const bool found = place < traced.count && (size_t)traced.pairs[place] == t->pair;
        write_tie(f->posterior, t, found ? place : -1, random, draws);
        if (f->posterior->correlation) {
            f->posterior->correlation[t->pair] = t->count > 0 ? t->correlation : NAN;
        }
    }
}

static void find_effects(const finder *f, double *effects)
{
    const prc_joint *joint = &f->joint;
    const size_t p = (size_t)f->dataset->p, q = (size_t)joint->q;
    for (size_t c = 0; c < joint->categories; c++, effects += p) {
        for (size_t z = 0; z < q; z++) {
            prc_vector()->axpy(p, joint->codes[c * q + z], joint->effects + z * p, effects);
        }
        for (size_t j = 0; j < p; j++) {
            effects[j] = f->nominal[j] ? NAN : effects[j];
        }
    }
}

precisio_status prc_ties_find(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              int group, uint64_t seed, prc_posterior *posterior, double **effects)
{
    precisio_status status;
    prc_pool scratch = {0};
    const size_t p = (size_t)dataset->p;
    finder f = {dataset, posterior, .nominal = PRC_NEW(&scratch, int, p),
                .ties = PRC_NEW(&scratch, tie, p * dataset->nominal_count),
                .variances = PRC_NEW(&scratch, double, p)};
    double *draws = PRC_NEW(&scratch, double, prc_posterior_kept(posterior));
    prc_random random;
    prc_random_seed(&random, seed);
    prc_worth_new(&scratch, posterior->data, &f.worth);
    PRC_TRY(prc_joint_make(context, &scratch, dataset, group, posterior, &random, &f.joint));
    *effects = PRC_NEW(pool, double, f.joint.categories *p);
    posterior->unsigned_variables = PRC_NEW(pool, bool, p);
    PRC_TRY(PRC_CHECK(context, pool));
    for (int a = 0; a < dataset->nominal_count; a++) {
        f.nominal[dataset->nominals[a].variable] = a + 1;
        posterior->unsigned_variables[dataset->nominals[a].variable] = true;
    }
    restore_explained(&f, &dataset->rows[group]);
    find_ties(&f);
    write_ties(&f, &random, draws);
    find_effects(&f, *effects);
done:
    prc_pool_free(&scratch);
    return status;
}
