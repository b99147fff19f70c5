#include "partition/scatters.h"

#include <math.h>

double prc_scatters_total(const prc_scatters *groups)
{
    double n = 0;
    for (int g = 0; g < groups->count; g++) {
        n += groups->n[g];
    }
    return n;
}

void prc_scatters_correlation(const prc_scatters *groups, int group, int count, const int *members,
                              double *correlation)
{
    const double *scatter = groups->scatter[group];
    int p = groups->p;
    /* The last row holds the scales until its own turn. */
    double *scale = correlation + (count - 1) * count;
    for (int a = 0; a < count; a++) {
        double variance = scatter[(members ? members[a] : a) * (p + 1)];
        scale[a] = variance > 0 ? 1 / sqrt(variance) : 0;
    }
    for (int a = 0; a < count; a++) {
        const double *row = scatter + (members ? members[a] : a) * p, own = scale[a];
        for (int b = 0; b < count; b++) {
            correlation[a * count + b] = row[members ? members[b] : b] * (own * scale[b]);
        }
        correlation[a * count + a] = 1;
    }
}
