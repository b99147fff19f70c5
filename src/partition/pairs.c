#include "partition/pairs.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

#define MAX_PARENTS 12
#define PARENT_EVIDENCE 2.5
/* About the score of that evidence. Candidates left over at the cap on parents count for no more.
 */
#define UNSELECTED_SCORE 3.5
#define BINS 100
#define BIN_WIDTH 0.2
/* Bayes factors are stored between these logarithms, so that sums of them stay finite. */
#define LOG_FLOOR (-40.0)
#define LOG_CEILING 600.0
#define MAX_CORRELATION (1 - 1e-12)

double prc_log_add(double a, double b)
{
    double high = fmax(a, b);
    return isinf(high) ? high : high + log1p(exp(-fabs(a - b)));
}

double prc_occam_factor(prc_strength strength, double z, double variance)
{
    double total = variance + strength.spread * strength.spread;
    double gap = fabs(z) - strength.centre;
    double both_signs = 0.5 + 0.5 * exp(-2 * fabs(z) * strength.centre / total);
    return log(both_signs * sqrt(variance / total)) - 0.5 * gap * gap / total;
}

static double information(double r, double n)
{
    double size = fmin(fabs(r), MAX_CORRELATION);
    return -0.5 * fmax(n - 1, 0) * log1p(-size * size);
}

double prc_fisher(double r)
{
    return atanh(fmin(fabs(r), MAX_CORRELATION));
}

double prc_correlation_evidence(prc_strength strength, double r, double n)
{
    return n > 1 ? information(r, n) + prc_occam_factor(strength, prc_fisher(r), 1 / (n - 1)) : 0;
}

double prc_pairs_evidence(const prc_pairs *pairs, double r, double n)
{
    if (n <= 1) {
        return 0;
    }
    double z = prc_fisher(r);
    double total = -INFINITY;
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        total = prc_log_add(total, prc_occam_factor(pairs->strengths[s], z, 1 / (n - 1)));
    }
    return information(r, n) + total - log(PRC_STRENGTHS);
}

static double stored(double log_factor)
{
    return exp(fmin(fmax(log_factor, LOG_FLOOR), LOG_CEILING));
}

/* The narrow strengths are so many standard errors, since a weaker link could not be told from
 * none. The last one is broad. */
static void choose_strengths(prc_pairs *pairs)
{
    const double errors[PRC_STRENGTHS - 1] = {3.2, 4.5, 6.2};
    double error = 1 / sqrt(fmax(pairs->n, 1));
    for (int s = 0; s < PRC_STRENGTHS - 1; s++) {
        pairs->strengths[s] = (prc_strength){errors[s] * error, 0.2 * errors[s] * error};
    }
    double broad = fmax(0.7, 7 * error);
    pairs->strengths[PRC_STRENGTHS - 1] = (prc_strength){broad, broad / 3};
}

static void fill_marginal(prc_pairs *pairs, const double *scatter)
{
    int p = pairs->p;
    for (int i = 0; i < p; i++) {
        pairs->correlation[i * p + i] = 1;
        for (int j = 0; j < i; j++) {
            double scale = sqrt(scatter[i * p + i]) * sqrt(scatter[j * p + j]);
            double r = scale > 0 ? scatter[i * p + j] / scale : 0;
            pairs->correlation[i * p + j] = r;
            pairs->information[i * p + j] = information(r, pairs->n);
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                pairs->marginal[s][i * p + j] =
                    stored(prc_correlation_evidence(pairs->strengths[s], r, pairs->n));
            }
        }
    }
    prc_matrix_mirror(p, pairs->correlation);
    prc_matrix_mirror(p, pairs->information);
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        prc_matrix_mirror(p, pairs->marginal[s]);
    }
}

static bool fill_partial(prc_pairs *pairs)
{
    double *inverse = pairs->partial;
    int p = pairs->p;
    double ratio = p / fmax(pairs->n, 1);
    memcpy(inverse, pairs->correlation, prc_square(p) * sizeof *inverse);
    for (int i = 0; i < p; i++) {
        inverse[i * p + i] += 1e-6 + 0.3 * ratio;
    }
    if (!prc_matrix_invert(p, inverse, inverse, NULL)) {
        return false;
    }
    for (int i = 0; i < p; i++) {
        pairs->work[i] = sqrt(inverse[i * p + i]);
    }
    prc_matrix_rescale(p, inverse, pairs->work, -1, inverse);
    return true;
}

/* Prim's order, from the most central variable: each variable follows one that it is close to, so
 * that few parents explain it. */
static void order_by_closeness(const prc_pairs *pairs, int *order, double *closeness)
{
    int p = pairs->p;
    for (int i = 0; i < p; i++) {
        order[i] = i;
        closeness[i] = 0;
        for (int j = 0; j < p; j++) {
            closeness[i] += pairs->information[i * p + j];
        }
    }
    for (int place = 0; place < p; place++) {
        int best = place;
        for (int other = place + 1; other < p; other++) {
            best = closeness[order[other]] > closeness[order[best]] ? other : best;
        }
        int next = order[best];
        order[best] = order[place];
        order[place] = next;
        for (int i = 0; i < p; i++) {
            closeness[i] = fmax(place > 0 ? closeness[i] : 0, pairs->information[next * p + i]);
        }
    }
}

/* The correlations of one variable with those before it, after regression on the parents so far. */
typedef struct regression {
    int count;
    const int *earlier;
    double *covariance, *variance; /* of each earlier variable's residual */
    double residual;               /* the variance of the variable's own */
    double *loadings;              /* of the earlier variables on each orthogonalised parent */
    int parents;
} regression;

static double residual_correlation(const regression *fit, int a)
{
    double scale = fit->variance[a] * fit->residual;
    return fit->variance[a] > 1e-9 && scale > 0 ? fit->covariance[a] / sqrt(scale) : 0;
}

static void add_parent(const prc_pairs *pairs, regression *fit, int parent)
{
    double *loading = fit->loadings + fit->parents * fit->count;
    const double *row = pairs->correlation + fit->earlier[parent] * pairs->p;
    for (int a = 0; a < fit->count; a++) {
        loading[a] = row[fit->earlier[a]];
    }
    for (int t = 0; t < fit->parents; t++) {
        const double *before = fit->loadings + t * fit->count;
        prc_vector()->axpy((size_t)fit->count, -before[parent], before, loading);
    }
    double scale = 1 / sqrt(fit->variance[parent]);
    double own = fit->covariance[parent] * scale;
    for (int a = 0; a < fit->count; a++) {
        loading[a] *= scale;
        fit->variance[a] -= loading[a] * loading[a];
        fit->covariance[a] -= own * loading[a];
    }
    fit->residual -= own * own;
    fit->parents++;
}

static regression start_regression(const prc_pairs *pairs, int i, int count, const int *earlier)
{
    int p = pairs->p;
    regression fit = {count, earlier, pairs->work, pairs->work + p, 1, pairs->work + 2 * p, 0};
    for (int a = 0; a < count; a++) {
        fit.covariance[a] = pairs->correlation[i * p + earlier[a]];
        fit.variance[a] = 1;
    }
    return fit;
}

/* One step of forward selection. Gives the place of the new parent, or -1 if none has a log Bayes
 * factor of at least `threshold`. */
static int select_parent(const prc_pairs *pairs, regression *fit, double threshold,
                         double *correlation)
{
    int best = -1;
    double size = 0;
    for (int a = 0; a < fit->count && fit->parents < fmin(MAX_PARENTS, pairs->n / 4); a++) {
        double r = fabs(residual_correlation(fit, a));
        best = r > size ? a : best;
        size = fmax(size, r);
    }
    *correlation = size;
    if (best < 0 || prc_pairs_evidence(pairs, size, pairs->n - fit->parents) < threshold) {
        return -1;
    }
    add_parent(pairs, fit, best);
    return best;
}

static double standard_score(double r, double n)
{
    return prc_fisher(r) * sqrt(fmax(n - 1, 0));
}

/* Leaves in `conditional` the standard score of each edge given the parents before it. By the chain
 * rule the parents' factors multiply to that of the whole regression, so no dependence is counted
 * twice. */
static void score_edges(prc_pairs *pairs, int place)
{
    int p = pairs->p, i = pairs->order[place];
    double *row = pairs->conditional + i * p, r = 0;
    regression fit = start_regression(pairs, i, place, pairs->order);
    for (int a = 0; (a = select_parent(pairs, &fit, PARENT_EVIDENCE, &r)) >= 0;) {
        row[fit.earlier[a]] = standard_score(r, pairs->n - fit.parents + 1);
    }
    for (int a = 0; a < place; a++) {
        int j = fit.earlier[a];
        if (row[j] == 0) {
            row[j] = fmin(standard_score(residual_correlation(&fit, a), pairs->n - fit.parents),
                          UNSELECTED_SCORE);
        }
        pairs->conditional[j * p + i] = row[j];
    }
}

static double score_evidence(const prc_pairs *pairs, int strength, double score)
{
    double r = tanh(score / sqrt(fmax(pairs->n - 1, 1)));
    return prc_correlation_evidence(pairs->strengths[strength], r, pairs->n);
}

/* The share of each strength among the edges, by EM on a histogram of the scores. Where all edges
 * are strong, a variable without one is then known to be alone. */
static void learn_shares(const prc_pairs *pairs, double *shares)
{
    double counts[BINS] = {0}, factors[BINS][PRC_STRENGTHS], edges[PRC_STRENGTHS], total = 0;
    for (int i = 0; i < pairs->p; i++) {
        for (int j = 0; j < i; j++) {
            counts[(int)fmin(pairs->conditional[i * pairs->p + j] / BIN_WIDTH, BINS - 1)]++;
        }
    }
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        edges[s] = (double)pairs->p / PRC_STRENGTHS;
        for (int bin = 0; bin < BINS; bin++) {
            factors[bin][s] = stored(score_evidence(pairs, s, (bin + 0.5) * BIN_WIDTH));
        }
    }
    for (int step = 0; step < 50; step++) {
        double next[PRC_STRENGTHS] = {0};
        for (int bin = 0; bin < BINS; bin++) {
            double sum = (double)prc_pair_count(pairs->p);
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                sum += edges[s] * factors[bin][s];
            }
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                next[s] += counts[bin] * (edges[s] * factors[bin][s] / sum);
            }
        }
        total = 0;
        for (int s = 0; s < PRC_STRENGTHS; s++) {
            total += edges[s] = next[s] + 1;
        }
    }
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        shares[s] = edges[s] / total;
    }
}

static void scores_to_factors(prc_pairs *pairs)
{
    int p = pairs->p;
    double shares[PRC_STRENGTHS];
    learn_shares(pairs, shares);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            double factor = 0;
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                factor +=
                    shares[s] * stored(score_evidence(pairs, s, pairs->conditional[i * p + j]));
            }
            pairs->conditional[i * p + j] = factor;
        }
    }
    prc_matrix_mirror(p, pairs->conditional);
}

double prc_pairs_dependence(const prc_pairs *pairs, const int *label)
{
    double total = 0, r = 0, threshold = log(pairs->p) + PARENT_EVIDENCE;
    for (int place = 1; place < pairs->p; place++) {
        int i = pairs->order[place], count = 0;
        for (int before = 0; before < place; before++) {
            if (label[pairs->order[before]] == label[i]) {
                pairs->earlier[count++] = pairs->order[before];
            }
        }
        regression fit = start_regression(pairs, i, count, pairs->earlier);
        while (select_parent(pairs, &fit, threshold, &r) >= 0) {
        }
        total -= 0.5 * log(fmax(fit.residual, 1e-12));
    }
    return total;
}

precisio_status prc_pairs_init(prc_context *context, prc_pool *pool, int p, double n,
                               const double *scatter, prc_pairs *pairs)
{
    precisio_status status = PRECISIO_OK;
    *pairs = (prc_pairs){.p = p, .n = n};
    pairs->correlation = PRC_NEW(pool, double, prc_square(p));
    pairs->partial = PRC_NEW(pool, double, prc_square(p));
    pairs->information = PRC_NEW(pool, double, prc_square(p));
    pairs->conditional = PRC_NEW(pool, double, prc_square(p));
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        pairs->marginal[s] = PRC_NEW(pool, double, prc_square(p));
    }
    pairs->work = PRC_NEW(pool, double, (MAX_PARENTS + 2) * p);
    pairs->order = PRC_NEW(pool, int, p);
    pairs->earlier = PRC_NEW(pool, int, p);
    PRC_TRY(PRC_CHECK(context, pool));

    choose_strengths(pairs);
    fill_marginal(pairs, scatter);
    if (!fill_partial(pairs)) {
        PRC_TRY(PRC_REFUSE(context, "the covariance matrix has a negative eigenvalue; give the "
                                    "table that it came from instead"));
    }
    order_by_closeness(pairs, pairs->order, pairs->work);
    for (int place = 1; place < p; place++) {
        score_edges(pairs, place);
        PRC_TRY(prc_progress(context, 0));
    }
    scores_to_factors(pairs);
done:
    return status;
}
