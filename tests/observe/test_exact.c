/* Items, row weights and subjects against answers found without a chain. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/matrix.h"
#include "sampler/posterior.h"
#include "support/latent.h"
#include "support/reference_priors.h"
#include "support/tables.h"

enum { ROWS = 5, P = 2, CELLS = ROWS * P, SWEEPS = 150000 };
static const double K[P * P] = {2, -0.8, -0.8, 1.5};
static const double X[CELLS] = {0.3, -0.5, 3.5, 0.9, -1.8, 0.1, -1.1, 2.5, 0.2, -1.4};
static const reference_prior LASSO = {PRC_MODEL_LASSO, {.lambda = 1, .diagonal_rate = 1}, 0, NULL};

/* a'Kb */
static double product(const double *a, const double *b)
{
    return K[0] * a[0] * b[0] + K[1] * (a[0] * b[1] + a[1] * b[0]) + K[3] * a[1] * b[1];
}

static prc_group *group_of_x(void)
{
    prc_group *group = latent_group(ROWS, P);
    memcpy(group->latent.residuals, X, sizeof X);
    return group;
}

/* With its weight integrated out, a row of two has the density (1 + x'Kx / nu)^-(nu / 2 + 1). */
TEST(row_weights_and_their_law_match_quadrature)
{
    enum { POINTS = 400 };
    double exact[ROWS + 1] = {0}, found[ROWS + 1] = {0}, total = 0;
    for (int k = 0; k < POINTS; k++) {
        const double nu = pow(200, (k + 0.5) / POINTS);
        double density = 1, means[ROWS + 1] = {[ROWS] = log(nu)};
        for (int i = 0; i < ROWS; i++) {
            const double row[] = {X[i], X[ROWS + i]};
            density *= pow(1 + product(row, row) / nu, -nu / 2 - 1);
            means[i] = (nu + P) / (nu + product(row, row));
        }
        total += density;
        for (int i = 0; i <= ROWS; i++) {
            exact[i] += density * means[i];
        }
    }
    prc_group *group = group_of_x();
    const prc_observation observation = latent_observation(group, K, 2);
    group->latent.tails = 10;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_latent_draw(&observation);
        for (int i = 0; i <= ROWS; i++) {
            found[i] += i < ROWS ? pow(group->latent.roots[i], 2) : log(group->latent.tails);
        }
    }
    for (int i = 0; i <= ROWS; i++) {
        assert_near(found[i] / SWEEPS * total / exact[i], 1, 0.015);
    }
}

static prc_posterior sample(const prc_group *group, int draws)
{
    prc_posterior posterior;
    const prc_target target = {{prc_prior_model(LASSO.id), NULL}, &LASSO.parameters, 1, group, 5};
    const prc_schedule schedule = {.chains = 2, .warmup = 200, .draws = draws};
    assert_ok(prc_posterior_sample(&context, &pool, &target, &schedule, &posterior));
    return posterior;
}

/* Two variables, given the likelihood of a definite matrix. */
static void assert_matches_importance_sampling(prc_group *group,
                                               double (*likelihood)(const double *))
{
    prc_random random;
    prc_random_seed(&random, 4);
    const gsl_rng rng = prc_random_gsl(&random);
    double total = 0, sum = 0, squares = 0, diagonal = 0;
    for (int draw = 0; draw < 300000; draw++) {
        double k[P * P];
        reference_draw(&LASSO, P, &rng, k);
        const double pcor = -k[1] / sqrt(k[0] * k[3]), weight = fabs(pcor) < 1 ? likelihood(k) : 0;
        total += weight, sum += weight * pcor, squares += weight * pcor * pcor;
        diagonal += weight * k[0];
    }
    prc_matrix_gram(P, group->rows, group->latent.residuals, group->scatter);
    const prc_posterior posterior = sample(group, 30000);
    assert_near(posterior.pcor[0], sum / total, 0.01);
    assert_near(posterior.pcor_sd[0], sqrt(squares / total - pow(sum / total, 2)), 0.01);
    assert_near(posterior.precision[0] * total / diagonal, 1, 0.03);
}

/* The first two rows are one subject's and the rest another's. Their flat means integrate out. */
static double subjects_likelihood(const double *k)
{
    double energy = 0;
    for (int i = 0; i < ROWS; i++) {
        for (int other = i < 2 ? 0 : 2; other < i; other++) {
            const double a = X[i] - X[other], b = X[ROWS + i] - X[ROWS + other];
            energy += (k[0] * a * a + 2 * k[1] * a * b + k[3] * b * b) / (i < 2 ? 2 : ROWS - 2);
        }
    }
    return pow(k[0] * k[3] - k[1] * k[1], (ROWS - 2) / 2.0) * exp(-energy / 2);
}

TEST(subjects_means_match_importance_sampling)
{
    prc_group *group = group_of_x();
    group->latent.predictors.blocks = 2;
    for (int i = 0; i < ROWS; i++) {
        group->latent.predictors.block[i] = i >= 2;
    }
    assert_matches_importance_sampling(group, subjects_likelihood);
}

/* Two items in two subjects. With the law integrated out, the gap d between the subjects' means has
 * the density (1 + d'd / 3)^-3.5. The cells are held, so that this step alone is tested. */
TEST(the_means_of_items_match_quadrature)
{
    enum { SIDE = 200 };
    const double seen[] = {(X[0] + X[1]) / 2 - (X[2] + X[3] + X[4]) / 3,
                           (X[5] + X[6]) / 2 - (X[7] + X[8] + X[9]) / 3};
    double exact[P * P] = {0}, found[P * P] = {0}, total = 0;
    for (int k = 0; k < SIDE * SIDE; k++) {
        const int first = k / SIDE - SIDE / 2, second = k % SIDE - SIDE / 2;
        const double d[] = {first * 0.06, second * 0.06},
                     error[] = {seen[0] - d[0], seen[1] - d[1]};
        const double density = pow(1 + (d[0] * d[0] + d[1] * d[1]) / 3, -3.5) *
                               exp(-product(error, error) / (1 / 2.0 + 1 / 3.0) / 2);
        total += density;
        for (int e = 0; e < P * P; e++) {
            exact[e] += density * error[e / P] * error[e % P];
        }
    }
    prc_group *group = group_of_x();
    prc_latent *latent = &group->latent;
    latent_list_cells(group, memset(NEW(uint8_t, CELLS), PRC_MISSING, CELLS), X);
    latent->cells.unitless[0] = latent->cells.unitless[1] = true;
    latent->predictors.blocks = 2;
    memcpy(latent->predictors.block, (const int[ROWS]){0, 0, 1, 1, 1}, ROWS * sizeof(int));
    const prc_observation observation = latent_observation(group, K, 3);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_predictors_observer.draw(&observation);
        const double *r = latent->residuals;
        const double error[] = {(r[0] + r[1]) / 2 - (r[2] + r[3] + r[4]) / 3,
                                (r[5] + r[6]) / 2 - (r[7] + r[8] + r[9]) / 3};
        for (int e = 0; e < P * P; e++) {
            found[e] += error[e / P] * error[e % P] / SWEEPS;
        }
    }
    for (int e = 0; e < P * P; e++) {
        assert_near(found[e] * total / exact[e], 1, 0.02);
    }
}

/* Sheppard's chance that two normals have one sign, in four of the five rows. */
static double signs_likelihood(const double *k)
{
    const double agree = 0.5 + asin(-k[1] / sqrt(k[0] * k[3])) / M_PI;
    return pow(agree, ROWS - 1) * (1 - agree);
}

TEST(two_signs_match_importance_sampling)
{
    prc_group *group = group_of_x();
    double *values = group->latent.residuals;
    uint8_t levels[CELLS];
    values[0] = -values[0];
    for (int cell = 0; cell < CELLS; cell++) {
        levels[cell] = PRC_MISSING + 1 + (values[cell] > 0);
        group->latent.cells.intervals[cell / ROWS * PRC_LEVELS + levels[cell]] =
            values[cell] > 0 ? (prc_interval){0, INFINITY} : (prc_interval){-INFINITY, 0};
    }
    latent_list_cells(group, levels, values);
    assert_matches_importance_sampling(group, signs_likelihood);
}

enum { ANSWERS = 3, PEOPLE = 200 };
static const int COUNTS[ANSWERS][ANSWERS] = {{92, 22, 6}, {28, 15, 7}, {10, 8, 12}};
static const double ABOVE[P][ANSWERS + 1] = {{1, 0.4, 0.15, 0}, {1, 0.35, 0.125, 0}};

/* The midpoint rule over the first variable's quantiles. */
static double cell_probability(double r, int a, int b)
{
    enum { POINTS = 100 };
    const double width = (ABOVE[0][a] - ABOVE[0][a + 1]) / POINTS, sd = sqrt(1 - r * r);
    double sum = 0;
    for (int k = 0; k < POINTS; k++) {
        const double mean = r * gsl_cdf_ugaussian_Qinv(ABOVE[0][a] - (k + 0.5) * width);
        sum += erf((gsl_cdf_ugaussian_Qinv(ABOVE[1][b + 1]) - mean) / sd / M_SQRT2) -
               erf((gsl_cdf_ugaussian_Qinv(ABOVE[1][b]) - mean) / sd / M_SQRT2);
    }
    return sum * width / 2;
}

/* From the table on, with its means and scales drawn. At unit variances, the prior has the density
 * exp(-(1 + |r|) / (1 - r^2)) / (1 - r^2)^3. */
TEST(two_items_match_quadrature_over_their_correlation)
{
    double total = 0, sum = 0, squares = 0;
    for (int k = -10; k < 90; k++) {
        const double r = k / 100.0;
        double density = exp(-1 / (1 - fabs(r))) / pow(1 - r * r, 3);
        for (int a = 0; a < ANSWERS * ANSWERS; a++) {
            const int first = a / ANSWERS, second = a % ANSWERS;
            density *= pow(cell_probability(r, first, second), COUNTS[first][second]);
        }
        total += density, sum += density * r, squares += density * r * r;
    }
    precisio_value *table = table_of_chains(PEOPLE, P, 1);
    for (int a = 0, row = 0; a < ANSWERS * ANSWERS; a++) {
        const int first = a / ANSWERS, second = a % ANSWERS;
        for (int k = 0; k < COUNTS[first][second]; k++, row++) {
            table_column(table, 0)[row * 77 % PEOPLE] = first;
            table_column(table, 1)[row * 77 % PEOPLE] = second;
        }
    }
    prc_dataset dataset;
    assert_ok(table_prepare(table, "", &dataset));
    const prc_posterior posterior = sample(dataset.groups, 24000);
    assert_near(posterior.pcor[0], sum / total, 0.008);
    assert_near(posterior.pcor_sd[0], sqrt(squares / total - pow(sum / total, 2)), 0.004);
}

RUN_TESTS(CASE(row_weights_and_their_law_match_quadrature),
          CASE(subjects_means_match_importance_sampling), CASE(the_means_of_items_match_quadrature),
          CASE(two_signs_match_importance_sampling),
          CASE(two_items_match_quadrature_over_their_correlation))
