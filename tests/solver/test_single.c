#include "solver/inverse.h"
#include "solver/problems.h"

static prc_problem single(int p, const double *covariance, const double *lasso)
{
    return (prc_problem){
        .p = p, .conditions = 1, .covariance = covariance, .lasso = lasso, .tolerance = 1e-8};
}

TEST(the_sparse_inverse_matches_the_dense_one)
{
    prc_random *random = new_random(1);
    for (int trial = 0; trial < 60; trial++) {
        const int p = 1 + prc_random_index(random, 150);
        const double density = pow(prc_random_uniform(random), 4);
        double *matrix = random_weights(random, 1, p, 1, 1 - density, 0, false);
        double *inverse = NEW(double, (p * p)), *expected = NEW(double, (p * p)), log_det, known;
        for (int at = 0; at < p * p; at++) {
            matrix[at / p * (p + 1)] += at / p == at % p ? 0.1 : matrix[at];
        }
        prc_inverter inverter = prc_inverter_new(&pool, p);
        assert_true(prc_inverter_run(&inverter, matrix, inverse, &log_det));
        assert_true(prc_matrix_invert(p, matrix, expected, &known));
        assert_near(log_det, known, 1e-9);
        for (int at = 0; at < p * p; at++) {
            assert_near(inverse[at], expected[at], 1e-10);
        }
        matrix[prc_random_index(random, p) * (p + 1)] = -1e-3;
        assert_false(prc_inverter_run(&inverter, matrix, inverse, &log_det));
    }
}

TEST(random_lassos_are_optimal)
{
    prc_random *random = new_random(2);
    for (int trial = 0; trial < 120; trial++) {
        const int p = 1 + prc_random_index(random, 45), rows = 3 + prc_random_index(random, 60);
        const double weight = 1 + trial % 7,
                     size = weight * exp(-1 - 3 * prc_random_uniform(random));
        prc_problem problem =
            single(p, random_covariances(random, 1, p, rows, 0.9 * prc_random_uniform(random)),
                   trial % 2 ? random_weights(random, 1, p, size, rows > 10 ? 0.05 : 0, 0.3, false)
                             : random_weights(random, 1, p, size, 0, 0, trial % 4 == 0));
        problem.weights = &weight;
        solve_and_check(&problem);
    }
}

/* On a tree the fit is that of independence plus each edge's mutual information, twice. */
TEST(trees_have_their_closed_form)
{
    enum { P = 90 };
    prc_random *random = new_random(4);
    const double leans[] = {0, 0.7, 0.99};
    for (int k = 0; k < 3; k++) {
        const double *s = random_covariances(random, 1, P, 30, leans[k]);
        double *lasso = random_weights(random, 1, P, 0, 0, 1, false), fit = -P - log(s[0]);
        for (int i = 1; i < P; i++) {
            const int j = i % 3 ? i - 1 : prc_random_index(random, i);
            lasso[i * P + j] = lasso[j * P + i] = 0;
            fit -= log(s[i * P + i] - s[i * P + j] * s[i * P + j] / s[j * P + j]);
        }
        const prc_problem problem = single(P, s, lasso);
        assert_near(solve_and_check(&problem).fit, fit, 1e-8);
    }
}

TEST(warm_starts_follow_patterns_up_and_down)
{
    enum { P = 60 };
    prc_random *random = new_random(5);
    const double *rank = random_weights(random, 1, P, 1, 0, 0, false);
    const double shares[] = {0.5, 0.02, 0.25, 0.05, 1, 0.1, 0.11, 0, 0.9};
    double *lasso = NEW(double, (P * P));
    const prc_problem problem = single(P, random_covariances(random, 1, P, P + 15, 0.9), lasso);
    prc_solution solution = new_solution(&problem);
    for (size_t k = 0; k < sizeof shares / sizeof *shares; k++) {
        for (int at = 0; at < P * P; at++) {
            lasso[at] = rank[at] <= 0.5 + shares[k] ? 0 : INFINITY;
        }
        solution.warm = k > 0;
        assert_ok(prc_solve(&context, &problem, &solution));
        assert_optimal(&problem, &solution);
    }
}

TEST(units_change_nothing)
{
    enum { P = 20 };
    prc_random *random = new_random(6);
    double *s = random_covariances(random, 1, P, 15, 0.6), unit[P];
    double *lasso = random_weights(random, 1, P, 0.1, 0, 0.2, false);
    const prc_problem problem = single(P, s, lasso);
    const prc_solution plain = solve_and_check(&problem);
    for (int i = 0; i < P; i++) {
        unit[i] = pow(10, i - 10);
    }
    prc_matrix_rescale(P, s, unit, 1, s);
    prc_matrix_rescale(P, lasso, unit, 1, lasso);
    const prc_solution scaled = solve_and_check(&problem);
    assert_int_equal(scaled.iterations, plain.iterations);
    for (int at = 0; at < P * P; at++) {
        assert_near(scaled.precision[at] * unit[at / P] * unit[at % P], plain.precision[at], 1e-10);
    }
}

/* Any four variables have a covariance of full rank, so a band of two has a solution. */
TEST(a_pattern_can_make_up_for_a_singular_covariance)
{
    enum { P = 40 };
    double *lasso = NEW(double, (P * P));
    for (int at = 0; at < P * P; at++) {
        lasso[at] = abs(at / P - at % P) <= 2 ? 0 : INFINITY;
    }
    const prc_problem band = single(P, random_covariances(new_random(9), 1, P, 6, 0.3), lasso);
    solve_and_check(&band);
    for (uint64_t seed = 0; seed < 10; seed++) {
        prc_random *random = new_random(seed);
        const prc_problem problem = single(P, random_covariances(random, 1, P, 10, 0.3),
                                           random_weights(random, 1, P, 0, 0.25, 0.75, false));
        solve_and_check(&problem);
    }
}

TEST(columns_with_many_neighbours_are_optimal)
{
    enum { P = 140 };
    prc_random *random = new_random(10);
    const double *s = random_covariances(random, 1, P, 3 * P, 0.3);
    const prc_problem problems[] = {single(P, s, random_weights(random, 1, P, 0, 0.8, 0.2, false)),
                                    single(P, s, random_weights(random, 1, P, 0.005, 0, 0, false))};
    solve_and_check(&problems[0]);
    solve_and_check(&problems[1]);
}

/* On a chain the fit has a closed form, however close to 1 the correlations are. */
TEST(the_fit_is_accurate_when_nearly_singular)
{
    enum { P = 12 };
    double s[P * P], lasso[P * P];
    for (int digits = 2; digits <= 6; digits++) {
        const double r = 1 - pow(10, -digits);
        for (int i = 0; i < P; i++) {
            for (int j = 0; j < P; j++) {
                const int steps = abs(i / 2 - j / 2); /* the variables come as twins */
                s[i * P + j] = i == j ? 1 : steps == 0 ? r : 0.4 / steps;
                lasso[i * P + j] = abs(i - j) <= 1 ? 0 : INFINITY;
            }
        }
        const prc_problem problem = single(P, s, lasso);
        prc_solution solution = new_solution(&problem);
        assert_ok(prc_solve(&context, &problem, &solution));
        assert_true(solution.converged || digits > 4);
        assert_true(solution.residual <= 0.01 || !solution.converged);
        assert_near(solution.fit, -P - 6 * log(1 - r * r) - 5 * log(1 - 0.16), 1e-7);
    }
}

TEST(problems_without_a_minimum_are_refused)
{
    enum { P = 30 };
    prc_random *random = new_random(7);
    const double *singular = random_covariances(random, 1, P, 5, 0.5);
    const double indefinite[] = {1, 2, 2, 1}, small[] = {0, 0.5, 0.5, 0}, constant[] = {1, 0, 0, 0};
    const prc_problem problems[] = {
        single(P, singular, NULL),
        single(P, singular, random_weights(random, 1, P, 0, 0.9, 0.1, false)),
        single(P, singular, random_weights(random, 1, P, 0.1, 0.7, 0, false)),
        single(2, indefinite, small), single(2, constant, small)};
    for (size_t k = 0; k < sizeof problems / sizeof *problems; k++) {
        prc_solution solution = new_solution(&problems[k]);
        assert_refused(prc_solve(&context, &problems[k], &solution), "no solution");
    }
    const prc_problem cured = single(2, indefinite, (const double[]){0, 1.5, 1.5, 0});
    assert_near(solve_and_check(&cured).covariance[1], 0.5, 1e-7);
}

static bool cancel(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)user, (void)stage, (void)fraction, (void)seconds_left;
    return false;
}

TEST(the_host_can_cancel)
{
    prc_random *random = new_random(8);
    const prc_problem problem = single(9, random_covariances(random, 1, 9, 20, 0.5),
                                       random_weights(random, 1, 9, 0.01, 0, 0, false));
    prc_solution solution = new_solution(&problem);
    prc_context hosted = {.error = context.error, .host = &(precisio_host){.progress = cancel}};
    assert_int_equal(prc_solve(&hosted, &problem, &solution), PRECISIO_CANCELLED);
}

RUN_TESTS(CASE(the_sparse_inverse_matches_the_dense_one), CASE(random_lassos_are_optimal),
          CASE(trees_have_their_closed_form), CASE(warm_starts_follow_patterns_up_and_down),
          CASE(units_change_nothing), CASE(a_pattern_can_make_up_for_a_singular_covariance),
          CASE(columns_with_many_neighbours_are_optimal),
          CASE(the_fit_is_accurate_when_nearly_singular),
          CASE(problems_without_a_minimum_are_refused), CASE(the_host_can_cancel))
