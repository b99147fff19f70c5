/* Modules, on factors with a known answer, and their model against direct algebra. */
#include "support/check.h"

#include "base/matrix.h"
#include "base/random.h"
#include "partition/modularity.h"
#include "partition/modules.h"

typedef struct design {
    int factors, size, n;
    double loading, between;
} design;

/* Variable i belongs to factor i % factors. Every `reversed`-th variable changes sign. */
static double *scatter_of(design d, int seed, int reversed)
{
    const int p = d.factors * d.size;
    double *x = NEW(double, (d.n * p)), *scatter = NEW(double, (p * p));
    prc_random random;
    prc_random_seed(&random, (uint64_t)seed);
    for (int r = 0; r < d.n; r++) {
        const double general = sqrt(d.between) * prc_random_normal(&random);
        for (int k = 0; k < d.factors; k++) {
            const double factor = general + sqrt(1 - d.between) * prc_random_normal(&random);
            for (int i = k; i < p; i += d.factors) {
                const double noise = sqrt(1 - d.loading * d.loading) * prc_random_normal(&random);
                x[r * p + i] = (i % reversed ? 1 + i : -1) * (d.loading * factor + noise);
            }
        }
    }
    prc_matrix_scatter(d.n, p, x, scatter);
    return scatter;
}

static prc_modules modules_of(design d, int seed)
{
    const prc_scatters groups = {d.factors * d.size, 1, {d.n}, {scatter_of(d, seed, 7)}};
    prc_modules modules;
    assert_ok(prc_modules_find(&context, &pool, &groups, NULL, &modules));
    return modules;
}

static void assert_factors(const prc_modules *modules, int factors)
{
    assert_int_equal(modules->count, factors);
    for (int i = 0; i < modules->p; i++) {
        assert_int_equal(modules->label[i], i % factors);
    }
}

TEST(one_factor_is_one_module)
{
    static const int SHAPES[][2] = {{1, 50}, {2, 50}, {10, 100}, {20, 250}, {20, 3000}, {200, 50}};
    for (int c = 0; c < 6; c++) {
        for (int seed = 1; seed <= 4; seed++) {
            prc_modules modules = modules_of((design){1, SHAPES[c][0], SHAPES[c][1], 0.6, 0}, seed);
            assert_factors(&modules, 1);
        }
    }
}

TEST(correlated_factors_are_told_apart)
{
    for (int factors = 2; factors <= 8; factors++) {
        prc_modules modules = modules_of((design){factors, 6, 500, 0.7, 0.6}, factors);
        assert_factors(&modules, factors);
    }
}

/* The second eigenvalue is 1 + loading^2 (size (1 - between) - 1): here 1.11 and 0.66. */
TEST(two_scales_are_told_apart_if_their_contrast_outweighs_a_variable)
{
    for (int seed = 1; seed <= 10; seed++) {
        const prc_modules apart = modules_of((design){2, 4, 5000, 0.75, 0.7}, seed);
        assert_factors(&apart, 2);
        assert_int_equal(modules_of((design){2, 8, 5000, 0.75, 0.95}, seed).count, 1);
    }
}

TEST(many_short_scales_are_not_fused)
{
    const prc_modules modules = modules_of((design){25, 5, 1000, 0.7, 0.2}, 1);
    assert_factors(&modules, 25);
}

TEST(the_pieces_of_large_factors_are_joined_again)
{
    const prc_modules modules = modules_of((design){2, 80, 300, 0.6, 0.5}, 1);
    assert_factors(&modules, 2);
}

TEST(signs_that_change_between_groups_do_not_cancel)
{
    const design d = {3, 6, 200, 0.7, 0.3};
    const prc_scatters groups = {18, 2, {200, 200}, {scatter_of(d, 1, 2), scatter_of(d, 2, 100)}};
    prc_modules modules;
    assert_ok(prc_modules_find(&context, &pool, &groups, NULL, &modules));
    assert_factors(&modules, 3);
}

TEST(probabilities_match_the_share_of_right_places)
{
    const design d = {3, 10, 100, 0.5, 0.35};
    double expected = 0, wrong = 0;
    for (int seed = 1; seed <= 150; seed++) {
        const prc_modules modules = modules_of(d, seed);
        int shared[3][3] = {0};
        for (int i = 0; i < modules.p && modules.count == 3; i++) {
            shared[modules.label[i]][i % 3]++;
            expected += 1 - modules.probability[i];
        }
        for (int k = 0; k < 3; k++) {
            const int *row = shared[k];
            wrong += row[0] + row[1] + row[2] - fmax(row[0], fmax(row[1], row[2]));
        }
    }
    assert_between(wrong, 20, 250);
    assert_between(expected / wrong, 0.5, 2);
}

TEST(cuts_join_or_divide_whole_modules)
{
    enum { P = 20 };
    const prc_modules modules = modules_of((design){4, 5, 500, 0.7, 0.3}, 1);
    const int block[P] = {0};
    for (int count = 1; count <= P; count++) {
        int label[P], largest = 0;
        assert_ok(prc_modules_cut(&context, &modules, block, count, label));
        for (int e = 0; e < P * P; e++) {
            const bool in_part = label[e / P] == label[e % P], in_module = e / P % 4 == e % 4;
            assert_true(in_part == in_module || (count < 4 && in_part) || (count > 4 && in_module));
            largest = label[e % P] > largest ? label[e % P] : largest;
        }
        assert_int_equal(largest, count - 1);
    }
}

/* Two triangles and a bridge: 6 of 7 edges lie within, and each side has half of the degrees. */
TEST(modularity_matches_a_count_by_hand)
{
    static const int EDGES[][2] = {{0, 1}, {0, 2}, {1, 2}, {3, 4}, {3, 5}, {4, 5}, {2, 3}};
    double ties[36] = {0}, work[6];
    int label[6];
    for (int e = 0; e < 7; e++) {
        ties[EDGES[e][0] * 6 + EDGES[e][1]] = ties[EDGES[e][1] * 6 + EDGES[e][0]] = 1;
    }
    assert_ok(prc_modularity_climb(&context, 6, ties, 1, label));
    assert_near(prc_modularity(6, ties, label, work), 6.0 / 7 - 0.5, 1e-12);
}

RUN_TESTS(CASE(one_factor_is_one_module), CASE(correlated_factors_are_told_apart),
          CASE(two_scales_are_told_apart_if_their_contrast_outweighs_a_variable),
          CASE(many_short_scales_are_not_fused), CASE(the_pieces_of_large_factors_are_joined_again),
          CASE(signs_that_change_between_groups_do_not_cancel),
          CASE(probabilities_match_the_share_of_right_places),
          CASE(cuts_join_or_divide_whole_modules), CASE(modularity_matches_a_count_by_hand))
