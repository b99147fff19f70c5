#include "partition/regression.h"

#include <math.h>

#include "base/vector.h"

/* With fewer, selection would fit noise. */
#define ROWS_FOR_A_PARENT 4
/* The variance below which a candidate's residual is rounding error. */
#define EXPLAINED 1e-9

double prc_regression_correlation(const prc_regression *fit, int a)
{
    double scale = fit->variance[a] * fit->residual;
    return fit->variance[a] > EXPLAINED && scale > 0 ? fit->covariance[a] / sqrt(scale) : 0;
}

static void add_parent(const prc_pairs *pairs, prc_regression *fit, int parent)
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

prc_regression prc_regression_start(const prc_pairs *pairs, int i, int count, const int *earlier)
{
    int p = pairs->p;
    prc_regression fit = {count, earlier, pairs->work, pairs->work + p, 1, pairs->work + 2 * p, 0};
    for (int a = 0; a < count; a++) {
        fit.covariance[a] = pairs->correlation[i * p + earlier[a]];
        fit.variance[a] = 1;
    }
    return fit;
}

int prc_regression_step(const prc_pairs *pairs, prc_regression *fit, double threshold,
                        double *correlation)
{
    int best = -1;
    double size = 0;
    const bool has_room = fit->parents < fmin(PRC_MOST_PARENTS, pairs->n / ROWS_FOR_A_PARENT);
    for (int a = 0; a < fit->count && has_room; a++) {
        double r = fabs(prc_regression_correlation(fit, a));
        best = r > size ? a : best;
        size = r > size ? r : size;
    }
    *correlation = size;
    if (best < 0 || prc_pairs_evidence(pairs, size, pairs->n - fit->parents) < threshold) {
        return -1;
    }
    add_parent(pairs, fit, best);
    return best;
}
