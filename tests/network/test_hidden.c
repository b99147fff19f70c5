/* The default network where hidden factors compete with edges, and what a result says of them. */
#include "base/matrix.h"
#include "base/value.h"
#include "support/tables.h"

static prc_random stream;

static double normal(void)
{
    return prc_random_normal(&stream);
}

static double number(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers[0];
}

static precisio_value *noise(int rows, int p, uint64_t seed)
{
    precisio_value *table = table_of_chains(rows, p, seed);
    prc_random_seed(&stream, seed);
    for (int cell = 0; cell < rows * p; cell++) {
        table_column(table, cell / rows)[cell % rows] = normal();
    }
    return table;
}

/* Adds a factor with these loadings, and returns its scores. */
static const double *add_factor(precisio_value *table, int p, double mean, double sd)
{
    const int rows = (int)table->items[0]->count;
    double *scores = NEW(double, prc_padded(rows));
    prc_random_normals(&stream, (size_t)rows, scores);
    for (int j = 0; j < p; j++) {
        const double loading = mean + sd * normal();
        for (int i = 0; i < rows; i++) {
            table_column(table, j)[i] += loading * scores[i];
        }
    }
    return scores;
}

static double correlation(int count, const double *x, const double *y)
{
    double sx = 0, sy = 0, xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < count; i++) {
        sx += x[i], sy += y[i], xx += x[i] * x[i], xy += x[i] * y[i], yy += y[i] * y[i];
    }
    return (xy - sx * sy / count) / sqrt((xx - sx * sx / count) * (yy - sy * sy / count));
}

static int variable(const precisio_value *result, const char *path, size_t row)
{
    return (int)strtol(test_at(result, path)->texts[row] + 1, NULL, 10) - 1;
}

/* The edges that are no links of the chains of four. */
static int false_edges(const precisio_value *result)
{
    int count = 0;
    for (size_t e = 0; e < test_at(result, "edges/source")->count; e++) {
        const int i = variable(result, "edges/source", e), j = variable(result, "edges/target", e);
        count += abs(i - j) != 1 || i / 4 != j / 4;
    }
    return count;
}

TEST(twenty_variables_keep_their_chains_under_a_dilution)
{
    enum { ROWS = 600, P = 20, LINKS = 15, TABLES = 3 };
    int wrong = 0;
    for (uint64_t seed = 1; seed <= TABLES; seed++) {
        precisio_value *table = table_of_chains(ROWS, P, seed);
        prc_random_seed(&stream, seed + 100);
        add_factor(table, P, 1, 0.1);
        const precisio_value *result = test_run("network", table, "draws=200 warmup=200");
        wrong += false_edges(result);
        assert_int_equal(number(result, "summary/edges") - false_edges(result), LINKS);
    }
    assert_between(wrong, 0, 0.1 * (TABLES * LINKS + wrong));
}

/* The first factor is all but the first variable, whose neighbours it could take. */
TEST(a_hub_keeps_its_edges_beside_a_dilution)
{
    enum { ROWS = 500, P = 36, SPOKES = 15 };
    precisio_value *table = noise(ROWS, P, 2);
    for (int cell = ROWS; cell < ROWS * (SPOKES + 1); cell++) {
        table_column(table, cell / ROWS)[cell % ROWS] += 0.8 * table_column(table, 0)[cell % ROWS];
    }
    add_factor(table, P, 0.8, 0.1);
    const precisio_value *result = test_run("network", table, "draws=200 warmup=200");
    assert_between(number(result, "nodes/degree"), SPOKES - 1, SPOKES + 3);
    assert_between(number(result, "summary/edges"), SPOKES - 1, SPOKES + 5);
}

/* With so many rows the sample's own figures are close to the truth. */
TEST(observed_figures_are_those_of_the_table_with_its_factor_in)
{
    enum { ROWS = 3000, P = 24 };
    precisio_value *table = table_of_chains(ROWS, P, 3);
    double inverse[P * P], pcor[P * P];
    prc_random_seed(&stream, 103);
    add_factor(table, P, 0, 1);
    for (int e = 0; e < P * P; e++) {
        inverse[e] = correlation(ROWS, table_column(table, e / P), table_column(table, e % P));
    }
    const double *sample = memcpy(NEW(double, P *P), inverse, sizeof inverse);
    assert_true(prc_matrix_invert(P, inverse, inverse, NULL));
    prc_matrix_pcor(P, inverse, pcor);
    const precisio_value *result =
        test_run("network", table, "draws=100 warmup=200 transform=none tails=normal");
    for (size_t row = 0; row < prc_pair_count(P); row++) {
        const int e =
            variable(result, "pairs/source", row) * P + variable(result, "pairs/target", row);
        assert_near(test_at(result, "pairs/correlation")->numbers[row], sample[e], 1e-9);
        assert_near(test_at(result, "pairs/observed_pcor")->numbers[row], pcor[e], 0.08);
    }
}

TEST(a_factor_has_its_scores_and_a_numeric_label_in_both_samplers)
{
    enum { ROWS = 120 };
    for (int p = 40; p < 500; p += 420) {
        precisio_value *table = noise(ROWS, p, 4);
        const double *scores = add_factor(table, p, 1, 0.2);
        double *age = table_add_numbers(table, "age"), *height = table_add_numbers(table, "height");
        for (int i = 0; i < ROWS; i++) {
            age[i] = 50 + 10 * scores[i] + 5 * normal();
            height[i] = 170 + 10 * normal();
        }
        const precisio_value *result =
            test_run("network", table, "drop=age,height draws=100 transform=none tails=normal");
        const precisio_value *factor = test_at(result, "summary/factors")->items[0];
        const double *found = test_at(result, "hidden_scores/factor_1")->numbers;
        assert_int_equal(number(result, "summary/hidden"), 1);
        assert_between(correlation(ROWS, found, scores), 0.96, 1);
        assert_string_equal(test_at(factor, "label")->texts[0], "age");
        assert_near(number(factor, "label_share"), pow(correlation(ROWS, found, age), 2), 0.01);
        for (size_t row = 0; row < 50; row++) {
            assert_near(test_at(result, "pairs/correlation")->numbers[row],
                        correlation(ROWS,
                                    table_column(table, variable(result, "pairs/source", row)),
                                    table_column(table, variable(result, "pairs/target", row))),
                        1e-9);
        }
    }
}

/* The order of the rows and a row more or less must matter no more than the seed does. */
TEST(weak_factors_leave_the_network_steady)
{
    enum { ROWS = 200, P = 32 };
    precisio_value *table = table_of_chains(ROWS, P, 5);
    prc_random_seed(&stream, 105);
    for (int f = 1; f <= 8; f++) {
        add_factor(table, P, 0, 0.5 / f);
    }
    const double *before = test_at(test_run("network", table, ""), "pairs/probability")->numbers;
    for (int j = 0; j < P; j++) {
        double *x = table_column(table, j);
        for (int i = 0; i < ROWS / 2; i++) {
            const double first = x[i];
            x[i] = x[ROWS - 1 - i];
            x[ROWS - 1 - i] = first;
        }
        table->items[j]->count--;
    }
    const double *after = test_at(test_run("network", table, ""), "pairs/probability")->numbers;
    double change = 0, total = 0;
    for (size_t pair = 0; pair < prc_pair_count(P); pair++) {
        change += fabs(after[pair] - before[pair]);
        total += before[pair];
    }
    assert_between(change / total, 0, 0.15);
}

TEST(a_covariance_matrix_has_the_factors_of_its_table)
{
    enum { ROWS = 600, P = 24 };
    precisio_value *table = table_of_chains(ROWS, P, 6);
    precisio_value *input = test_keep(precisio_value_new(PRECISIO_RECORD));
    double matrix[P * P];
    prc_random_seed(&stream, 106);
    add_factor(table, P, 1, 0.1);
    for (int e = 0; e < P * P; e++) {
        matrix[e] = correlation(ROWS, table_column(table, e / P), table_column(table, e % P));
    }
    const precisio_value *result =
        test_run("network", prc_value_add_matrix(input, "matrix", P, matrix, NULL),
                 "covariance n=600 draws=200 warmup=200");
    assert_int_equal(number(result, "summary/hidden"), 1);
    assert_between(number(result, "summary/edges"), 18, 21);
    assert_null(precisio_value_get(result, "hidden_scores"));
}

TEST(an_exact_copy_is_an_edge_and_no_failure)
{
    enum { ROWS = 40, P = 6 };
    for (uint64_t seed = 1; seed <= 4; seed++) {
        precisio_value *table = noise(ROWS, P, seed);
        memcpy(table_column(table, 1), table_column(table, 0), ROWS * sizeof(double));
        const precisio_value *result = test_run("network", table, "no-checks draws=500");
        assert_between(test_at(result, "network")->numbers[1], 0.99, 1);
    }
}

/* The groups' edges are shared and their loadings are not, which makes the edges the cheaper. */
TEST(strong_factors_in_groups_do_not_turn_into_edges)
{
    enum { ROWS = 300, P = 40 };
    precisio_value *table = table_of_chains(ROWS, P, 7);
    prc_random_seed(&stream, 107);
    for (int f = 0; f < 3; f++) {
        add_factor(table, P, 0, 1);
    }
    table_add_cycle(table, "arm", "a|b");
    const precisio_value *result =
        test_run("compare", table, "group=arm shuffles=0 draws=150 warmup=150");
    assert_int_equal(number(result, "summary/hidden"), 3);
    assert_between(false_edges(result), 0, 0.2 * number(result, "summary/edges"));
}

/* Every pair has a tie, too weak for an edge, and many rows show it. */
TEST(weak_ties_count_in_a_strength)
{
    enum { P = 24 };
    precisio_value *matrix = test_keep(precisio_value_new(PRECISIO_LIST));
    double k[P * P], total = 0, found = 0;
    prc_random_seed(&stream, 1);
    for (int i = 0; i < P; i++) {
        k[i * P + i] = 1;
        for (int j = 0; j < i; j++) {
            k[i * P + j] = k[j * P + i] = 0.02 * normal();
            total += 2 * fabs(k[i * P + j]);
        }
    }
    assert_true(prc_matrix_invert(P, k, k, NULL));
    prc_value_add_matrix(matrix, NULL, P, k, NULL);
    const precisio_value *result =
        test_run("network", matrix->items[0], "covariance n=50000 chains=2 draws=200");
    for (int j = 0; j < P; j++) {
        found += test_at(result, "nodes/strength")->numbers[j];
    }
    assert_near(found / total, 1, 0.15);
}

RUN_TESTS(CASE(weak_ties_count_in_a_strength),
          CASE(strong_factors_in_groups_do_not_turn_into_edges),
          CASE(an_exact_copy_is_an_edge_and_no_failure),
          CASE(twenty_variables_keep_their_chains_under_a_dilution),
          CASE(a_hub_keeps_its_edges_beside_a_dilution),
          CASE(observed_figures_are_those_of_the_table_with_its_factor_in),
          CASE(a_factor_has_its_scores_and_a_numeric_label_in_both_samplers),
          CASE(weak_factors_leave_the_network_steady),
          CASE(a_covariance_matrix_has_the_factors_of_its_table))
