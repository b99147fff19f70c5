#include "compare/calibrate.h"
#include "support/check.h"

static void check_q_values(const prc_calibration *calibration, const double *expected)
{
    const double probabilities[] = {0.9, 1, 0.2, 0.7, 0.5};
    double q_values[5];
    prc_q_values(calibration, 5, probabilities, q_values);
    for (int k = 0; k < 5; k++) {
        assert_near(q_values[k], expected[k], 1e-12);
    }
}

TEST(without_shuffles_q_values_are_the_posterior_s)
{
    check_q_values(&(prc_calibration){.p_value = NAN}, (double[]){0.05, 0, 1, 0.4 / 3, 1});
}

TEST(shuffles_raise_q_values_and_the_p_value_is_their_floor)
{
    prc_calibration calibration = {.shuffles = 10, .p_value = 0.02};
    calibration.counts[PRC_LEVELS * 95 / 100] = 4;
    calibration.counts[PRC_LEVELS * 80 / 100] = 5;
    check_q_values(&calibration, (double[]){0.2, 0.02, 1, 0.3, 1});
    calibration.counts[PRC_LEVELS] = 12; /* the longest list now has the lowest rate */
    check_q_values(&calibration, (double[]){0.7, 0.7, 1, 0.7, 1});
}

TEST(q_values_never_rise_with_probability)
{
    enum { COUNT = 60 };
    prc_random random;
    prc_random_seed(&random, 1);
    for (int trial = 0; trial < 50; trial++) {
        prc_calibration calibration = {.shuffles = 20, .p_value = prc_random_uniform(&random) / 5};
        double probabilities[COUNT], q_values[COUNT];
        for (int k = 0; k < COUNT; k++) {
            probabilities[k] = sqrt(prc_random_uniform(&random));
            calibration.counts[prc_random_index(&random, PRC_LEVELS + 1)] += trial;
        }
        prc_q_values(&calibration, COUNT, probabilities, q_values);
        for (int k = 0; k < COUNT; k++) {
            assert_between(q_values[k], calibration.p_value, 1);
            for (int other = 0; other < COUNT; other++) {
                assert_true(probabilities[k] <= probabilities[other] ||
                            q_values[k] <= q_values[other]);
            }
        }
    }
}

TEST(the_default_shuffles_can_always_reach_the_rate)
{
    assert_int_equal(prc_shuffle_limit(100, 2, 0.1), 99);
    assert_int_equal(prc_shuffle_limit(174, 2, 0.1), 49);
    for (int p = 2; p <= 5000; p *= 3) {
        for (int k = 1; k <= 1000; k *= 2) {
            const double fdr = 1.0 / k;
            assert_true(1.0 / (prc_shuffle_limit(p, 9, fdr) + 1) < fdr);
        }
    }
}

RUN_TESTS(CASE(without_shuffles_q_values_are_the_posterior_s),
          CASE(shuffles_raise_q_values_and_the_p_value_is_their_floor),
          CASE(q_values_never_rise_with_probability),
          CASE(the_default_shuffles_can_always_reach_the_rate))
