#include "fiedler/pairs.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

#define MAX_PARENTS 12
#define PARENT_EVIDENCE 2.5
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
    pairs->strengths[PRC_STRENGTHS - 1] = (prc_strength){broad, 0.45 * broad};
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

static bool fill_partial(prc_pairs *pairs, double *scratch)
{
    int p = pairs->p;
    double ratio = p / fmax(pairs->n, 1);
    memcpy(scratch, pairs->correlation, prc_square(p) * sizeof *scratch);
    for (int i = 0; i < p; i++) {
        scratch[i * p + i] += 1e-6 + 0.3 * ratio;
    }
    if (!prc_matrix_invert(p, scratch, scratch, NULL)) {
        return false;
    }
    prc_matrix_pcor(p, scratch, pairs->partial);
    return true;
}

/* Prim's order, from the strongest pair: each variable follows one that it is close to, so that few
 * parents explain it. */
static void order_by_closeness(const prc_pairs *pairs, int *order, double *closeness)
{
    int p = pairs->p;
    for (int i = 0; i < p; i++) {
        order[i] = i;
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

/* Forward selection. By the chain rule the factors of the parents multiply to that of the whole
 * regression, so no dependence is counted twice. */
static void regress_on_earlier(prc_pairs *pairs, regression *fit, int i)
{
    double *row = pairs->conditional + i * pairs->p;
    for (int a = 0; a < fit->count; a++) {
        fit->covariance[a] = pairs->correlation[i * pairs->p + fit->earlier[a]];
        fit->variance[a] = 1;
    }
    while (fit->parents < MAX_PARENTS && fit->parents < pairs->n / 4) {
        int best = 0;
        double size = 0;
        for (int a = 0; a < fit->count; a++) {
            double r = fabs(residual_correlation(fit, a));
            best = r > size ? a : best;
            size = fmax(size, r);
        }
        double evidence = prc_pairs_evidence(pairs, size, pairs->n - fit->parents);
        if (evidence < PARENT_EVIDENCE) {
            break;
        }
        row[fit->earlier[best]] = stored(evidence);
        add_parent(pairs, fit, best);
    }
    for (int a = 0; a < fit->count; a++) {
        int j = fit->earlier[a];
        if (row[j] == 0) {
            double r = residual_correlation(fit, a);
            row[j] = stored(
                fmin(prc_pairs_evidence(pairs, r, pairs->n - fit->parents), PARENT_EVIDENCE));
        }
        pairs->conditional[j * pairs->p + i] = row[j];
    }
}

precisio_status prc_pairs_init(prc_context *context, prc_pool *pool, int p, double n,
                               const double *scatter, prc_pairs *pairs)
{
    precisio_status status = PRECISIO_OK;
    prc_pool local = {0};
    *pairs = (prc_pairs){.p = p, .n = n};
    pairs->correlation = PRC_NEW(pool, double, prc_square(p));
    pairs->partial = PRC_NEW(pool, double, prc_square(p));
    pairs->information = PRC_NEW(pool, double, prc_square(p));
    pairs->conditional = PRC_NEW(pool, double, prc_square(p));
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        pairs->marginal[s] = PRC_NEW(pool, double, prc_square(p));
    }
    double *scratch = PRC_NEW(&local, double, prc_square(p));
    double *vectors = PRC_NEW(&local, double, (MAX_PARENTS + 2) * p);
    int *order = PRC_NEW(&local, int, p);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &local));

    choose_strengths(pairs);
    fill_marginal(pairs, scatter);
    if (!fill_partial(pairs, scratch)) {
        PRC_TRY(PRC_REFUSE(context, "the covariance matrix has a negative eigenvalue; give the "
                                    "table that it came from instead"));
    }
    order_by_closeness(pairs, order, vectors);
    for (int place = 1; place < p; place++) {
        regression fit = {.count = place,
                          .earlier = order,
                          .covariance = vectors,
                          .variance = vectors + p,
                          .residual = 1,
                          .loadings = vectors + 2 * p};
        regress_on_earlier(pairs, &fit, order[place]);
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&local);
    return status;
}
