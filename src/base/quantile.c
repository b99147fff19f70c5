#include "base/quantile.h"

#include <gsl/gsl_statistics_double.h>

double prc_quantile(int count, double *draws, double probability)
{
    const double place = probability * (count - 1);
    const size_t below = (size_t)place;
    const double low = gsl_stats_select(draws, 1, count, below);
    return place > below ? low + (place - below) *
                                     (gsl_stats_min(draws + below + 1, 1, count - below - 1) - low)
                         : low;
}
