#include "fiedler/rises.h"

#include <math.h>

#include "base/matrix.h"

void prc_rises_bind(prc_rises *rises, int p, prc_arena *arena)
{
    rises->p = p;
    rises->rises = PRC_TAKE(arena, double, p);
    rises->falls = PRC_TAKE(arena, double, p);
    rises->dual = PRC_TAKE(arena, double, prc_square(p));
    rises->means = PRC_TAKE(arena, double, p);
    rises->starts = PRC_TAKE(arena, int, p + 1);
}

bool prc_rises_split(const prc_rises *r, const double *delta)
{
    for (int l = 1; l < r->p; l++) {
        r->rises[l] = l > 1 ? r->rises[l - 1] + fmax(delta[l] - delta[l - 1], 0) : 0;
        r->falls[l] = delta[l] - r->rises[l];
    }
    return r->rises[r->p - 1] > 0;
}

/* The nearest averages of the rises to rising values: they lose the rising sequence that best fits
 * their excess, found by pooling adjacent violators. */
static void project(const prc_rises *r, double *values)
{
    int *starts = r->starts, runs = 0;
    for (int l = 0; l < r->p - 1; l++) {
        double mean = values[l] - r->rises[l + 1];
        for (starts[runs] = l; runs > 0 && r->means[runs - 1] > mean; runs--) {
            mean += (r->means[runs - 1] - mean) * (starts[runs] - starts[runs - 1]) /
                    (l + 1 - starts[runs - 1]);
        }
        r->means[runs++] = mean;
    }
    for (int l = r->p - 2; l >= 0; l--) {
        runs -= l < starts[runs - 1];
        values[l] -= r->means[runs - 1];
    }
}

double prc_rises_follow(const prc_rises *r, prc_spectrum *spectrum, const double *precision,
                        double pace, double *weights)
{
    const int p = r->p;
    double *y = r->dual, largest = 0;
    prc_spectrum_load(spectrum, p, precision);
    for (size_t e = 0; e < prc_square(p);
         e++) { /* the constant vector stays last, and well apart */
        spectrum->matrix[e] = y[e] + pace * spectrum->matrix[e] + 4 * r->rises[p - 1] / p;
    }
    if (!prc_spectrum_solve(spectrum, p, p, true)) {
        return NAN;
    }
    project(r, spectrum->values);
    for (int i = 0; i < p; i++) {
        for (int j = i; j >= 0; j--) {
            double sum = 0;
            for (int l = 0; l < p - 1; l++) {
                sum += spectrum->values[l] * spectrum->vectors[l * p + i] *
                       spectrum->vectors[l * p + j];
            }
            largest = fmax(largest, fabs(sum - y[i * p + j]));
            y[i * p + j] = y[j * p + i] = sum;
            weights[i * p + j] = weights[j * p + i] =
                fmax(weights[i * p + j] + y[i * p + i] + y[j * p + j] - 2 * sum, 0);
        }
    }
    return largest;
}
