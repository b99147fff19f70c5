#include "base/moments.h"

#include <math.h>

void prc_center(int count, double *x)
{
    int first = 0, observed = 0;
    while (first < count && isnan(x[first])) {
        first++;
    }
    const double origin = first < count ? x[first] : 0;
    double sum = 0;
    for (int i = first; i < count; i++) {
        observed += !isnan(x[i]);
        sum += isnan(x[i]) ? 0 : x[i] - origin;
    }
    const double mean = observed > 0 ? sum / observed : 0;
    for (int i = first; i < count; i++) {
        x[i] = x[i] - origin - mean;
    }
}

static double sum_squares(int count, const double *x, double factor)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        const double scaled = isnan(x[i]) ? 0 : x[i] * factor;
        sum += scaled * scaled;
    }
    return sum;
}

void prc_center_weighted(int count, const double *weights, double *x)
{
    double sum = 0, total = 0;
    prc_center(count, x);
    for (int i = 0; i < count; i++) {
        sum += isnan(x[i]) ? 0 : weights[i] * x[i];
        total += isnan(x[i]) ? 0 : weights[i];
    }
    for (int i = 0; i < count; i++) {
        x[i] -= sum / total;
    }
}

double prc_norm(int count, const double *x)
{
    const double sum = sum_squares(count, x, 1);
    const double factor = sum > 1e280 ? 0x1p-600 : sum < 1e-280 ? 0x1p600 : 1;
    return factor == 1 ? sqrt(sum) : sqrt(sum_squares(count, x, factor)) / factor;
}
