/* A state that is drawn from the model, data and all, must still follow the model after the steps
 * (Geweke 2004). The states are independent, and each is compared with what it became. */
#include <gsl/gsl_randist.h>

#include "support/latent.h"

enum { ROWS = 10, P = 3, CELLS = ROWS * P, STATES = 20000, SWEEPS = 4 };
enum { LOW = PRC_MISSING + 1, MIDDLE, HIGH };
/* K is the inverse of the covariance of a chain with these two correlations. */
static const double K[P * P] = {1.5625, -0.9375, 0, -0.9375, 3.3403, 2.2222, 0, 2.2222, 2.7778};
static const double LINKS[P] = {0, 0.6, -0.8}, CUTS[] = {-INFINITY, -0.3, 0.8, INFINITY};

/* But for the means and totals. */
static double cell_value(const prc_latent *latent, int cell)
{
    return latent->residuals[cell] / latent->roots[cell % ROWS];
}

/* The first variable has a missing cell. With `cut`, the second is censored and the third ordinal.
 */
static void draw_state(prc_group *group, bool cut, const gsl_rng *rng, double *values)
{
    prc_latent *latent = &group->latent;
    uint8_t levels[CELLS] = {PRC_MISSING};
    latent->tails = pow(200, gsl_rng_uniform(rng));
    for (int i = 0; i < ROWS; i++) {
        latent->roots[i] = sqrt(gsl_ran_gamma(rng, latent->tails / 2, 2 / latent->tails));
    }
    for (int cell = 0; cell < CELLS; cell++) {
        const int j = cell / ROWS;
        latent->residuals[cell] = (j > 0 ? LINKS[j] * latent->residuals[cell - ROWS] : 0) +
                                  gsl_ran_gaussian(rng, sqrt(1 - LINKS[j] * LINKS[j]));
        values[cell] = cell_value(latent, cell);
        const int level = LOW + (values[cell] > CUTS[1]) + (values[cell] > CUTS[2]);
        if (cut && (j == 2 || (j == 1 && level == LOW))) {
            levels[cell] = (uint8_t)level;
            latent->cells.intervals[j * PRC_LEVELS + level] =
                (prc_interval){CUTS[level - LOW], CUTS[level - LOW + 1]};
        }
    }
    latent_list_cells(group, levels, values);
}

enum { STATISTICS = P * P + 3 };

static void describe(const prc_latent *latent, double *statistics)
{
    double *own = (double *)memset(statistics, 0, STATISTICS * sizeof(double)) + (size_t)P * P;
    own[0] = log(latent->tails);
    for (int i = 0; i < ROWS; i++) {
        for (int e = 0; e < P * P; e++) {
            statistics[e] +=
                latent->residuals[e / P * ROWS + i] * latent->residuals[e % P * ROWS + i];
        }
        own[1] += fabs(log(latent->roots[i]));
        own[2] += latent->residuals[ROWS + i] * latent->residuals[ROWS + (i + 1) % ROWS];
    }
}

/* Known cells keep their values, and the others stay in their intervals. */
static void assert_same_data(const prc_latent *latent, double *values)
{
    const prc_cells *cells = &latent->cells;
    for (int j = 0; j < P; j++) {
        for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
            const prc_interval limits = cells->intervals[j * PRC_LEVELS + cells->level[c]];
            values[j * ROWS + cells->row[c]] =
                fmax(limits.lower, fmin(cells->value[c], limits.upper));
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        assert_near(cell_value(latent, cell), values[cell], 1e-6 * (1 + fabs(values[cell])));
    }
}

static void assert_model_is_kept(prc_group *group, bool cut)
{
    const prc_observation observation = latent_observation(group, K, 1);
    const gsl_rng rng = prc_random_gsl(observation.random);
    double sums[STATISTICS] = {0}, squares[STATISTICS] = {0};
    for (int state = 0; state < STATES; state++) {
        double values[CELLS], before[STATISTICS], after[STATISTICS];
        draw_state(group, cut, &rng, values);
        describe(&group->latent, before);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            prc_latent_draw(&observation);
        }
        describe(&group->latent, after);
        for (int s = 0; s < STATISTICS; s++) {
            sums[s] += after[s] - before[s];
            squares[s] += (after[s] - before[s]) * (after[s] - before[s]);
        }
        if (cut) {
            assert_same_data(&group->latent, values);
        }
    }
    for (int s = 0; s < STATISTICS; s++) {
        assert_true(squares[s] > 0.01 * STATES); /* or a step that did nothing would pass */
        assert_near(sums[s] / sqrt(squares[s]), 0, 4);
    }
}

TEST(intervals_and_weights_keep_the_model)
{
    assert_model_is_kept(latent_group(ROWS, P), true);
}

/* Under their flat priors, the residuals' law is the same whatever the true effects are. */
TEST(means_covariates_and_totals_keep_the_model)
{
    for (int blocks = 1; blocks <= 3; blocks += 2) {
        prc_group *group = latent_group(ROWS, P);
        prc_latent *latent = &group->latent;
        latent->predictors.blocks = blocks;
        latent->predictors.terms = latent->totals.count = 1;
        for (int i = 0; i < ROWS; i++) {
            latent->predictors.block[i] = i * blocks / ROWS;
            latent->predictors.basis[i] = sin(i);
        }
        memcpy(latent->totals.directions, (const double[]){1, 0.5, 0}, P * sizeof(double));
        assert_model_is_kept(group, false);
    }
}

RUN_TESTS(CASE(intervals_and_weights_keep_the_model),
          CASE(means_covariates_and_totals_keep_the_model))
