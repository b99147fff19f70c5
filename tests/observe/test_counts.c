/* The step for counts, against quadrature. */
#include "support/latent.h"

enum { ROWS = 5, P = 2, CELLS = ROWS * P, SWEEPS = 60000, SIDE = 500, MISSING = -1 };
static const double K[P * P] = {2, -0.8, -0.8, 1.5}, SCALES[P] = {2.5, 0.7};
static const double ROOTS[ROWS] = {1, 0.6, 1.4, 1, 0.8};
static const int COUNTS[CELLS] = {0, 1, 0, 150, 7, 0, 30, 3, 2, MISSING};
static const double MEANS[CELLS] = {-1, 0.5, 1.5, 1, 0, 2, 3, -1, 0, 1};

static double log_likelihood(int cell, double residual)
{
    const double log_rate = SCALES[cell / ROWS] * (MEANS[cell] + residual / ROOTS[cell % ROWS]);
    return COUNTS[cell] == MISSING ? 0 : COUNTS[cell] * log_rate - exp(log_rate);
}

static void add_moments(double a, double b, double weight, double *moments)
{
    const double terms[] = {1, a, b, a * a, b * b, a * b};
    for (int k = 0; k < 6; k++) {
        moments[k] += weight * terms[k];
    }
}

TEST(rates_match_quadrature_under_weights_and_beside_a_missing_cell)
{
    prc_group *group = latent_group(ROWS, P);
    prc_latent *latent = &group->latent;
    uint8_t levels[CELLS];
    double found[ROWS][6] = {{0}};
    for (int cell = 0; cell < CELLS; cell++) {
        levels[cell] = COUNTS[cell] == MISSING ? PRC_MISSING : PRC_COUNTED + COUNTS[cell];
    }
    latent_list_cells(group, levels, MEANS);
    memcpy(group->scale, SCALES, sizeof SCALES);
    memcpy(latent->roots, ROOTS, sizeof ROOTS);
    latent->tails = 10;
    const prc_observation observation = latent_observation(group, K, 1);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_counts_observer.draw(&observation);
        prc_cells_observer.draw(&observation);
        for (int i = 0; i < ROWS; i++) {
            add_moments(latent->residuals[i], latent->residuals[ROWS + i], 1, found[i]);
        }
    }
    for (int i = 0; i < ROWS; i++) {
        double exact[6] = {0};
        for (int k = 0; k < SIDE * SIDE; k++) {
            const int first = k / SIDE - SIDE / 2, second = k % SIDE - SIDE / 2;
            const double a = first * 0.025, b = second * 0.025;
            const double energy = K[0] * a * a + 2 * K[1] * a * b + K[3] * b * b;
            add_moments(a, b, exp(log_likelihood(i, a) + log_likelihood(ROWS + i, b) - energy / 2),
                        exact);
        }
        for (int k = 1; k < 6; k++) {
            const double moment = exact[k] / exact[0];
            assert_near(found[i][k] / SWEEPS, moment, 0.015 * (1 + fabs(moment)));
        }
        assert_near(latent->cells.value[i], MEANS[i] + latent->residuals[i] / ROOTS[i], 1e-9);
    }
}

RUN_TESTS(CASE(rates_match_quadrature_under_weights_and_beside_a_missing_cell))
