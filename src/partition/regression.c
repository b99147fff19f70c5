#include "partition/regression.h"

#include <math.h>

/* With fewer, selection would fit noise. */
#define ROWS_FOR_A_PARENT 4
/* The variance below which a candidate's residual is rounding error. */
#define EXPLAINED 1e-9

double prc_regression_correlation(const prc_regression *fit, int a)
{
    const prc_forward *own = &fit->forward;
    double scale = own->left[a] * own->residual;
    return own->left[a] > EXPLAINED && scale > 0 ? own->cross[a] / sqrt(scale) : 0;
}

static void gather(const prc_pairs *pairs, const prc_regression *fit, int i, double *out)
{
    for (int a = 0; a < fit->forward.count; a++) {
        out[a] = pairs->correlation[i * pairs->p + fit->earlier[a]];
    }
}

prc_regression prc_regression_start(const prc_pairs *pairs, int i, int count, const int *earlier)
{
    int p = pairs->p;
    double *work = pairs->work;
    prc_regression fit = {earlier, {count, 0, work, work + p, work + 2 * p, work + 3 * p, 1}};
    gather(pairs, &fit, i, fit.forward.cross);
    for (int a = 0; a < count; a++) {
        fit.forward.left[a] = 1;
        fit.forward.least[a] = EXPLAINED;
    }
    return fit;
}

int prc_regression_step(const prc_pairs *pairs, prc_regression *fit, double threshold,
                        double *correlation)
{
    prc_forward *own = &fit->forward;
    double gain;
    const bool has_room = own->chosen < fmin(PRC_MOST_PARENTS, pairs->n / ROWS_FOR_A_PARENT);
    const int best = has_room && own->residual > 0 ? prc_forward_best(own, &gain) : -1;
    *correlation = best < 0 ? 0 : fabs(prc_regression_correlation(fit, best));
    if (best < 0 || prc_pairs_evidence(pairs, *correlation, pairs->n - own->chosen) < threshold) {
        return -1;
    }
    gather(pairs, fit, fit->earlier[best], prc_forward_next(own));
    prc_forward_add(own, best);
    return best;
}
