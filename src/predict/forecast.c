/* Quantiles of a mixture of groups, each on a scale of its own. */
#include "predict/law.h"

/* Halvings of the range between the groups' own quantiles. */
enum { BISECTIONS = 16 };

static double normal_cdf(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

double prc_forecasts_quantile(int count, const prc_forecast *forecasts, double z)
{
    double low = INFINITY, high = -INFINITY, total = 0;
    for (const prc_forecast *f = forecasts; f < forecasts + count; f++) {
        const double own = fmax(prc_scale_value(f->scale, f->mean + z * f->spread),
                                f->scale->positive ? 0 : -INFINITY);
        low = fmin(low, own);
        high = fmax(high, own);
        total += f->weight;
    }
    if (!(low < high)) {
        return isfinite(low) && isfinite(forecasts->mean + forecasts->spread) ? low : NAN;
    }
    const double wanted = total * normal_cdf(z);
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = low + (high - low) / 2;
        double reached = 0;
        for (const prc_forecast *f = forecasts; f < forecasts + count; f++) {
            reached +=
                f->weight * normal_cdf((prc_scale_cut(f->scale, middle) - f->mean) / f->spread);
        }
        *(reached < wanted ? &low : &high) = middle;
    }
    const prc_knot *knot = prc_scale_knot(forecasts->scale, high);
    const bool atom =
        knot && prc_knot_is_atom(knot) && (knot->value >= low || forecasts->scale->discrete);
    return atom ? knot->value : high;
}
