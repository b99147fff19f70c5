/* Truncated normals against GSL's normal tails. */
#include "support/check.h"

#include <gsl/gsl_sf_erf.h>

#include "base/truncated.h"

enum { DRAWS = 40000, BINS = 8 };

static double *draw_between(double low, double high)
{
    double *lower = NEW(double, DRAWS), *upper = NEW(double, DRAWS), *draws = NEW(double, DRAWS);
    prc_random random;
    prc_random_seed(&random, 1);
    for (int d = 0; d < DRAWS; d++) {
        lower[d] = low;
        upper[d] = high;
    }
    prc_random_truncated(&random, DRAWS, lower, upper, draws);
    return draws;
}

/* Of the probability above `low`, the share that lies below x. */
static double share_below(double low, double x)
{
    const double above_low = isinf(low) ? 0 : gsl_sf_log_erfc(low / M_SQRT2) - M_LN2;
    return isinf(x) ? 1 : -expm1(gsl_sf_log_erfc(x / M_SQRT2) - M_LN2 - above_low);
}

TEST(draws_follow_the_law_in_the_centre_and_far_out_on_both_sides)
{
    const double limits[][2] = {
        {-INFINITY, INFINITY}, {-3, INFINITY}, {0, INFINITY}, {-0.4, 1.1},   {1.9, 2.1},
        {0.3, 0.30001},        {5, 5.5},       {9, INFINITY}, {30, INFINITY}};
    for (size_t k = 0; k < 2 * sizeof limits / sizeof *limits; k++) {
        const double low = limits[k / 2][0], high = limits[k / 2][1], sign = k % 2 ? -1 : 1;
        const double *draws = k % 2 ? draw_between(-high, -low) : draw_between(low, high);
        double shares[BINS + 1] = {0};
        for (int d = 0; d < DRAWS; d++) {
            const double x = sign * draws[d];
            assert_true(low <= x && x <= high);
            shares[(int)(BINS * share_below(low, x) / share_below(low, high))] += 1.0 / DRAWS;
        }
        for (int b = 0; b < BINS; b++) {
            assert_near(shares[b], 1.0 / BINS, 0.006);
        }
    }
}

TEST(past_the_reach_of_doubles_a_draw_is_the_nearer_end)
{
    assert_near(draw_between(60, INFINITY)[0], 60, 0.02);
    assert_near(draw_between(-2e9, -1e9)[0], -1e9, 0.02);
    assert_near(draw_between(2, 2)[0], 2, 0);
}

RUN_TESTS(CASE(draws_follow_the_law_in_the_centre_and_far_out_on_both_sides),
          CASE(past_the_reach_of_doubles_a_draw_is_the_nearer_end))
