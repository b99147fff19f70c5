#include "support/check.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_erf.h>

#include "base/random.h"
#include "base/sort.h"

#define PRC_SIMD_SOURCE "base/vector_math.inc"
#include "base/simd_each.h"

TEST(vector_functions_match_the_c_library)
{
    for (int k = 0; k < 3000; k++) {
        const double x = 600 * exp(-0.013 * k);
        double out[4];
        PRC_SIMD_PICK(evaluate)(x, out);
        assert_near(out[0] / exp(-x), 1, 2e-14);
        assert_near(out[1], log(x), 1e-14);
        assert_near(out[2] * sqrt(x), 1, 1e-15);
        assert_near(out[3] * sqrt(2 * M_PI) * gsl_sf_hazard(x), 1, 1e-7);
    }
}

enum { COUNT = 100003 };

/* Kolmogorov and Smirnov's test at the 0.1% level, and no correlation at the lanes' distances. */
static void assert_uniform(const double *u)
{
    int *order = NEW(int, 2 * COUNT);
    prc_sort_order(COUNT, u, order, order + COUNT);
    for (int k = 0; k < COUNT; k++) {
        assert_near(u[order[k]], (k + 0.5) / COUNT, 1.95 / sqrt(COUNT));
    }
    for (int lag = 1; lag <= 2 * PRC_LANES; lag++) {
        double sum = 0;
        for (int k = lag; k < COUNT; k++) {
            sum += 12 * (u[k] - 0.5) * (u[k - lag] - 0.5);
        }
        assert_near(sum / sqrt(COUNT), 0, 4);
    }
}

TEST(variates_follow_their_laws)
{
    prc_random random;
    double *x = NEW(double, prc_padded(COUNT));
    prc_random_seed(&random, 1);
    prc_random_uniforms(&random, COUNT, x);
    assert_uniform(x);
    prc_random_normals(&random, COUNT, x);
    for (int k = 0; k < COUNT; k++) {
        x[k] = gsl_cdf_ugaussian_P(x[k]);
    }
    assert_uniform(x);
    prc_random_exponentials(&random, COUNT, x);
    for (int k = 0; k < COUNT; k++) {
        x[k] = exp(-x[k]);
    }
    assert_uniform(x);
    prc_random_gammas(&random, 1.01, COUNT, x);
    for (int k = 0; k < COUNT; k++) {
        x[k] = gsl_cdf_gamma_P(x[k], 1.01, 1);
    }
    assert_uniform(x);
}

TEST(seeds_that_differ_in_high_bits_differ)
{
    prc_random a, b;
    prc_random_seed(&a, 1);
    prc_random_seed(&b, 1 + (UINT64_C(1) << 40));
    assert_true(prc_random_uniform(&a) != prc_random_uniform(&b));
}

TEST(sorting_is_ordered_and_stable)
{
    prc_random random;
    prc_random_seed(&random, 2);
    const double special[] = {0.0, -0.0, INFINITY, -INFINITY, 1e-310, -1e-310, 1, -1};
    for (int count = 0; count < 300; count += 7) {
        double *keys = NEW(double, count);
        int *order = NEW(int, 2 * count);
        for (int k = 0; k < count; k++) {
            keys[k] = k % 3 ? prc_random_normal(&random) : special[prc_random_index(&random, 8)];
        }
        prc_sort_order(count, keys, order, order + count);
        for (int k = 1; k < count; k++) {
            const int a = order[k - 1], b = order[k];
            assert_true(keys[a] < keys[b] || (keys[a] == keys[b] && a < b));
        }
    }
}

RUN_TESTS(CASE(vector_functions_match_the_c_library), CASE(variates_follow_their_laws),
          CASE(seeds_that_differ_in_high_bits_differ), CASE(sorting_is_ordered_and_stable))
