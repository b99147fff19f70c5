#include "base/forward.h"

#include <math.h>

#include "base/vector.h"

int prc_forward_best(const prc_forward *fit, double *gain)
{
    int best = -1;
    *gain = 0;
    for (int k = 0; k < fit->count; k++) {
        if (fit->cross[k] * fit->cross[k] > *gain * fit->left[k] && fit->left[k] > fit->least[k]) {
            *gain = fit->cross[k] * fit->cross[k] / fit->left[k];
            best = k;
        }
    }
    return best;
}

void prc_forward_add(prc_forward *fit, int candidate)
{
    double *row = prc_forward_next(fit);
    for (const double *earlier = fit->basis; earlier < row; earlier += fit->count) {
        prc_vector()->axpy((size_t)fit->count, -earlier[candidate], earlier, row);
    }
    const double factor = 1 / sqrt(fit->left[candidate]), own = fit->cross[candidate] * factor;
    for (int k = 0; k < fit->count; k++) {
        row[k] *= factor;
        fit->left[k] -= row[k] * row[k];
        fit->cross[k] -= row[k] * own;
    }
    fit->residual -= own * own;
    fit->chosen++;
}
