#include "solver/penalty.h"
#include "solver/problems.h"

static prc_problem random_problem(prc_random *random, int conditions, int p, int rows, bool by_pair)
{
    double *weights = NEW(double, conditions);
    for (int c = 0; c < conditions; c++) {
        weights[c] = 1 + 4 * prc_random_uniform(random);
    }
    const double lasso = exp(-3 * prc_random_uniform(random));
    const double fuse = exp(-4 * prc_random_uniform(random)) / conditions;
    const int pairs = by_pair ? (int)prc_pair_count(conditions) : 1;
    return (prc_problem){
        .p = p,
        .conditions = conditions,
        .covariance =
            random_covariances(random, conditions, p, rows, 0.9 * prc_random_uniform(random)),
        .weights = weights,
        .lasso = random_weights(random, conditions, p, lasso, rows > p ? 0.1 : 0, 0.1, false),
        .fuse = random_weights(random, pairs, p, fuse, 0.2, 0.2 / conditions, true),
        .fuse_by_pair = by_pair,
        .tolerance = 1e-8};
}

TEST(the_proximal_map_is_exact)
{
    prc_random *random = new_random(1);
    for (int trial = 0; trial < 3000; trial++) {
        const int conditions = 2 + trial % 7;
        const prc_problem problem = random_problem(random, conditions, 2, 3, trial % 2);
        prc_quadratic quadratic;
        double pull[8], x[8], gradient[8] = {0};
        for (int c = 0; c < conditions; c++) {
            quadratic.curvature[c] = problem.weights[c];
            quadratic.pull[c] = pull[c] = 0.5 * prc_random_normal(random);
        }
        prc_penalty_minimise(&problem, 1, &quadratic, x);
        for (int c = 0; c < conditions; c++) {
            gradient[c] = problem.weights[c] * x[c] - pull[c];
        }
        assert_entry_optimal(&problem, 1, x, gradient, 1e-12);
    }
}

TEST(random_problems_are_optimal)
{
    prc_random *random = new_random(2);
    for (int trial = 0; trial < 96; trial++) {
        const int conditions = 2 + trial / 2 % 8;
        const int p = 1 + prc_random_index(random, conditions < 6 ? 30 : 10);
        const prc_problem problem =
            random_problem(random, conditions, p, 4 + prc_random_index(random, 40), trial % 2);
        solve_and_check(&problem);
    }
}

TEST(warm_starts_survive_new_zeros_and_ties)
{
    enum { P = 25, C = 3 };
    prc_random *random = new_random(3);
    prc_problem problem = random_problem(random, C, P, P + 3, true);
    problem.covariance = random_covariances(random, C, P, P + 3, 0.9);
    prc_solution solution = solve_and_check(&problem);
    for (int k = 0; k < 10; k++) {
        const double zeros = prc_random_uniform(random), ties = prc_random_uniform(random);
        problem.lasso = random_weights(random, C, P, 0.02 * (k % 2), 0, zeros, false);
        problem.fuse = random_weights(random, C, P, 0.02 * (k % 2), 0, ties, true);
        solution.warm = true;
        assert_ok(prc_solve(&context, &problem, &solution));
        assert_optimal(&problem, &solution);
    }
}

/* Each condition alone is singular here: only the ties make the problem bounded. */
TEST(tying_everything_pools_the_conditions)
{
    enum { P = 8, C = PRECISIO_MAX_GROUPS };
    prc_random *random = new_random(4);
    for (int by_pair = 0; by_pair < 2; by_pair++) {
        prc_problem problem = random_problem(random, C, P, 3, by_pair);
        problem.lasso = NULL;
        problem.fuse =
            random_weights(random, by_pair ? C * (C - 1) / 2 : 1, P, 0, 0, by_pair ? 0.5 : 1, true);
        prc_solution solution = new_solution(&problem);
        assert_ok(prc_solve(&context, &problem, &solution));
        assert_true(solution.converged);
        for (int at = 0; at < P * P; at++) {
            double sum = 0, total = 0;
            for (int c = 0; c < C; c++) {
                sum += problem.weights[c] * problem.covariance[c * P * P + at];
                total += problem.weights[c];
                assert_true(solution.precision[c * P * P + at] == solution.precision[at]);
            }
            assert_near(solution.covariance[at], sum / total, 1e-7);
        }
    }
}

TEST(conditions_without_fusion_are_solved_apart)
{
    prc_problem problem = random_problem(new_random(5), 3, 20, 30, false);
    problem.fuse = NULL;
    solve_and_check(&problem);
}

TEST(a_tie_makes_up_for_a_constant_variable)
{
    const double covariance[] = {1, 0.5, 0.5, 2, 1, 0, 0, 0}, fuse[] = {0, 0, 0, INFINITY};
    const prc_problem problem = {
        .p = 2, .conditions = 2, .covariance = covariance, .fuse = fuse, .tolerance = 1e-8};
    solve_and_check(&problem);
}

TEST(a_shared_null_direction_is_refused)
{
    prc_random *random = new_random(6);
    prc_problem problem = random_problem(random, 2, 20, 4, false);
    problem.lasso = NULL;
    prc_solution solution = new_solution(&problem);
    assert_refused(prc_solve(&context, &problem, &solution), "no solution");
}

RUN_TESTS(CASE(the_proximal_map_is_exact), CASE(random_problems_are_optimal),
          CASE(warm_starts_survive_new_zeros_and_ties), CASE(tying_everything_pools_the_conditions),
          CASE(conditions_without_fusion_are_solved_apart),
          CASE(a_tie_makes_up_for_a_constant_variable), CASE(a_shared_null_direction_is_refused))
